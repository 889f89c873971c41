package e2e_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// wantQuiet checks that no more than count alerts come in the time that a vetoed Stop takes to be followed by work.
func wantQuiet(s *scene.Scene, watcher *scene.Watcher, count int) {
	s.Throughout(1200*time.Millisecond, func() error {
		var alerts []model.Alert
		for _, update := range watcher.Updates() {
			if update.Alert != nil {
				alerts = append(alerts, *update.Alert)
			}
		}
		return scene.Unless(len(alerts) <= count, "want %d alerts, have %+v", count, alerts)
	})
}

func TestATeamRaisesOneDoneAlert(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher := s.Watch()
	lead := s.Claude("shop").Prompt("ship it")
	teammate := func(name string) *scene.Claude {
		return s.Claude("shop", "--agent-id", name+"@crew", "--team-name", "crew", "--parent-session-id", string(lead.ID())).Prompt("begin")
	}
	tester, writer := teammate("tester"), teammate("writer")
	lead.Stop("The team is at work.")
	tester.Stop("Tested.")
	wantQuiet(s, watcher, 0)

	tests := tester.Prompt("again").Asks("make test")
	watcher.WantAlerts(tester.Key())
	tests.AllowInPane()
	tester.Stop("Tested again.")
	writer.Stop("Written.").Prompt("again").Stop("Written again.")
	wantQuiet(s, watcher, 1)

	lead.Prompt(`<teammate-message teammate_id="writer">Written again.</teammate-message>`).Stop("Shipped.")
	watcher.WantAlerts(tester.Key(), lead.Key())
	wantQuiet(s, watcher, 2)
}

// veto writes the line that Claude Code adds to a transcript when a hook vetoes a Stop.
func veto(s *scene.Scene, c *scene.Claude) {
	line := fmt.Sprintf(`{"type":"user","isMeta":true,"timestamp":%q,"message":{"role":"user","content":"Stop hook feedback:\nThey fail."}}`, time.Now().Format(time.RFC3339Nano))
	s.Must("/bin/sh", "-c", `printf '%s\n' "$1" >>"$2"`, "sh", line, c.Status().Transcript)
	c.WantState(model.StateWorking)
}

func TestVetoedStopsRaiseOneDoneAlert(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher := s.Watch()
	goal := s.Claude("shop").Prompt("make the tests pass")
	// Only the hook is told, so the registry stays busy, after the last Stop too.
	stop := func() {
		goal.Send("Stop", fmt.Appendf(nil, `{"hook_event_name":"Stop","session_id":%q,"last_assistant_message":"They pass."}`, goal.ID()))
		goal.WantState(model.StateDone)
	}
	stop()
	veto(s, goal)
	wantQuiet(s, watcher, 0)
	goal.Runs("go test")

	stop()
	wantQuiet(s, watcher, 0) // this time the other hook is slow
	veto(s, goal)
	goal.Runs("go test")

	stop()
	watcher.WantAlerts(goal.Key())
}
