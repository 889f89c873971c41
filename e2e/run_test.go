package e2e_test

import (
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// printArguments stands in for an agent whose arguments, input and status are under test.
const printArguments = `printf '[%s]' "$@"; cat; exit 7`

var mintedFlag = regexp.MustCompile(`^\[--session-id\]\[[0-9a-f-]{36}\]`)

func TestRunBecomesItsCommand(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Program("my-agent", `echo "$$ $AGENTTUI_SESSION $AGENTTUI_ENDPOINT $*"; exec sleep 600`) // with no #! line
	process := s.Start("agenttui", "run", "my-agent", "--agent", "its-own")
	row := s.WantRow("the program", func(row model.Session) bool { return row.Agent == "my-agent" && row.PID == process.PID })
	s.Eventually(func() error {
		have := strings.Fields(process.Output().Stdout)
		return scene.Unless(len(have) > 0 && slices.Equal(have[1:], []string{string(row.ID), s.State + "/endpoint.json", "--agent", "its-own"}), "it printed %q", have)
	})
	process.Signal(syscall.SIGTERM)
	s.WantOnly()
	s.MustFail(`"no-such-program": executable file not found`, "agenttui", "run", "--", "no-such-program")
}

func TestRunAddsAnIDOnlyToANewClaudeSession(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `agent_commands = ["work-claude"]`)
	for _, name := range []string{"claude", "work-claude", "other"} {
		s.Script(name, printArguments)
	}
	for _, c := range []struct {
		command []string
		pinned  bool
		want    string
	}{
		{[]string{"--", "claude", "fix it", ""}, true, "[fix it][]"},
		{[]string{"--", "work-claude", "-p", "hi"}, true, "[-p][hi]"},
		{[]string{"--agent", "claude", "--", "other", "--model", "opus"}, true, "[--model][opus]"},
		{[]string{"--", "other", "--model", "opus"}, false, "[--model][opus]"},
		{[]string{"--", "claude", "-c"}, false, "[-c]"},
		{[]string{"--", "claude", "--help"}, false, "[--help]"},
		{[]string{"--", "claude", "mcp", "add", "x", "--", "y", "--home"}, false, "[mcp][add][x][--][y][--home]"},
	} {
		out := s.Launch(scene.Spec{Argv: append([]string{"agenttui", "run"}, c.command...), Stdin: "input"}).Wait()
		if mintedFlag.MatchString(out.Stdout) != c.pinned || mintedFlag.ReplaceAllString(out.Stdout, "") != c.want+"input" || out.Stderr != "" || out.Code != 7 {
			t.Errorf("run %q: %+v; want %s, pinned %v", c.command, out, c.want, c.pinned)
		}
	}
	s.WantOnly()
}

func TestRunLeavesItsCommandUnchangedWhenAgenttuiIsBroken(t *testing.T) {
	t.Parallel()
	for name, breakIt := range map[string]func(*scene.Scene){
		"a frozen bridge": func(s *scene.Scene) { s.StartBridge().Signal(syscall.SIGSTOP) },
		"a bad config":    func(s *scene.Scene) { s.Configure("orphan_after = ") },
		"a file for a folder": func(s *scene.Scene) {
			s.WriteFile(s.Dir+"/file", "")
			s.Setenv("AGENTTUI_HOME", s.Dir+"/file")
		},
		"no home": func(s *scene.Scene) {
			s.Setenv("AGENTTUI_HOME", "")
			s.Setenv("HOME", "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.New(t)
			s.Script("claude", printArguments)
			breakIt(s)
			out := s.Run("agenttui", "run", "--", "claude", "fix it")
			if out.Stdout != "[fix it]" || out.Code != 7 || !strings.HasPrefix(out.Stderr, "agenttui: claude runs unregistered: ") {
				t.Errorf("got %+v", out)
			}
		})
	}
}

func TestTheAliasLeavesNoRowOfItsOwn(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	const alias = "alias claude='agenttui run -- claude'"
	view := s.Tmux().Window("view").Enter(alias).Enter("claude agents").WantText("Pick an agent")
	pane := s.Tmux().Window("billing").Enter(alias)
	first := pane.Claude("claude").Prompt("go").Stop("done")
	id := first.ID()
	first.Exit()
	resumed := pane.Claude("claude --resume " + string(id))
	resumed.WantPane(pane, model.SourceTerminal)
	s.WantOnly(id)

	worker := backgroundSession(s, "worker")
	view.Attach().Type("typed")
	view.WantText("typed")
	worker.Prompt("go").WantPane(view, model.SourceInput)
}

func TestPinPrintsALineThatRuns(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	pinned := regexp.MustCompile(`^A=1 claude --session-id [0-9a-f-]{36}  'hi there'\n$`)
	if out := s.Run("agenttui", "pin", "--dry-run", "A=1 claude  'hi there'"); !pinned.MatchString(out.Stdout) || out.Stderr != "" {
		t.Errorf("a dry run: %+v", out)
	}
	if out := s.Run("agenttui", "pin", "A=1 claude  'hi there'"); !pinned.MatchString(out.Stdout) || !strings.Contains(out.Stderr, "not inside tmux") || out.Code != 0 {
		t.Errorf("outside tmux: %+v", out)
	}
	if out := s.Must("agenttui", "pin", "claude -c | cat"); out != "claude -c | cat\n" {
		t.Errorf("a pipeline: %q", out)
	}
	if s.ReadFile(s.State+"/endpoint.json") != "" {
		t.Error("a bridge was started, with nothing to pin")
	}
}
