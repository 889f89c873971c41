package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// asking returns a machine with one session that waits on this command.
func asking(s *scene.Scene, host, command string) (*scene.Remote, *scene.Call) {
	far := s.Remote(host)
	far.StartBridge()
	return far, far.Claude("billing").Prompt("ship it").Asks(command)
}

func TestLinksThatFallDenyNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	cut, onCut := asking(s, "east", "make east")
	frozen, onFrozen := asking(s, "west", "make west")
	local := s.Claude("docs").Prompt("write").Asks("make docs")
	dashboard := s.Dashboard(160, 40, "--remote", "east", "--remote", "west").
		WantText("Needs attention (3)", "east:billing", "west:billing", "make east", "make west", "make docs").Press("Home")

	cut.Cut()
	frozen.Freeze()
	dashboard.WantText("east lost").Decide("a").WantText("stale and cannot be decided")

	dashboard.Press("End").Decide("a")
	local.WantPhase(steer.Ran)

	dashboard.WantText("west lost", "Needs attention (2)")
	onCut.WantHeld()
	onFrozen.WantHeld()

	cut.Mend()
	frozen.Mend()
	dashboard.WantText("● connected").WantNoText("stale").Press("Home").Decide("a")
	onCut.WantPhase(steer.Ran)
	dashboard.WantText("Needs attention (1)").Press("Home").Decide("a")
	for _, call := range []*scene.Call{onCut, onFrozen} {
		if record := call.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser); record.Via != model.ViaDashboard {
			t.Errorf("recorded as %+v", record)
		}
	}
}

func TestAnAnswerInFlightIsUnconfirmedUntilReadBack(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	lab, build := asking(s, "lab", "make build")
	dashboard := s.Dashboard(160, 40, "--remote", "lab").WantText("Bash: make build", "$ make build")

	lab.Freeze()
	dashboard.Decide("a").WantText("sending")
	lab.Cut()
	dashboard.WantText("is unconfirmed")
	build.WantHeld()

	lab.Mend()
	dashboard.WantText("● connected").WantNoText("unconfirmed").Decide("a")
	build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)
}

func TestEnterOpensARemotePaneInALocalWindow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	lab := s.Remote("lab")
	lab.StartBridge()
	lab.Tmux().Window("other")
	pane := lab.Tmux().Window("billing")
	pane.Claude("claude").Prompt("ship it").WantPane(pane, model.SourceTerminal)

	dashboard := s.Dashboard(120, 30, "--remote", "lab").WantText("lab:billing")
	client := dashboard.Attach().Type("\r")
	lab.Eventually(func() error {
		shown := lab.Tmux().Do("list-clients", "-F", "#{pane_id}")
		return scene.Unless(shown == string(pane.ID), "the remote's clients show %q, want %s", shown, pane.ID)
	})
	if name := client.Pane().Do("display-message", "-p", "#{window_name}"); name != "lab" {
		t.Errorf("the person is in window %q", name)
	}
}
