package proxy

import (
	"errors"
	"io"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/internal/sys/proc"
)

const (
	// hostDrainTime is the time allowed for reading what a host wrote before it died.
	hostDrainTime = 100 * time.Millisecond
	// stallTimeout is how long a write may block once the host has died. A child of
	// the host can keep the pipe open and never read it.
	stallTimeout = time.Second
)

// onHostExit calls exited when the host's process has gone. Its children may keep
// the pipes open long after that.
func onHostExit(exited func()) (stop func()) {
	input, err := os.Stdin.Stat()
	for ancestor := range proc.Ancestry(os.Getppid()) {
		// An ancestor with the same input as ours is a wrapper script, not the host.
		// Where there is no /proc, the host is the parent.
		theirs, statErr := os.Stat("/proc/" + strconv.Itoa(ancestor.PID) + "/fd/0")
		if err != nil || statErr != nil || !os.SameFile(input, theirs) {
			return proc.OnExit(ancestor.Process, func() { time.AfterFunc(hostDrainTime, exited) })
		}
	}
	return func() {}
}

// awaitHangup reports, when it happens, that nobody reads file any more. It
// returns false if the system cannot tell, and then the next write does.
func awaitHangup(file *os.File) (hungUp bool) {
	control(file, func(fd int) {
		watched := []unix.PollFd{{Fd: int32(fd)}}
		for {
			if _, err := unix.Poll(watched, -1); !errors.Is(err, unix.EINTR) {
				hungUp = watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
				return
			}
		}
	})
	return hungUp
}

// hostWriter writes to the host. A blocked write to an inherited descriptor cannot
// be interrupted, so they happen on a goroutine that can be left behind.
type hostWriter struct {
	*io.PipeWriter
	pending *io.PipeReader
	// steps is odd while a write is under way.
	steps     atomic.Uint64
	drained   chan struct{}
	abandoned chan struct{}
}

// newHostWriter calls broken if dst stops taking output.
func newHostWriter(dst io.Writer, broken func()) *hostWriter {
	w := &hostWriter{drained: make(chan struct{}), abandoned: make(chan struct{})}
	w.pending, w.PipeWriter = io.Pipe()
	go func() {
		defer close(w.drained)
		defer w.pending.Close()
		buffer := make([]byte, chunkSize)
		for {
			n, err := w.pending.Read(buffer)
			if err != nil {
				return
			}
			w.steps.Add(1)
			_, err = dst.Write(buffer[:n])
			w.steps.Add(1)
			if err != nil {
				broken()
				return
			}
		}
	}()
	return w
}

// abandonOnStall discards all output from the time that a write gets stuck.
func (w *hostWriter) abandonOnStall() {
	for {
		before := w.steps.Load()
		select {
		case <-w.drained:
			return
		case <-time.After(stallTimeout):
		}
		if before%2 == 1 && w.steps.Load() == before {
			w.pending.Close()
			close(w.abandoned)
			return
		}
	}
}

// finish returns once the host has been given everything, or never will be.
func (w *hostWriter) finish() {
	w.Close()
	select {
	case <-w.drained:
	case <-w.abandoned:
	}
}
