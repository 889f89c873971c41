// Package flock lets processes take turns, by a lock that a killed one cannot leave behind.
package flock

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

// retryInterval stands in for a blocking call, which could not be cancelled.
const retryInterval = 10 * time.Millisecond

// Wait locks an open file or folder. If another has the lock, it calls waiting once, unless that is nil.
// It fails with ctx's cause, or with the system's error where there are no such locks.
func Wait(ctx context.Context, file *os.File, waiting func()) error {
	for {
		if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		if waiting != nil {
			waiting()
			waiting = nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(retryInterval):
		}
	}
}

// Release unlocks a file and closes it. Closing alone would leave the lock with a child that is being started.
func Release(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) // the close ends it in any case
	file.Close()
}
