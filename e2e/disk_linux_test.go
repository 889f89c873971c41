package e2e_test

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/model"
)

func TestADecisionThatCannotBeWrittenIsNotMade(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	dashboard := s.Dashboard(160, 30)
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
	wantBanner(dashboard, "Decisions cannot be made", "ulimit -f")
	wantDiagnosis(t, s, "journal", "fail", "cannot be written", "ulimit -f")
	meanwhile := s.Claude("docs").Prompt("write it").Asks("make docs")
	meanwhile.AllowInPane().WantSilentHook()

	limitFiles(unix.RLIM_INFINITY)
	dashboard.WantText("make build").WantNoText("Decisions cannot be made") // with no decision to prompt it
	wantDiagnosis(t, s, "journal", "ok")
	build.Approve().WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorScript)
	meanwhile.WantOutcome(model.AnsweredElsewhere, model.ActorAgent)
	if count := s.Dropped()[health.Journal]; count != 0 {
		t.Errorf("%d writes were given up", count)
	}
}

// A failed sync leaves its commit in the write-ahead log, where the next bridge would find it.
func TestADecisionWhoseSyncFailedIsNotFoundAfterAKill(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	s.Bridge().Kill()
	s.StartBridge(scene.Tool(t, "strace"), "-f", "--seccomp-bpf", "-o", os.DevNull, "-P", journalOf(s)+"-wal",
		"-e", "trace=fsync,fdatasync", "-e", "inject=fsync,fdatasync:error=EIO")

	s.MustFail("cannot be written", "agenttui", "approve", string(build.Request.ID))
	s.Bridge().Kill()
	s.StartBridge()
	if records := s.Log(); len(records) > 0 {
		t.Errorf("the log has %+v", records)
	}
	build.Deny().WantOutcome(model.Denied, model.ActorScript)
}
