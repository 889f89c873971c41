package e2e_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// useDocumentedBindings loads the tmux configuration that docs/panes.md shows.
func useDocumentedBindings(t *testing.T, s *scene.Scene) {
	t.Helper()
	_, rest, found := strings.Cut(s.ReadFile(scene.Root(t)+"/docs/panes.md"), "```tmux\n")
	if !found {
		t.Fatal("docs/panes.md shows no tmux configuration")
	}
	config, _, _ := strings.Cut(rest, "```")
	s.WriteFile(s.Dir+"/documented.conf", config)
	s.Tmux().Do("source-file", s.Dir+"/documented.conf")
}

func TestNextGoesThroughWhatNeedsAttention(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	finished, asking := s.Tmux().Window("finished"), s.Tmux().Session("other", 80, 24, "asking")
	desk := s.Tmux().Session("desk", 80, 24, "desk")
	useDocumentedBindings(t, s)
	client := desk.Attach()
	if out := s.Must("agenttui", "next"); out != "Nothing needs attention.\n" {
		t.Errorf("with no session: %q", out)
	}

	s.Claude("outside").Prompt("go").Asks("make")
	s.MustFail("outside needs attention: the session is in no tmux pane", "agenttui", "next")

	done := finished.Claude("claude").Prompt("go").Stop("done")
	asker := asking.Claude("claude").Prompt("go")
	call := asker.Asks("make")
	client.Type("\x02N").WantPane(asking)
	call.WantHeld().Approve()
	asker.WantState(model.StateWorking)

	done.WantState(model.StateDone)
	client.Type("\x02N").WantPane(finished)
	done.WantState(model.StateIdle)
}

func TestJumpFromThePopup(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane := s.Tmux().Window("billing")
	pane.Claude("claude").Prompt("go").Asks("make")
	s.Tmux().Session("desk", 120, 40, "desk")
	useDocumentedBindings(t, s)
	s.Tmux().Do("set-option", "-g", "status", "on")
	// A popup and the status line show only on a client's screen, so the client runs in another server's pane.
	screen := s.NewTmux("outer").Session("outer", 120, 40, "outer", "env", "-u", "TMUX", "tmux", "-S", s.Tmux().Socket, "attach", "-t", "desk")
	screen.WantText(strings.TrimSpace(s.Must("agenttui", "status")))

	screen.Press("C-b").Press("a").WantText("● connected", "billing").Decide("Enter")
	screen.WantText("[work]").WantNoText("● connected")
}

func TestJumpToASecondServer(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	far := s.NewTmux("far")
	far.Window("decoy")
	pane := far.Window("billing")
	pane.Claude("claude").Prompt("go").Asks("make")
	pane.Do("select-pane", "-T", "billing")
	s.MustFail("not inside tmux; run: tmux -S "+far.Socket+" attach -t "+string(pane.ID), "agenttui", "next")

	desk := s.Tmux().Window("desk")
	client := desk.Attach()
	for range 2 {
		client.Show(desk)
		desk.Enter("agenttui next")
		s.Eventually(func() error {
			shown := far.Do("list-clients", "-F", "#{pane_id}")
			return scene.Unless(client.Pane().ID != desk.ID && shown == string(pane.ID), "the far server's clients show %q", shown)
		})
		far.Do("select-window", "-t", "work:0")
	}
	if windows := s.Tmux().Do("list-windows", "-a"); strings.Count(windows, "\n") != 1 {
		t.Errorf("want the desk and one window for the far server, have:\n%s", windows)
	}
}

func TestJumpToADetachedSessionAttachesIt(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	desk := s.Tmux().Window("desk")
	client := desk.Attach()
	worker := backgroundSession(s, "#(false);").Prompt("go")
	worker.Asks("make")
	wantDetached(worker)
	s.MustFail("not inside tmux; run: claude attach "+worker.Short(), "agenttui", "next")

	for range 2 {
		client.Show(desk)
		desk.Enter("agenttui next")
		s.Eventually(func() error { return scene.Unless(client.Pane().ID != desk.ID, "still at the desk") })
		client.Pane().WantText(worker.Short())
	}
	if windows := s.Tmux().Do("list-windows", "-a"); strings.Count(windows, "\n") != 1 {
		t.Errorf("want the desk and one attached window, have:\n%s", windows)
	}
}

func TestAVisitByHandMarksASessionSeen(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane := s.Tmux().Window("billing")
	client := s.Tmux().Window("desk").Attach()
	claude := pane.Claude("claude").Prompt("go").Stop("done")
	claude.WantState(model.StateDone)
	s.Ls()
	client.Show(pane)
	claude.WantState(model.StateIdle)
}

func TestJumpOutOfANestedServer(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane := s.Tmux().Window("billing")
	pane.Claude("claude").Prompt("go").Asks("make")
	inner := s.NewTmux("inner")
	desk := inner.Window("desk").Enter("echo the desk")
	host := s.Tmux().Window("host", "env", "-u", "TMUX", "tmux", "-S", inner.Socket, "attach").WantText("the desk")
	client := host.Attach()

	desk.Enter("agenttui next")
	client.WantPane(pane)
	if windows := inner.Do("list-windows", "-a"); strings.Contains(windows, "\n") {
		t.Errorf("a window was opened, which makes a loop:\n%s", windows)
	}
}

func TestStartPreviewReplyAndJumpFromTheDashboard(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	dashboard := s.Dashboard(140, 40)
	client := dashboard.Attach()
	const project = "new #{project}"
	dashboard.Decide("n").WantText("Start a session").Press("C-u").Paste(s.Project(project)).Decide("Enter")

	claude := s.AwaitClaude(project)
	pane := client.Pane()
	claude.WantPane(pane, model.SourceTerminal)
	if argv := proc.Command(claude.PID); !slices.Contains(argv, string(claude.ID())) {
		t.Errorf("the session is not pinned: %q", argv)
	}

	client.Show(dashboard)
	claude.Prompt("go").Stop("finished").WantState(model.StateDone)
	dashboard.WantText("Needs attention (1)").Decide("i").WantText("terminal · the agent runs there")
	dashboard.Decide("p").WantText("Claude Code stand-in")
	dashboard.Decide("r").WantText("Message to").Paste("once more").Decide("Enter")
	claude.WantPrompts("go", "once more")
	dashboard.WantText("Working (1)").Decide("Enter")
	client.WantPane(pane)
}
