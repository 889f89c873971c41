package proc

import (
	"os"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	exitPollInterval = time.Second
	// spareFiles must be left after a notice of exit has taken one. Polling takes none.
	spareFiles = 64
)

// OnExit calls exited, on a goroutine of its own, once the process has gone,
// which may be at once. After stop, exited is not called unless it already is.
func OnExit(process model.Process, exited func()) (stop func()) {
	stopped := make(chan struct{})
	var notice *os.File
	if CanOpen(spareFiles) {
		notice, _ = exitNotice(process.PID) // without one, it polls
	}
	go func() {
		if notice != nil {
			awaitNotice(notice, process)
			notice.Close()
		}
		// After a notice, this checks only once.
		for Alive(process) {
			select {
			case <-stopped:
				return
			case <-time.After(exitPollInterval):
			}
		}
		select {
		case <-stopped:
		default:
			exited()
		}
	}()
	return func() {
		close(stopped)
		if notice != nil {
			notice.Close()
		}
	}
}

// awaitNotice parks in the runtime's poller until the process is gone or the notice is closed.
func awaitNotice(notice *os.File, process model.Process) {
	if raw, err := notice.SyscallConn(); err == nil {
		_ = raw.Read(func(uintptr) bool { return !Alive(process) }) // on any error the caller polls
	}
}
