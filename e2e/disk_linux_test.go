package e2e_test

import (
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestADecisionThatCannotBeWrittenIsNotMade(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")
	// A limit on file size fails every write as a full disk does, and needs no privilege.
	limitFiles := func(size uint64) {
		if err := unix.Prlimit(s.Endpoint().PID, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil); err != nil {
			t.Fatal(err)
		}
	}

	limitFiles(0)
	s.MustFail("journal", "agenttui", "approve", string(build.Request.ID))
	build.WantHeld()
	meanwhile := s.Claude("docs").Prompt("write it").Asks("make docs")
	meanwhile.AllowInPane().WantSilentHook()

	limitFiles(unix.RLIM_INFINITY)
	build.Approve().WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorScript)
	meanwhile.WantOutcome(model.AnsweredElsewhere, model.ActorAgent)
}
