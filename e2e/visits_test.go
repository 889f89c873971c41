package e2e_test

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// frontPanes are what a client may show while a row waits for a visit.
var frontPanes = map[string][]string{
	"a shell": nil,
	"a clock": {"sh", "-c", "while sleep 0.5; do echo tick; done"},
}

// awaitNoCalls waits for a span with no call of tmux. Polling would never leave one.
func awaitNoCalls(s *scene.Scene, calls func() int) {
	const span = 10 * time.Second
	count, since := calls(), time.Now()
	s.Eventually(func() error {
		if now := calls(); now != count {
			count, since = now, time.Now()
		}
		return scene.Unless(time.Since(since) > span, "tmux is still being called, %d times by now", count)
	})
}

func TestADoneRowCostsNoTmuxCallUntilItsVisit(t *testing.T) {
	t.Parallel()
	for name, front := range frontPanes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			calls := s.CountTmuxCalls()
			client := s.Tmux().Window("desk", front...).Attach()
			panes := []*scene.Pane{s.Tmux().Window("by-command"), s.Tmux().Window("by-key"), s.Tmux().Session("other", 80, 24, "by-attaching")}
			var done []*scene.Claude
			for _, pane := range panes {
				claude := pane.Claude("claude").Prompt("go").Stop("done")
				claude.WantState(model.StateDone)
				done = append(done, claude)
			}
			awaitNoCalls(s, calls)

			before := calls()
			client.Show(panes[0])
			done[0].WantState(model.StateIdle)
			if calls() == before {
				t.Error("the counter missed the call that found the visit")
			}
			client.Type("\x02n")
			done[1].WantState(model.StateIdle)
			done[2].WantState(model.StateDone)
			panes[2].Attach()
			done[2].WantState(model.StateIdle)
		})
	}
}

func TestAVisitHandsBackAHiddenPromptThoughTheTerminalNeverRests(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	calls := s.CountTmuxCalls()
	client := s.Tmux().Window("desk", frontPanes["a clock"]...).Attach()
	pane := s.Tmux().Window("billing")
	s.Dashboard(80, 24) // with nobody to answer it, the request would be handed back at once
	pane.Split("beside", frontPanes["a clock"]...)
	call := pane.Claude("claude").Prompt("go").BackgroundSubagent("tester").Asks("make test")
	before := calls()
	s.Eventually(func() error {
		return scene.Unless(calls() > before+6, "tmux is asked no more often than for a done row")
	})
	call.WantHeld()
	client.Show(pane)
	call.WantOutcome(model.HandedBack, model.ActorBridge)
}
