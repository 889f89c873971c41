package proc

import (
	"context"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	exitPollInterval = time.Second
	// spareFiles must be left after a notice of exit has taken one. Polling takes none.
	spareFiles = 64
)

// An exitNotice waits until the kernel says that a process has exited, or until
// ctx ends. It may return early, and must be called once, to release its file.
type exitNotice func(ctx context.Context)

// OnExit calls exited, on a goroutine of its own, once the process has gone,
// which may be at once. After stop, exited is not called unless it already is.
func OnExit(process model.Process, exited func()) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	var await exitNotice
	if CanOpen(spareFiles) {
		await, _ = newExitNotice(process) // without one, it polls
	}
	go func() {
		if await != nil {
			await(ctx)
		}
		// After a notice, this checks only once.
		for ctx.Err() == nil && Alive(process) {
			select {
			case <-ctx.Done():
			case <-time.After(exitPollInterval):
			}
		}
		if ctx.Err() == nil {
			exited()
		}
	}()
	return stop
}
