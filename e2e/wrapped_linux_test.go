package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// finishedUnder runs a line that starts an agent on a second terminal, and has it finish a turn.
func finishedUnder(t *testing.T, line string) (*scene.Scene, *scene.Pane, *scene.Claude) {
	t.Helper()
	t.Parallel()
	s := scene.Ready(t)
	s.Need("script")
	for _, name := range []string{"ptywrap", "zsh (qterm)", "unbuffer", "nvim", "screen"} {
		s.Link(name, scene.Build(t, "./e2e/ptywrap"))
	}
	pane := s.Tmux().Window("billing")
	claude := pane.Claude(line).Prompt("go").Stop("done")
	claude.WantState(model.StateDone)
	s.Ls() // it returns once every pane has been looked up
	return s, pane, claude
}

func wantNoReply(t *testing.T, s *scene.Scene, pane *scene.Pane, key model.SessionKey, why string) {
	t.Helper()
	if err := s.Client().Reply(t.Context(), key, "stray text"); err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v, want a refusal that says %q", err, why)
	}
	if screen := pane.Screen(); strings.Contains(screen, "stray") {
		t.Errorf("the reply was typed:\n%s", screen)
	}
}

func TestAReplyReachesAnAgentOnASecondTerminal(t *testing.T) {
	for name, line := range map[string]string{
		"script":                "script -qc claude /dev/null",
		"script twice":          `script -qc "script -qc claude /dev/null" /dev/null`,
		"a shell between":       `script -qc "sh -ic 'claude; true'" /dev/null`,
		"pinned":                "script -qc 'agenttui run -- claude' /dev/null",
		"an unknown wrapper":    "ptywrap claude",
		"a full-screen program": "'zsh (qterm)' -full-screen claude",
	} {
		t.Run(name, func(t *testing.T) {
			s, pane, claude := finishedUnder(t, line)
			claude.WantPane(pane, model.SourceTerminal)
			if err := s.Client().Reply(t.Context(), claude.Key(), "and the tests"); err != nil {
				t.Fatal(err)
			}
			claude.WantPrompts("go", "and the tests")
		})
	}
}

func TestNothingIsTypedAtAProgramThatMayKeepTheKeys(t *testing.T) {
	for name, line := range map[string]string{
		"an editor":           "nvim claude",
		"a multiplexer":       "screen claude",
		"an unknown editor":   "ptywrap -full-screen claude",
		"script in an editor": "nvim script -qc claude /dev/null",
		"an editor in script": "script -qc 'nvim claude' /dev/null",
		"a window of its own": "ptywrap -output-only claude",
		"in the background":   "ptywrap -output-only claude & stty raw",
	} {
		t.Run(name, func(t *testing.T) {
			s, pane, claude := finishedUnder(t, line)
			claude.WantPane(pane, model.SourcePosted)
			wantNoReply(t, s, pane, claude.Key(), "agent's own terminal")
		})
	}
}

func TestNothingIsTypedAtAWrapperThatReadsNoKeys(t *testing.T) {
	s, pane, claude := finishedUnder(t, "unbuffer -output-only claude")
	claude.WantPane(pane, model.SourceTerminal)
	wantNoReply(t, s, pane, claude.Key(), "not passing keys on")
}

func TestNothingIsTypedAtTheShellBehindAWrappedAgent(t *testing.T) {
	// Each shell starts what follows it as a job, and takes its terminal back when that stops.
	for name, stopped := range map[string]string{"the inner shell": "claude", "the outer shell": "ptywrap"} {
		t.Run(name, func(t *testing.T) {
			s, pane, claude := finishedUnder(t, "ptywrap sh -ic 'claude; exec sh'")
			claude.WantPane(pane, model.SourceTerminal)
			key := claude.Key() // a stopped stand-in cannot be asked
			for ancestor := range proc.Ancestry(claude.PID) {
				if ancestor.Name == stopped {
					s.Process(ancestor.PID).Signal(syscall.SIGSTOP)
				}
			}
			s.Eventually(func() error {
				return scene.Unless(strings.HasSuffix(strings.TrimSpace(pane.Screen()), "$"), "the shell is not back")
			})
			// The terminal is left raw, where only a line feed ends a line.
			pane.Type("echo at-the-$((1+1))-shell\n").WantText("at-the-2-shell")
			wantNoReply(t, s, pane, key, "the agent")
		})
	}
}

func TestAnAgentInANestedTmuxIsOnTheInnerPane(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	inner := s.NewTmux("inner")
	shell, pane := inner.Window("shell").Enter("echo the shell"), inner.Window("billing")
	outer := s.Tmux().Window("outer", "env", "-u", "TMUX", "tmux", "-S", inner.Socket, "attach", "-t", string(shell.ID)).WantText("the shell")
	claude := pane.Claude("claude").Prompt("go").Stop("done")
	claude.WantPane(pane, model.SourceTerminal)
	if err := s.Client().Reply(t.Context(), claude.Key(), "and the tests"); err != nil {
		t.Fatal(err)
	}
	claude.WantPrompts("go", "and the tests")
	outer.WantNoText("and the tests")
}

func TestABackgroundSessionIsFoundWhereItIsAttachedUnderAWrapper(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Need("script")
	s.Tmux().Window("first").Claude("claude") // so that the bridge knows the server
	worker, pane := backgroundSession(s, "billing"), s.Tmux().Window("view")
	pane.Enter("script -qc 'claude attach "+worker.Short()+"' /dev/null").WantScreen("the session", func(screen string) bool {
		return strings.Count(screen, worker.Short()) > 1
	})
	worker.Prompt("go")
	s.Ls()
	worker.WantPane(pane, model.SourceAttach)
}

func TestTypingAtAWrappedAgentPlacesNoOtherSessionThere(t *testing.T) {
	s, pane, claude := finishedUnder(t, "script -qc claude /dev/null")
	worker := backgroundSession(s, "other")
	pane.Attach().Type("typed here")
	pane.WantText("typed here")
	worker.Prompt("go").WantState(model.StateWorking)
	s.Ls()
	wantDetached(worker)
	claude.WantPane(pane, model.SourceTerminal)
}
