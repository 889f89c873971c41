package faults

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/e2e/scene"
)

// A default run has time for the first three.
var disks = []disk{slowDisk, fullDisk, failingDisk, soundDisk}

// limitDisk sets a limit on file size, which fails every write as a full disk does, and needs no privilege.
func limitDisk(t *testing.T, process *scene.Process, full bool) {
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}
	if full {
		limit.Cur = 0
	}
	if !process.Alive() {
		return
	}
	if err := unix.Prlimit(process.PID, unix.RLIMIT_FSIZE, &limit, nil); err != nil && !errors.Is(err, unix.ESRCH) {
		t.Fatal(err)
	}
}
