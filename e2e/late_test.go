package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// whileStopped runs steps while the bridge can take nothing, so that every hook in them gives up.
func whileStopped(s *scene.Scene, steps func()) {
	bridge := s.Bridge()
	bridge.Signal(syscall.SIGSTOP)
	steps()
	bridge.Signal(syscall.SIGCONT)
}

func TestWhatHooksCouldNotHandOverIsAppliedWhenTheBridgeWakes(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	finishes, asks, answered, leaves := s.Claude("docs").Prompt("go"), s.Claude("billing").Prompt("go"), s.Claude("api").Prompt("go"), s.Claude("web").Prompt("go")
	s.WantSection(model.SectionWorking, "docs", "billing", "api", "web")
	dashboard, watcher := s.Dashboard(120, 30), s.Watch()

	var build *scene.Call
	whileStopped(s, func() {
		finishes.Stop("Written.")
		build = asks.Use(scene.Bash("make build")).WantSilentHook()
		answered.Use(scene.Bash("make test")).WantSilentHook().AllowInPane().WantPhase(steer.Ran)
		leaves.Stop("Bye.").Exit()
	})

	if row := finishes.WantState(model.StateDone); row.Message != "Written." {
		t.Errorf("the last message is %q", row.Message)
	}
	asks.WantRow("the command, waiting", func(row model.Session) bool {
		return row.State == model.StateWaiting && row.Summary == "Bash: make build" && len(row.Requests) == 0
	})
	answered.WantState(model.StateWorking)
	s.WantOnly(finishes.ID(), asks.ID(), answered.ID())
	dashboard.WantText("Needs attention (2)", "make build", "Written.")
	watcher.WantNever("answerable", func(row model.Session) bool { return len(row.Requests) > 0 })
	for _, record := range s.Log() {
		if record.Outcome.IsDecision() || record.Actor == model.ActorUser {
			t.Errorf("a late request ended as %+v", record)
		}
	}
	wantDiagnosis(t, s, "dropped", "warn", "late")
	if dropped := s.Dropped(); dropped["sender_gone"]+dropped["unknown_session"] > 0 {
		t.Errorf("events that were applied are counted as lost: %v", dropped)
	}

	build.AllowInPane().WantPhase(steer.Ran)
	asks.WantState(model.StateWorking)
}

func TestALateRequestThatThePaneHasAnsweredIsNotWaiting(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("go")
	claude.WantState(model.StateWorking)
	whileStopped(s, func() {
		slow := scene.Bash("make build")
		slow.Slow = true
		claude.Use(slow).WantSilentHook().AllowInPane().WantPhase(steer.Running)
	})
	s.WantRecord("the request", func(record model.Record) bool { return record.Summary == "Bash: make build" })
	claude.WantState(model.StateWorking)
}

func TestASpoolThatIsRemovedComesBack(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude, spool := s.Claude("billing").Prompt("go"), filepath.Join(s.State, "spool")
	must(t, os.RemoveAll(spool))
	s.Eventually(func() error {
		_, err := os.Stat(spool)
		return err
	})
	whileStopped(s, func() { claude.Stop("Shipped.") })
	claude.WantRow("its message", func(row model.Session) bool { return row.Message == "Shipped." })
}

func TestASessionThatBeganWhileTheBridgeWasStoppedIsRight(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	cleared := s.Claude("docs").Prompt("go").Stop("First.")
	cleared.WantState(model.StateDone)

	var fresh *scene.Claude
	whileStopped(s, func() {
		fresh = s.Claude("billing").Prompt("go").Stop("Shipped.")
		cleared.Clear().Prompt("again").Stop("Second.")
	})
	fresh.WantRow("its message", func(row model.Session) bool { return row.State == model.StateDone && row.Message == "Shipped." })
	cleared.WantRow("its message", func(row model.Session) bool { return row.State == model.StateDone && row.Message == "Second." })
	s.WantOnly(fresh.ID(), cleared.ID())
}

func TestALateEventChangesStatusAndNoMore(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	quarantined, target := s.Claude("billing").Prompt("go").Stop("Done."), s.Claude("docs").Prompt("go")
	quarantined.WantState(model.StateDone)
	target.WantState(model.StateWorking)
	s.Must("agenttui", "quarantine", string(quarantined.ID()))

	stranger := func(session model.SessionID) {
		s.Launch(scene.Spec{Argv: []string{"agenttui", "hook", "claude"}, Stdin: `{"session_id":"` + string(session) + `","hook_event_name":"Stop"}`}).Wait()
	}
	whileStopped(s, func() {
		quarantined.Prompt("carry on")
		stranger(target.ID())
		stranger("invented")
	})

	s.Eventually(func() error {
		dropped := s.Dropped()
		return scene.Unless(dropped["late_refused"] == 2, "the drops are %v", dropped)
	})
	quarantined.WantState(model.StateQuarantined)
	target.WantState(model.StateWorking)
	s.WantOnly(quarantined.ID(), target.ID())
}

func TestADeliveryToAStoppedBridgeIsStillRecorded(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("go").Asks("make build")
	build.SignalHook(syscall.SIGSTOP).Approve()
	s.Throughout(settle, func() error { return scene.Unless(!s.Log()[0].Delivered, "a stopped hook delivered") })
	whileStopped(s, func() { build.SignalHook(syscall.SIGCONT).WantPhase(steer.Ran) })
	build.WantDelivered()
}

func TestNothingIsKeptWhileNoBridgeRuns(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("go")
	s.Bridge().Kill()
	claude.Stop("Shipped.").Send("Stop", []byte("not JSON"))
	if kept, err := os.ReadDir(filepath.Join(s.State, "spool")); err != nil || len(kept) > 0 {
		t.Errorf("the spool has %v, %v", kept, err)
	}
}

func TestDoctorCountsWhatWasNotUnderstoodOrRefused(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	wantDiagnosis(t, s, "dropped", "ok")
	claude := s.Claude("billing")
	claude.Send("Stop", []byte("not JSON"))
	claude.Send("Stop", []byte(`{"session_id":"other","hook_event_name":"Stop"}`))

	wantDiagnosis(t, s, "dropped", "warn", "1 not_understood", "1 unknown_session")
	if shown := s.Must("agenttui", "doctor"); !strings.Contains(shown, "a hook of claude could not read its input") {
		t.Errorf("doctor does not show the latest of each:\n%s", shown)
	}
}
