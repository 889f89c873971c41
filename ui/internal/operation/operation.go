// Package operation runs long work, such as git or a set-up command, while the
// dashboard goes on taking keys. Each shows its progress and can be cancelled.
package operation

import (
	"context"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/loop"
)

// stepInterval keeps work that prints a flood of lines from redrawing the screen for each.
const stepInterval = 50 * time.Millisecond

// Work is what an operation does, on another goroutine, where it must not touch the dashboard's
// state. It should return soon after ctx ends. Any goroutine may call progress, which never waits.
type Work func(ctx context.Context, progress func(step string)) error

// Operation is one piece of long work. Only the loop's goroutine may use it.
type Operation struct {
	// Title and Step, the latest that it reported, are foreign text.
	Title, Step string
	Started     time.Time
	// Cancelled says that it has been told to stop.
	Cancelled bool

	cancel context.CancelFunc
}

// Cancel tells the work to stop. The operation stays on its list until it has.
func (o *Operation) Cancel() {
	o.Cancelled = true
	o.cancel()
}

// List is the operations that run.
type List struct {
	loop    *loop.Loop
	running []*Operation
	failed  int
	// working is held for reading while work runs. A wait group would not do, since
	// the loop can end between the start of an operation and that of its command.
	working sync.RWMutex
}

// NewList returns an empty list, whose operations are cancelled when the loop ends.
func NewList(l *loop.Loop) *List { return &List{loop: l} }

// Running returns the operations that have not ended, oldest first.
func (l *List) Running() []*Operation { return l.running }

// Failed counts the operations that have ended in an error, other than those that were cancelled.
func (l *List) Failed() int { return l.failed }

// Wait returns once no work runs. It is called after the loop has ended, so that the
// program does not exit before cancelled work has stopped its processes.
func (l *List) Wait() {
	l.working.Lock()
	defer l.working.Unlock()
}

// Start returns an operation, and the command that runs it. When the work has returned, done runs on the loop.
func (l *List) Start(title string, work Work, done func(error) tea.Cmd) (*Operation, tea.Cmd) {
	ctx, cancel := context.WithCancel(l.loop.Context())
	o := &Operation{Title: title, Started: l.loop.Now(), cancel: cancel}
	l.running = append(l.running, o)
	steps := make(chan string, 1)
	run := func() (msg tea.Msg) {
		defer loop.PassPanic(func(again tea.Msg) { msg = again })
		defer cancel()
		l.working.RLock()
		defer l.working.RUnlock()
		err := ctx.Err()
		if err == nil {
			err = work(ctx, func(step string) { replace(steps, step) })
		}
		return loop.Result(func() tea.Cmd {
			if err != nil && !o.Cancelled {
				l.failed++
			}
			l.running = slices.DeleteFunc(l.running, func(other *Operation) bool { return other == o })
			return done(err)
		})
	}
	return o, tea.Batch(run, o.follow(ctx, steps, 0))
}

// follow shows the next step, after a pause, and goes on until ctx ends.
func (o *Operation) follow(ctx context.Context, steps <-chan string, pause time.Duration) tea.Cmd {
	return func() tea.Msg {
		time.Sleep(pause)
		select {
		case <-ctx.Done():
			return nil
		case step := <-steps:
			return loop.Result(func() tea.Cmd {
				o.Step = step
				return o.follow(ctx, steps, stepInterval)
			})
		}
	}
}

// replace puts a step in the place of any that has not been shown.
func replace(steps chan string, step string) {
	for {
		select {
		case steps <- step:
			return
		default:
		}
		select {
		case <-steps:
		default:
		}
	}
}
