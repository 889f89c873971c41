package readonly_test

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy/readonly"
	"github.com/agenttui/agenttui/internal/policy/shell"
)

// cases yields what is on either side of each line's "=>".
func cases(table string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(strings.TrimSpace(table)) {
			command, want, _ := strings.Cut(line, " =>")
			if !yield(command, strings.TrimSpace(want)) {
				return
			}
		}
	}
}

func check(t *testing.T, line string) readonly.Result {
	t.Helper()
	commands := new(shell.Budget).Read(line, shell.Start{Dir: "/project", Home: "/home/dev"}).Commands
	if len(commands) == 0 {
		t.Fatalf("%s has no command", line)
	}
	return readonly.Check(commands[0])
}

func TestCoveredCommandsNameWhatTheyRead(t *testing.T) {
	t.Parallel()
	for line, want := range cases(covered) {
		result := check(t, line)
		var read []string
		for _, file := range result.Files {
			if slices.Contains(result.Trees, file) {
				file = "+" + file
			}
			read = append(read, strings.ReplaceAll(file, " ", "_"))
		}
		if got := strings.Join(read, " "); !result.Covered || got != want {
			t.Errorf("%s: covered %t (%s), reads %q, want %q", line, result.Covered, result.Why, got, want)
		}
	}
}

func TestLookAlikesAreNotCoveredAndSayWhy(t *testing.T) {
	t.Parallel()
	for line, want := range cases(lookAlikes) {
		if result := check(t, line); result.Covered || !strings.Contains(result.Why, want) {
			t.Errorf("%s: covered %t, why %q, want it to name %q", line, result.Covered, result.Why, want)
		}
	}
}

func TestOtherProgramsAreNotCovered(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"", "./ls", "/bin/cat", "LS", "ls cat", "env", "printenv", "ps", "wget", "yarn", "tee"} {
		name := program[strings.LastIndexByte(program, '/')+1:]
		if result := readonly.Check(shell.Command{Program: program, Name: name}); result.Covered || result.Why != "" {
			t.Errorf("%q: %+v", program, result)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for line := range cases(covered + lookAlikes) {
		f.Add(strings.ReplaceAll(line, "'", ""))
	}
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, " ")
		args := slices.Clone(words[1:])
		result := readonly.Check(shell.Command{Program: words[0], Expanded: args})
		if !slices.Equal(args, words[1:]) {
			t.Errorf("the arguments became %q", args)
		}
		if result.Covered && result.Why != "" || !result.Covered && len(result.Files) > 0 {
			t.Errorf("the result contradicts itself: %+v", result)
		}
		if slices.ContainsFunc(result.Files, func(file string) bool { return !shell.IsKnown(file) }) {
			t.Errorf("a file is not known: %q", result.Files)
		}
	})
}
