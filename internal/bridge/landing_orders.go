package bridge

import (
	"context"
	"sync"
	"time"
)

// hangUpDelay is how long the news of a hang-up may lag behind the same client's next call.
const hangUpDelay = 500 * time.Millisecond

// runningOrders are the worktrees on which an order is being carried out. The zero value has none.
type runningOrders struct {
	mu     sync.Mutex
	byRoot map[string]runningOrder
}

type runningOrder struct{ cancelled, ended <-chan struct{} }

// add notes an order that ctx cancels, unless the worktree has one.
func (r *runningOrders) add(ctx context.Context, root string) (remove func(), added bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, taken := r.byRoot[root]; taken {
		return nil, false
	}
	if r.byRoot == nil {
		r.byRoot = map[string]runningOrder{}
	}
	ended := make(chan struct{})
	r.byRoot[root] = runningOrder{cancelled: ctx.Done(), ended: ended}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.byRoot, root)
		close(ended)
	}, true
}

// runsOn reports whether a worktree has an order. It waits for one that was
// cancelled to end, so that whoever cancelled it is told where git stopped.
func (r *runningOrders) runsOn(ctx context.Context, root string) bool {
	r.mu.Lock()
	order, runs := r.byRoot[root]
	r.mu.Unlock()
	if !runs {
		return false
	}
	select {
	case <-order.cancelled:
	case <-order.ended:
	case <-time.After(hangUpDelay):
		return true
	}
	select {
	case <-order.ended:
		return false
	case <-ctx.Done():
		return true
	}
}
