package faults

import (
	"errors"
	"fmt"
	"os"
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

// withFailingSyncs returns the start of a command line under which each thread's
// syncs fail with an I/O error: the one numbered first, and then one in every so many.
func withFailingSyncs(t *testing.T, first, every int) []string {
	const syncs = "fsync,fdatasync"
	return []string{
		scene.Tool(t, "strace"), "-f", "--seccomp-bpf", "-o", os.DevNull,
		"-e", "trace=" + syncs, "-e", fmt.Sprintf("inject=%s:error=EIO:when=%d+%d", syncs, first, every),
	}
}
