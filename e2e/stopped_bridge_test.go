package e2e_test

import (
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestGuardAndMCPLoseNothingWhileTheBridgeIsStopped(t *testing.T) {
	t.Parallel()
	s, bridge := bridged(t)
	editor := s.Guarded("billing").Prompt("make")
	s.WantAsked("make")
	headless := s.Headless("ledger")

	bridge.Signal(syscall.SIGSTOP)
	editor.Dialog("make").Answer(scene.EditorAllows)
	editor.WantResults(map[string]string{"make": "ran"})
	reply := headless.Ask(t.Context(), "make test")
	s.Throughout(8*time.Second, func() error { return scene.Unless(len(reply) == 0, "the tool gave up on the bridge") })
	bridge.Signal(syscall.SIGCONT)

	s.WantRow("billing done", func(row model.Session) bool { return row.Title == "billing" && row.State == model.StateDone })
	s.WantAsked("make test").Approve().WantDelivered()
	wantMCPReply(t, reply, scene.Reply{Text: `{"behavior":"allow","updatedInput":{"command":"make test"}}`})
}

func TestATurnThatEndsWhileTheBridgeIsStoppedLeavesNoOrphan(t *testing.T) {
	t.Parallel()
	s, bridge := bridged(t)
	editor := s.Guarded("billing").Prompt("make")
	s.WantAsked("make")
	watcher := s.Watch()

	bridge.Signal(syscall.SIGSTOP)
	editor.Dialog("make").Answer(scene.EditorAllows)
	editor.WantResults(map[string]string{"make": "ran"})
	editor.CloseInput()
	editor.WantEnd("exit status 0")
	bridge.Signal(syscall.SIGCONT)

	s.WantOnly()
	watcher.WantNever("an orphan", func(row model.Session) bool { return row.State == model.StateOrphan })
}
