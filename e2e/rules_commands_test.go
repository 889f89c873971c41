package e2e_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

const sampleRules = `# My rules.
[[rule]]
action = "allow"
command = "go test"

[[rule]]
action = "deny"
command = "npm install"
reason = "use pnpm"

[[rule]]
action = "ask"
command = "make deploy"
reason = "goes to production"
`

func rulesFileOf(s *scene.Scene) string { return filepath.Join(s.State, "rules.toml") }

func rulesLs(t *testing.T, s *scene.Scene, args ...string) (list model.RuleList) {
	t.Helper()
	printed := s.Must(append([]string{"agenttui", "rules", "ls", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(printed), &list); err != nil || list.Rules == nil {
		t.Fatalf("%v in %s", err, printed)
	}
	return list
}

func wantPrinted(t *testing.T, printed string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			t.Errorf("want %q in:\n%s", text, printed)
		}
	}
}

func TestRulesCommandsRefuseWrongUsage(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	for line, why := range map[string]string{
		"lss":                         `did you mean "ls"`,
		"add":                         "allow, ask or deny",
		"add permit make":             "allow, ask or deny",
		"add allow":                   "command",
		"add allow go test":           "in quotes",
		"add allow make --in=":        "--in is empty",
		"add allow make --session=":   "--session is empty",
		"add allow make --for 0":      "length of time",
		"add allow make --until 2h":   "--for 2h",
		"add allow --preset everyday": "read-only",
		"add allow make --for 1h --until 2999-01-01": "not both",
		"rm":                          "id",
		"ls --remote a --remote b":    "one --remote",
		"check":                       "one command",
		"suggest --top 0":             "--top",
		"suggest --from - --remote a": "not both",
	} {
		if output := s.Run(append([]string{"agenttui", "rules"}, strings.Fields(line)...)...); output.Code != 64 || !strings.Contains(output.Stderr, why) {
			t.Errorf("%q gave %+v, want %q", line, output, why)
		}
	}
	if _, err := s.Client().Info(t.Context()); err == nil || s.ReadFile(rulesFileOf(s)) != "" {
		t.Error("wrong usage started a bridge, or wrote a rule")
	}
}

func TestRulesAddDecidesWhatWaitsAndRmUndoesIt(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.WriteFile(rulesFileOf(s), "# Mine.\n")
	billing, docs := s.Claude("billing").Prompt("ship it"), s.Claude("docs").Prompt("write it")
	here, elsewhere := billing.Asks("go test ./..."), docs.Asks("go test ./...")

	add := scene.Spec{Argv: []string{"agenttui", "rules", "add", "allow", "go test", "--in", ".", "--for", "2h"}, Dir: s.Project("billing")}
	wantPrinted(t, s.Launch(add).Wait().Stdout, "added ", "allow go test in ", "decided 1 waiting request\n")
	here.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorRule)
	elsewhere.WantHeld()
	wantPrinted(t, s.Must("agenttui", "log"), "approved by rule", "rule: allow go test in ")
	billing.Asks("make").Approve("--command", "make -n").WantDelivered()
	if printed := s.Must("agenttui", "log", "--without-rules"); strings.Contains(printed, "go test") || !strings.Contains(printed, "Bash: make\n    edited to: make -n\n") {
		t.Errorf("without rules the log reads:\n%s", printed)
	}

	deny := []string{"agenttui", "rules", "add", "deny", "go test", "--session", docs.Short(), "--reason", "not \x1b[2J here"}
	wantPrinted(t, s.Must(deny...), "for session "+string(docs.ID()), "<U+001B>", "decided 1 waiting request\n")
	elsewhere.WantPhase(steer.Denied).WantOutcome(model.Denied, model.ActorRule)
	wantPrinted(t, s.Must(deny...), "already had ", "decided 0 waiting requests")

	list := rulesLs(t, s)
	if len(list.Rules) != 2 || list.Rules[0].Hits != 1 || list.Rules[0].LastUsed.IsZero() || time.Until(list.Rules[0].Until).Round(time.Hour) != 2*time.Hour {
		t.Fatalf("the rules are %+v", list)
	}
	s.Must("agenttui", "bridge", "stop")
	if diff := cmp.Diff(list, rulesLs(t, s)); diff != "" {
		t.Errorf("with no bridge the list differs:\n%s", diff)
	}
	first, second := string(list.Rules[0].ID), string(list.Rules[1].ID)
	wantPrinted(t, s.Must("agenttui", "rules", "ls"), first+"  1  ", "allow go test")
	wantPrinted(t, s.Must("agenttui", "__complete", "rules", "rm", ""), first, second)

	s.MustFail(`no rule "zz"`, "agenttui", "rules", "rm", first, "zz")
	wantPrinted(t, s.Must("agenttui", "rules", "rm", first[:6], second), "removed "+first, "removed "+second)
	if left := s.ReadFile(rulesFileOf(s)); left != "# Mine.\n" {
		t.Errorf("the file is left as %q", left)
	}
}

