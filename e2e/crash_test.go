package e2e_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

func TestHeldRequestsResumeUnderTheSameIDs(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing, docs := s.Claude("billing").Prompt("ship it"), s.Claude("docs").Prompt("write it")
	decided := billing.Asks("make lint").Approve().WantPhase(steer.Ran)
	build, test, lost := billing.Asks("make build"), billing.Asks("make test"), docs.Asks("make docs")
	aside := s.Claude("aside")
	aside.WantState(model.StateIdle)
	s.Must("agenttui", "quarantine", aside.Short())

	s.Bridge().Kill()
	lost.SignalHook(syscall.SIGKILL)
	s.StartBridge()

	test.WantHeld().Deny().WantPhase(steer.Denied).WantDelivered()
	build.WantHeld().Approve().WantPhase(steer.Ran).WantDelivered()
	lost.WantOutcome(model.TransportLost, model.ActorBridge)
	docs.WantState(model.StateWaiting)
	decided.WantOutcome(model.Approved, model.ActorScript)
	aside.WantState(model.StateQuarantined)
	if log := s.Log(); len(log) != 4 {
		t.Errorf("want each of 4 requests ended once: %+v", log)
	}
}

func TestTheDashboardRestartsAKilledBridge(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	dashboard := s.Dashboard(120, 30).WantText("make build")

	s.Bridge().Kill()
	s.Bridge()
	dashboard.WantText("● connected", "make build")
	s.Eventually(func() error { // a key is ignored until the dashboard has reconnected
		dashboard.Decide("a")
		return scene.Unless(build.State().Decision != nil, "no decision on:\n%s", dashboard.Screen())
	})
	build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)
}

func TestWithNoNewBridgeTheAgentAsksInItsPane(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")

	s.Bridge().Kill()
	build.WantSilentHook().WantPhase(steer.Prompting)
	s.StartBridge()
	build.WantOutcome(model.TransportLost, model.ActorBridge)
	claude.WantState(model.StateWaiting)
}

func TestAnAgentThatDiedWithTheBridgeDownIsAnOrphan(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `orphan_after = "100ms"`)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")

	s.Bridge().Kill()
	claude.Kill()
	s.StartBridge()
	build.WantOutcome(model.Orphaned, model.ActorReaper)
	claude.WantState(model.StateQuarantined)
}

func TestADamagedJournalIsSetAside(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	const damaged = "this is no longer a database, but it may be all that is left of one"
	s.WriteFile(filepath.Join(s.State, "journal.db"), damaged)
	s.Install()
	s.StartBridge()

	s.Claude("billing").Prompt("ship it").Asks("make build").Approve().WantOutcome(model.Approved, model.ActorScript)
	kept, _ := filepath.Glob(filepath.Join(s.State, "journal*"))
	if !slices.ContainsFunc(kept, func(path string) bool { return s.ReadFile(path) == damaged }) {
		t.Errorf("the damaged file is none of %q", kept)
	}
}

// Scenarios that start a crowd run alone, or they would starve the hooks of others.
func TestOneOfTwentyBridgesServes(t *testing.T) {
	stress.Test(t)
	s := scene.New(t)
	s.Install()
	var bridges []*scene.Process
	for range 20 {
		bridges = append(bridges, s.Start("agenttui", "bridge"))
	}

	winner := s.Bridge()
	for _, bridge := range bridges {
		if bridge.PID == winner.PID {
			continue
		}
		if output := bridge.Wait(); output.Code != 1 || output.Stderr == "" {
			t.Errorf("a bridge that lost gave %+v", output)
		}
	}
	s.Claude("billing").Prompt("ship it").Asks("make build").Approve().WantPhase(steer.Ran)
	if pid := s.Endpoint().PID; pid != winner.PID {
		t.Errorf("the endpoint names %d, want %d", pid, winner.PID)
	}
}

func TestTwentyLaunchesShareOneBridge(t *testing.T) {
	stress.Test(t)
	s := scene.New(t)
	s.Link("agenttui", scene.PlainBinary(t)) // sixty starts under the race detector outlast what `run` waits
	var launches []*scene.Process
	for range 20 {
		launches = append(launches, s.Start("agenttui", "run", "--", "sh", "-c", `cat "$AGENTTUI_ENDPOINT"`))
	}

	for _, launch := range launches {
		output := launch.Wait()
		if want := s.ReadFile(filepath.Join(s.State, "endpoint.json")); output != (steer.Output{Stdout: want}) || want == "" {
			t.Fatalf("a launch gave %+v, want the endpoint %s", output, want)
		}
	}
}

func TestTheFolderIsDeletedUnderTheBridge(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")
	dashboard := s.Dashboard(120, 30).WantText("make build")
	old := s.Bridge()

	// Moved rather than deleted file by file, which would race with the next bridge.
	gone := s.State + ".gone"
	if err := errors.Join(os.Rename(s.State, gone), os.RemoveAll(gone)); err != nil {
		t.Fatal(err)
	}
	old.WantGone()
	s.Bridge()
	build.WantHeld().Approve().WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorScript)
	claude.Asks("make release")
	dashboard.WantText("make release")
}

func TestTheBinaryIsReplacedUnderTheBridge(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	ownBinary(t, s)
	s.Install()
	dashboard := s.Dashboard(120, 30)
	claude := s.Claude("billing").Prompt("ship it")
	held := claude.Asks("make build")

	ownBinary(t, s)
	held.Approve().WantPhase(steer.Ran)
	held = claude.Asks("make release")

	s.Bridge().Kill() // the old dashboard has to start the new binary
	s.Bridge()
	held.WantHeld().Approve().WantPhase(steer.Ran)
	claude.Stop("Released at last.")
	dashboard.WantText("Released at last")
}

func TestAReusedPidIsNotTheSession(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	crashed := s.Claude("crashed").Prompt("go")
	entry := func(pid int) string { return filepath.Join(s.Home, ".claude", "sessions", fmt.Sprint(pid, ".json")) }
	crashed.Kill()

	// A pid cannot be asked for, so the dead session's entry is made to name a newer process instead.
	var heir *scene.Process
	s.Eventually(func() error {
		heir = s.Start("sleep", "600")
		return scene.Unless(heir.Started() != crashed.Started(), "both started in the same tick")
	})
	s.WriteFile(entry(heir.PID), strings.Replace(s.ReadFile(entry(crashed.PID)), fmt.Sprint(`"pid":`, crashed.PID), fmt.Sprint(`"pid":`, heir.PID), 1))

	s.StartBridge()
	living := s.Claude("living")
	living.WantState(model.StateIdle)
	s.WantOnly(living.ID())
}
