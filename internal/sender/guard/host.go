package guard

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
	// lastWords is how long what a dead host wrote gets to be read.
	lastWords = 100 * time.Millisecond
	// stallTimeout is how long output waits for whoever inherited a dead host's pipe.
	stallTimeout = time.Second
)

// onHostExit calls exited when the host's process has gone. Its children may
// hold the pipes open long after that.
func onHostExit(exited func()) (stop func()) {
	input, err := os.Stdin.Stat()
	for ancestor := range proc.Ancestry(os.Getppid()) {
		// One that shares our input only handed it on, as a wrapper script does.
		// Where there is no /proc, the host is the parent.
		theirs, statErr := os.Stat("/proc/" + strconv.Itoa(ancestor.PID) + "/fd/0")
		if err != nil || statErr != nil || !os.SameFile(input, theirs) {
			return proc.OnExit(ancestor.Process, func() { time.AfterFunc(lastWords, exited) })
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

// outlet writes to the host. A blocked write to an inherited descriptor cannot
// be interrupted, so they happen on a goroutine that can be left behind.
type outlet struct {
	*io.PipeWriter
	pending *io.PipeReader
	// steps is odd while a write is under way.
	steps     atomic.Uint64
	drained   chan struct{}
	abandoned chan struct{}
}

// newOutlet calls broken if dst stops taking output.
func newOutlet(dst io.Writer, broken func()) *outlet {
	o := &outlet{drained: make(chan struct{}), abandoned: make(chan struct{})}
	o.pending, o.PipeWriter = io.Pipe()
	go func() {
		defer close(o.drained)
		defer o.pending.Close()
		buffer := make([]byte, chunkSize)
		for {
			n, err := o.pending.Read(buffer)
			if err != nil {
				return
			}
			o.steps.Add(1)
			_, err = dst.Write(buffer[:n])
			o.steps.Add(1)
			if err != nil {
				broken()
				return
			}
		}
	}()
	return o
}

// abandonOnStall discards all output from the time that a write gets stuck.
func (o *outlet) abandonOnStall() {
	for {
		before := o.steps.Load()
		select {
		case <-o.drained:
			return
		case <-time.After(stallTimeout):
		}
		if before%2 == 1 && o.steps.Load() == before {
			o.pending.Close()
			close(o.abandoned)
			return
		}
	}
}

// finish returns once the host has been given everything, or never will be.
func (o *outlet) finish() {
	o.Close()
	select {
	case <-o.drained:
	case <-o.abandoned:
	}
}