func TestAnAgentCannotRunRulesAddOrRm(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Install()
	s.WriteFile(rulesFileOf(s), sampleRules)
	denial := rulesLs(t, s).Rules[1].ID
	claude := s.Claude("billing")
	// The first finds no bridge running.
	for _, command := range []string{"add allow make", "add allow make", "rm " + string(denial)} {
		if output := claude.Shell("agenttui rules " + command); output.Code != 1 || !strings.Contains(output.Stderr, "an agent") {
			t.Errorf("an agent ran %q and got %+v", command, output)
		}
	}
	if got := s.ReadFile(rulesFileOf(s)); got != sampleRules {
		t.Errorf("the file is now:\n%s", got)
	}
	wantPrinted(t, claude.Shell("agenttui rules ls").Stdout, "deny npm install (use pnpm)")
}

func TestRulesCommandsWorkOnAnotherMachine(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	lab := s.Remote("lab")
	s.Must("agenttui", "rules", "add", "allow", "go test", "--in", "~/src", "--remote", "lab")
	list := rulesLs(t, s, "--remote", "lab")
	if len(list.Rules) != 1 || list.Rules[0].In != "~/src" || len(rulesLs(t, s).Rules) != 0 {
		t.Fatalf("lab has %+v, and this machine %+v", list, rulesLs(t, s))
	}
	s.Must("agenttui", "rules", "rm", string(list.Rules[0].ID), "--remote", "lab")
	if left := rulesLs(t, lab.Scene); len(left.Rules) != 0 {
		t.Errorf("lab still has %+v", left)
	}
}

func TestRulesCheckSaysWhy(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.WriteFile(rulesFileOf(s), sampleRules+"\n[[rule]]\naction = 'allow'\ncommand = 'make lint'\nin = '/no/such/project'\n")
	check := func(args ...string) string { return s.Must(append([]string{"agenttui", "rules", "check"}, args...)...) }
	wantPrinted(t, check("go test ./..."), "allow\n", ": allow go test")
	wantPrinted(t, check("go test ./... && make docs"), "ask: ", "make")
	wantPrinted(t, check("npm install left-pad"), "deny", "use pnpm")
	wantPrinted(t, check("make deploy"), "ask", "warning: goes to production")
	wantPrinted(t, check("--json", "--agent", "codex", "go test"), `"action":"ask"`)
	wantPrinted(t, check("--json", "--agent", "agent.py", "go test"), `"action":"allow"`)
	wantPrinted(t, s.Run("agenttui", "rules", "check", "--agent", "claud", "ls").Stderr, `did you mean "claude"`)
	wantPrinted(t, check("--json", "make lint"), `"action":"ask"`)
	wantPrinted(t, check("--json", "make lint", "--cwd", "/no/such/project"), `"action":"allow"`)
	if _, err := s.Client().Info(t.Context()); err == nil {
		t.Error("a bridge was started")
	}
}

func TestRulesCheckAnswersEachLineBeforeTheNextIsSent(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.WriteFile(rulesFileOf(s), sampleRules)
	cmd, stderr := s.Command("agenttui", "rules", "check", "--json"), new(strings.Builder)
	cmd.Stderr = stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(scene.Patience, func() { _ = cmd.Process.Kill() }).Stop()
	answers := bufio.NewReader(out)
	for _, step := range [][2]string{
		{"\ufeff" + `{"command": "go test", "cwd": "/no/such", "other": 1}` + "\r", `{"action":"allow","rule":"allow go test","warnings":[],"why":""}`},
		{`{"command": "make docs"}`, `{"action":"ask","rule":null,"warnings":[],"why":"`},
		{`go test`, `{"action":"ask","rule":null,"warnings":[],"why":"line 3: `},
		{`{"cwd": "/"}`, `"error":"line 4 has no \"command\"`},
		{`{"command": ["go", "test"]}`, `"error":"line 5: \"command\" is not text`},
		{"\n" + `{"command": "make deploy"}`, `"warnings":["goes to production"]`},
		{`{"note": "` + strings.Repeat("x", 2<<20) + `", "command": "npm install"}`, `{"action":"deny","rule":"deny npm install"`},
	} {
		fmt.Fprintln(in, step[0])
		answer, _ := answers.ReadString('\n')
		wantPrinted(t, answer, step[1])
	}
	in.Close()
	if rest, _ := answers.ReadString('\n'); cmd.Wait() == nil || cmd.ProcessState.ExitCode() != 1 || rest != "" {
		t.Errorf("it ended with %v, after %q", cmd.ProcessState, rest)
	}
	wantPrinted(t, stderr.String(), "line 3", "line 4", "line 5")
}

