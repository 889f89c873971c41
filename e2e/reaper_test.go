package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestAKilledSessionIsReapedInspectedAndPurged(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `orphan_after = "1s"`)
	dashboard, watcher := s.Dashboard(140, 40), s.Watch()
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")
	hook := s.Process(build.State().Hooks[0].PID)

	claude.Kill()
	claude.WantState(model.StateQuarantined)
	hook.WantGone()
	build.WantOutcome(model.Orphaned, model.ActorReaper)
	watcher.WantOnce("an orphan", func(row model.Session) bool { return row.State == model.StateOrphan })

	dashboard.WantText("Quarantine (1)").WantNoText("make build").Press("2")
	dashboard.WantText("billing", "make build", "died", fmt.Sprint(claude.PID), "claude", "src/billing")
	wantNoEnvelope(t, dashboard.Screen())
	dashboard.Press("i").WantText("hook_event_name")

	s.Must("agenttui", "purge", claude.Short())
	s.WantOnly()
	dashboard.WantNoText("Quarantine (1)")
	build.WantOutcome(model.Orphaned, model.ActorReaper) // history outlasts a purge
}

func TestTheReaperDeniesInItsOwnName(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `orphan_after = "100ms"`, `orphan_action = "deny"`)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")

	claude.Kill()
	claude.WantState(model.StateQuarantined)
	if record := build.WantOutcome(model.Denied, model.ActorReaper); !strings.Contains(record.Reason, "reaper") || record.Delivered {
		t.Errorf("want a reason that names the reaper, and no delivery to a dead agent: %+v", record)
	}
}

func TestAnOrphanCanBeDeniedButNotApproved(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `orphan_after = "1h"`)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")

	claude.Kill()
	if row := claude.WantState(model.StateOrphan); len(row.Requests) != 1 || row.Requests[0].Answerable {
		t.Errorf("want one request that cannot be approved: %+v", row.Requests)
	}
	s.MustFail("died", "agenttui", "approve", string(build.Request.ID))
	build.Deny().WantOutcome(model.Denied, model.ActorScript)
}

func TestOnlyADeathInMidTurnMakesAnOrphan(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `orphan_after = "1h"`)
	idle, finished := s.Claude("idle"), s.Claude("finished").Prompt("go").Stop("All done.")
	left, working := s.Claude("left").Prompt("go"), s.Claude("working").Prompt("go")
	s.WantOnly(idle.ID(), finished.ID(), left.ID(), working.ID())

	idle.Kill()
	finished.Kill()
	left.Exit()
	working.Kill()
	working.WantState(model.StateOrphan)
	s.WantOnly(working.ID())
}

func TestAResumedOrphanGetsItsRowBackButNotItsRequests(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `orphan_after = "1h"`)
	crashed := s.Claude("billing").Prompt("ship it")
	build := crashed.Asks("make build")
	crashed.Kill()
	crashed.WantState(model.StateOrphan)

	resumed := s.Claude("billing", "--continue")
	resumed.WantRow("its new process and no request", func(row model.Session) bool {
		return row.PID == resumed.PID && row.State == model.StateIdle && len(row.Requests) == 0
	})
	s.WantOnly(crashed.ID())
	build.WantOutcome(model.Orphaned, model.ActorReaper)
}

func TestQuarantineByHandDecidesNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")
	s.MustFail("not in quarantine", "agenttui", "purge", claude.Short())

	s.Must("agenttui", "quarantine", claude.Short())
	build.WantSilentHook().WantPhase(steer.Prompting).WantOutcome(model.Quarantined, model.ActorScript)
	build.AllowInPane().WantPhase(steer.Ran)
	later := claude.Use(scene.Bash("make later")).WantSilentHook()
	claude.WantState(model.StateQuarantined)

	s.Must("agenttui", "restore", claude.Short())
	claude.WantState(model.StateWaiting)
	later.AllowInPane().WantPhase(steer.Ran)
	claude.Asks("make release").Approve().WantPhase(steer.Ran)
}

func TestANewPromptLiftsAQuarantine(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	claude.WantState(model.StateWorking)
	s.Must("agenttui", "quarantine", claude.Short())

	claude.Stop("Shipped.").WantState(model.StateQuarantined)
	claude.Prompt("once more").WantState(model.StateWorking)
}

func TestQuarantineAndRestoreByKey(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")
	dashboard := s.Dashboard(120, 30)

	dashboard.WantText("make build").Decide("x").WantText("Quarantine (1)")
	build.WantSilentHook().WantOutcome(model.Quarantined, model.ActorUser)
	dashboard.Press("2").WantText("quarantined by the user").Decide("u")
	claude.WantState(model.StateWaiting)
}
