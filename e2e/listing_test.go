package e2e_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// wantListingsRead waits until the bridge has read what the registry says by
// now, which it has once it shows a later change.
func wantListingsRead(s *scene.Scene) {
	marker := s.Claude("marker")
	marker.List(`{"status":"busy"}`).WantState(model.StateWorking)
	marker.Exit()
}

func TestAListingThatIsNoSessionHasNoRow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	spare := s.Claude("spare", `--listed={"spare":true,"kind":"bg"}`)
	s.Claude("daemon", `--listed={"kind":"daemon"}`)
	s.Claude("worker", `--listed={"kind":"daemon-worker"}`)
	wantListingsRead(s)
	s.WantOnly()

	spare.List(`{"kind":"bg"}`).WantState(model.StateIdle)
	spare.Prompt("ship it").Asks("make build").Approve().WantPhase(steer.Ran)
	s.WantOnly(spare.ID())
}

func TestAnUnknownListingMakesNoRowAndIsCounted(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.StartBridge()
	s.Claude("kind", `--listed={"version":"9.0.1","kind":"courier"}`)
	s.Claude("status", `--listed={"version":"9.0.2","status":"dozing"}`)
	s.Claude("shape", `--listed={"version":"9.0.3","sessionId":{"id":"s"}}`)
	known := s.Claude("known").Prompt("go")
	known.WantState(model.StateWorking)
	known.List(`{"version":"9.0.4","status":["idle"]}`)

	s.Eventually(func() error {
		report := s.Run("agenttui", "doctor").Stdout
		for _, want := range []string{
			"9.0.1: registry kind=courier", "9.0.2: registry status=dozing",
			"9.0.3: registry sessionId=(another type)", "9.0.4: registry status=(another type)",
		} {
			if !strings.Contains(report, want) {
				return fmt.Errorf("want %q in:\n%s", want, report)
			}
		}
		return nil
	})
	s.WantOnly(known.ID())
	known.WantState(model.StateWorking)
}

func TestADialogLeavesARowThatIsNotWorkingAsItWas(t *testing.T) {
	t.Parallel()
	for state, reach := range map[model.State]func(*scene.Claude){
		model.StateIdle:   func(c *scene.Claude) { c.Esc() },
		model.StateDone:   func(c *scene.Claude) { c.Stop("Shipped.") },
		model.StateFailed: func(c *scene.Claude) { c.Fail("overloaded") },
		model.StateBlocked: func(c *scene.Claude) {
			c.Blocks("t1", "make a", "no").Blocks("t2", "make b", "no").Blocks("t3", "make c", "no")
		},
	} {
		t.Run(string(state), func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			watcher := s.Watch()
			claude := s.Claude("billing").Prompt("ship it")
			reach(claude)
			before := claude.WantState(state)
			var alerts []model.SessionKey
			if before.Section == model.SectionAttention {
				alerts = append(alerts, claude.Key())
			}
			watcher.WantAlerts(alerts...)

			for _, members := range []string{`{"status":"waiting","waitingFor":"dialog open"}`, `{}`} {
				claude.List(members)
				wantListingsRead(s)
				if row := claude.WantState(state); row.Summary != before.Summary || !row.Since.Equal(before.Since) {
					t.Errorf("with %s the row is %+v, want %+v", members, row, before)
				}
			}
			last := s.Claude("last").Prompt("go").Fail("overloaded")
			watcher.WantAlerts(append(alerts, last.Key())...)
			watcher.WantNever("waiting", func(row model.Session) bool { return row.State == model.StateWaiting })
		})
	}
}

func TestADialogInMidTurnIsAWait(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	claude.WantState(model.StateWorking)

	claude.List(`{"status":"waiting","waitingFor":"dialog open"}`)
	claude.WantState(model.StateWaiting)
	claude.List(`{}`)
	claude.WantState(model.StateWorking)
	claude.Stop("Shipped.").WantState(model.StateDone)
}

func TestAParkedTerminalShowsItsJob(t *testing.T) {
	t.Parallel()
	for _, sameID := range []bool{true, false} {
		for _, parksFirst := range []bool{true, false} {
			t.Run(fmt.Sprintf("same id %t, parks first %t", sameID, parksFirst), func(t *testing.T) {
				t.Parallel()
				s := scene.Ready(t)
				pane := s.Tmux().Window("billing")
				terminal := pane.Claude("claude").Prompt("ship it")
				terminal.WantState(model.StateWorking)
				args := []string{`--listed={"kind":"bg","jobId":"J","status":"busy"}`}
				if sameID {
					args = append(args, "--resume", string(terminal.ID()))
				}
				if parksFirst {
					terminal.List(`{"parkedJobId":"J"}`)
					s.WantSection(model.SectionWorking)
				}
				job := s.Claude("billing", args...)
				terminal.List(`{"parkedJobId":"J"}`)

				job.WantPane(pane, model.SourceTerminal)
				job.WantState(model.StateWorking)
				job.Asks("make build").Approve().WantPhase(steer.Ran)
				job.Stop("Shipped.").List(`{"kind":"bg","jobId":"J"}`).WantState(model.StateDone)
				s.WantOnly(job.ID())

				s.Must("agenttui", "bridge", "stop")
				s.StartBridge()
				wantListingsRead(s)
				job.WantPane(pane, model.SourceTerminal)
				s.WantOnly(job.ID())

				terminal.Kill()
				wantDetached(job)
				job.WantState(model.StateDone)
				s.WantOnly(job.ID())
			})
		}
	}
}

func TestATerminalThatIsNoLongerParkedHasItsOwnRow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane := s.Tmux().Window("billing")
	terminal := pane.Claude("claude").List(`{"parkedJobId":"J"}`)
	job := s.Claude("billing", `--listed={"kind":"bg","jobId":"J"}`)
	job.WantPane(pane, model.SourceTerminal)

	terminal.List(`{}`).WantPane(pane, model.SourceTerminal)
	wantDetached(job)
	s.WantOnly(terminal.ID(), job.ID())
}

func TestASandboxedListingIsMatchedWithoutItsPID(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing", `--listed={"pid":2}`)
	for range 2 {
		claude.Prompt("think hard").WantState(model.StateWorking)
		claude.List(`{"pid":2,"status":"idle"}`).WantState(model.StateIdle)
		claude.List(`{"pid":2}`).Esc().Clear()
	}

	claude.Prompt("think again").WantState(model.StateWorking)
	s.Must("agenttui", "bridge", "stop")
	claude.List(`{"pid":2,"status":"idle"}`)
	s.StartBridge()
	claude.WantState(model.StateIdle)
	s.WantOnly(claude.ID())
}

func TestAStaleOrForeignListingIsNotMatched(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing", `--listed={"pid":2}`).Prompt("think hard")
	started := proc.StartText(model.Process{PID: claude.PID, Start: claude.Started()})
	for i, members := range []string{
		fmt.Sprintf(`"sessionId":%q,"procStart":"1"`, claude.ID()),
		fmt.Sprintf(`"sessionId":%q`, claude.ID()),
		fmt.Sprintf(`"sessionId":"another","procStart":%q`, started),
	} {
		pid := 99999990 + i
		s.WriteFile(filepath.Join(s.Home, ".claude", "sessions", fmt.Sprintf("%d.json", pid)), fmt.Sprintf(`{"pid":%d,"status":"idle",%s}`, pid, members))
	}
	wantListingsRead(s)
	claude.WantState(model.StateWorking)
	s.WantOnly(claude.ID())
}
