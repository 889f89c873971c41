package work

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/model"
)

// maxCounts is how many working trees are counted at once.
const maxCounts = 2

// counter runs git for those who ask. All who ask about one working tree while it
// is being counted share the next count, since the present one may have missed their changes.
type counter struct {
	stat   func(folder string) (model.Diff, error)
	stop   context.CancelFunc
	places chan struct{}
	jobs   sync.WaitGroup
	// begun gives each count its order.
	begun atomic.Int64

	mu     sync.Mutex
	closed bool
	// waiting has an entry for each tree that has a goroutine, with those who wait for its next count.
	waiting map[string][]func(count)
}

func newCounter(stat func(context.Context, string) (model.Diff, error)) *counter {
	running, stop := context.WithCancel(context.Background())
	return &counter{
		stop: stop, places: make(chan struct{}, maxCounts), waiting: map[string][]func(count){},
		stat: func(folder string) (model.Diff, error) { return stat(running, folder) },
	}
}

// count never waits. It reports whether done will be called, on another goroutine.
func (c *counter) count(folder string, done func(count)) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.jobs.Go(func() { c.join(workspace.Root(folder), done) })
	}
	return !c.closed
}

func (c *counter) join(tree string, done func(count)) {
	c.mu.Lock()
	others, isServed := c.waiting[tree]
	c.waiting[tree] = append(others, done)
	c.mu.Unlock()
	for more := !isServed; more; {
		c.places <- struct{}{}
		waiters := c.take(tree)
		if more = len(waiters) > 0; more {
			got := count{order: c.begun.Add(1)}
			got.diff, got.err = c.stat(tree)
			for _, done := range waiters {
				done(got)
			}
		}
		<-c.places
	}
}

// take returns those who wait for a tree. If there are none, the tree's goroutine must end.
func (c *counter) take(tree string) []func(count) {
	c.mu.Lock()
	defer c.mu.Unlock()
	waiters := c.waiting[tree]
	if c.waiting[tree] = nil; len(waiters) == 0 {
		delete(c.waiting, tree)
	}
	return waiters
}

func (c *counter) close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.stop()
	c.jobs.Wait()
}
