package compat

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// facts is a set of things that a script may rely on, such as "ls .now is string".
type facts map[string]bool

// wantKept checks that today has every fact of the release. The samples show that the facts were read at all.
func wantKept(t *testing.T, release, today facts, samples ...string) {
	t.Helper()
	for _, sample := range samples {
		if !release[sample] {
			t.Errorf("%q was not found in the release, among %q", sample, slices.Sorted(maps.Keys(release)))
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(release)) {
		if !today[fact] {
			t.Errorf("no longer true: %s", fact)
		}
	}
}

func TestEveryCommandAndFlagIsKept(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		s := scene.New(t)
		before, now := facts{}, facts{}
		before.addCommand(s, release)
		now.addCommand(s, today)
		wantKept(t, before, now, "[bridge stop] exists", "[log] has -n", "[log] has --last with a value", "[ls] has --json")
	})
}

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Z]`)
	flagLine    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S)?`)
)

// addCommand notes a command, its flags and the commands below it, from its help.
func (f facts) addCommand(s *scene.Scene, binary string, command ...string) {
	_, help, _ := strings.Cut(s.Must(slices.Concat([]string{binary, "help"}, command)...), "Usage:")
	f[fmt.Sprint(command, " exists")] = true
	for _, flag := range flagLine.FindAllStringSubmatch(help, -1) {
		short, long := flag[1], flag[2]
		if flag[3] != "" {
			long += " with a value"
		}
		f[fmt.Sprint(command, " has ", long)] = true
		if short != "" {
			f[fmt.Sprint(command, " has ", short)] = true
		}
	}
	for _, below := range commandLine.FindAllStringSubmatch(help, -1) {
		if below[1] != "agenttui" { // a usage line or an example
			f.addCommand(s, binary, append(slices.Clone(command), below[1])...)
		}
	}
}

func TestEveryJSONKeyKeepsItsType(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		wantKept(t, printedJSON(t, release), printedJSON(t, today),
			"ls.sessions[].requests[].id is string", "ls.sessions[].pane.source is string", "log.delivered is bool",
			"watch.alert.sessions[].id is string", "watch.removed[].id is string", "doctor.checks[].fix is string")
	})
}

// printedJSON plays one story with a binary, and returns the type of each key that its commands print.
func printedJSON(t *testing.T, binary string) facts {
	t.Helper()
	s, printed := ready(t, binary), facts{}
	note := func(args ...string) {
		printed.addOutput(t, args[0], s.Run(slices.Concat([]string{"agenttui"}, args, []string{"--json"})...).Stdout)
	}
	watch := s.Start("agenttui", "watch", "--json")
	wantPrinted(s, watch, "\n")

	s.Must("git", "init", "--initial-branch", "main", s.Project("billing"))
	pane := s.Tmux().Window("billing")
	claude := working(s, pane.Claude("claude"))
	claude.WantPane(pane, model.SourceTerminal)
	asks(s, claude, "make lint").Approve().WantDelivered()
	asks(s, claude, "git push").Deny("--reason", "not yet").WantDelivered()
	asks(s, claude, "rm -rf /")
	s.Guarded("docs").Prompt("make docs").Dialog("make docs").Answer(scene.EditorAllows)
	s.WantRecord("the editor's answer", func(record model.Record) bool { return record.Host != "" })
	done, aside := working(s, s.Claude("done")), working(s, s.Claude("aside"))
	reach(s, model.StateDone, done.Stop, "shipped")
	s.Must("agenttui", "quarantine", aside.Short())
	note("ls")
	note("log", "--full")
	s.Must("agenttui", "purge", aside.Short())
	wantPrinted(s, watch, `"alert"`, `"records"`, `"removed"`)
	watch.Kill()
	printed.addOutput(t, "watch", watch.Output().Stdout)

	s.Script("gemini", "") // an agent with no hooks gets a check with a fix
	note("doctor")
	return printed
}

func (f facts) addOutput(t *testing.T, command, output string) {
	t.Helper()
	for _, line := range decodeAll(t, output) {
		walk(command, line, func(path string, value any) { f[fmt.Sprintf("%s is %T", path, value)] = true })
	}
}

func decodeAll(t *testing.T, output string) (values []any) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(output)); decoder.More(); {
		var value any
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("%v in %s", err, output)
		}
		values = append(values, value)
	}
	return values
}

// walk visits a JSON value and all that is in it.
func walk(path string, value any, visit func(path string, value any)) {
	visit(path, value)
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			walk(path+"."+key, inner, visit)
		}
	case []any:
		for _, item := range value {
			walk(path+"[]", item, visit)
		}
	}
}