func TestEveryRulesCommandNamesABrokenFilesLine(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	const broken, line = sampleRules + "\n[[rule]]\naction = 'deny'\ncomand = 'go test -race'\n", "rules.toml:18: comand"
	s.WriteFile(rulesFileOf(s), broken)
	wantDiagnosis(t, s, "rules", "fail", line)
	// add starts a bridge, which answers those after it.
	for _, command := range []string{"ls", "check go", "check --json", "suggest", "suggest --from -", "add allow make", "rm 1", "ls", "suggest"} {
		output := s.Launch(scene.Spec{Argv: append([]string{"agenttui", "rules"}, strings.Fields(command)...), Stdin: `{"command": "go test"}`}).Wait()
		if output.Code != 1 || output.Stdout != "" || !strings.Contains(output.Stderr, line) {
			t.Errorf("%q gave %+v", command, output)
		}
	}
	if s.ReadFile(rulesFileOf(s)) != broken {
		t.Error("the file was changed")
	}
}

func TestARuleThatCannotMatchIsPointedOutByEachCommand(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.WriteFile(rulesFileOf(s), sampleRules)
	wantDiagnosis(t, s, "rules", "ok", "3 in ")
	wantPrinted(t, s.Must("agenttui", "rules", "add", "allow", "make", "--until", "2001-02-03"), "\nnote: ")
	wantPrinted(t, s.Must("agenttui", "rules", "ls"), "note: ")
	wantDiagnosis(t, s, "rules", "warn", "rules.toml:16: allow make until 2001-02-03 23:59")
}

func TestRulesSuggestedFromAFileCanBeAppended(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	unended := strings.TrimSpace(sampleRules)
	s.WriteFile(rulesFileOf(s), unended)
	history := strings.Repeat(`{"command": "go test ./..."}`+"\n", 9) + strings.Repeat(`{"command": "cargo test ./a\ncargo test ./b", "cwd": "/no/such"}`+"\n", 5) +
		strings.Repeat(`{"command": "npm run lint"}`+"\n", 3)
	printed := s.Launch(scene.Spec{Argv: []string{"agenttui", "rules", "suggest", "--from", "-", "--top", "1"}, Stdin: history}).Wait().Stdout
	wantPrinted(t, printed, "# Would have saved 5 questions")
	s.WriteFile(rulesFileOf(s), unended+printed)
	if list := rulesLs(t, s).Rules; len(list) != 4 || list[3].String() != "allow cargo test" {
		t.Errorf("the rules are now %+v", list)
	}
}

func TestRulesSuggestReadsTheJournalWithOrWithoutABridge(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing := s.Claude("billing").Prompt("ship it")
	for _, pkg := range []string{"./a", "./b", "./c"} {
		billing.Asks("cargo test " + pkg).Approve().WantDelivered()
	}
	printed := s.Must("agenttui", "rules", "suggest")
	wantPrinted(t, printed, "saved 3 questions", `command = "cargo test"`)
	s.Must("agenttui", "bridge", "stop")
	if diff := cmp.Diff(printed, s.Must("agenttui", "rules", "suggest")); diff != "" {
		t.Errorf("with no bridge it differs:\n%s", diff)
	}
}

func TestRulesAddForACodexSessionNamesTheAgent(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	codex := startCodex(t, s)
	codex.prompt("ship it")
	wantPrinted(t, s.Must("agenttui", "rules", "add", "allow", "make lint", "--session", string(s.Ls().Sessions[0].ID)), "for codex")
	wantPrinted(t, codex.start("PermissionRequest", shellCall("make lint"))(), `"allow"`)
}
