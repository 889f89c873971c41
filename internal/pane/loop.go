package pane

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

var errClosed = errors.New("the bridge is stopping")

// waiter is a caller that waits for tmux's answers to be taken into account.
type waiter struct {
	tickets tickets
	then    func()
}

func (t *Tracker) nudge() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// post has the tracker's goroutine run a task.
func (t *Tracker) post(task func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tasks = append(t.tasks, task)
	t.nudge()
}

// await runs ask, and then runs then once the answers that ask wanted are in
// and every session is placed by them. Both run on the tracker's goroutine, so
// what they write may be read only if await succeeds.
func (t *Tracker) await(ctx context.Context, ask func() tickets, then func()) error {
	done := make(chan struct{})
	t.post(func() {
		t.waiters = append(t.waiters, waiter{tickets: ask(), then: func() {
			then()
			close(done)
		}})
	})
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-t.ctx.Done():
		return errClosed
	}
}

func (t *Tracker) loop() {
	defer t.watch(nil)
	for {
		var alarm <-chan time.Time
		if next := t.nextAlarm(); !next.IsZero() {
			alarm = time.After(time.Until(next))
		}
		select {
		case <-t.wake:
		case <-alarm:
		case <-t.ctx.Done():
		}
		if t.ctx.Err() != nil {
			return
		}
		t.step()
	}
}

func (t *Tracker) step() {
	t.readInbox()
	// Taken first, so that a ticket which runs out during the step cannot
	// release a waiter ahead of the sessions that hold the same ticket.
	now := time.Now()
	t.placeStale(now)
	t.noticeVisits(now)
	t.save()
	t.waiters = slices.DeleteFunc(t.waiters, func(w waiter) bool {
		ready := w.tickets.ready(now)
		if ready {
			w.then()
		}
		return ready
	})
}

func (t *Tracker) readInbox() {
	t.mu.Lock()
	tasks := t.tasks
	t.tasks = nil
	updates := make([]update, 0, len(t.changed))
	for key := range t.changed {
		r := t.reports[key]
		u := update{key: key, source: r}
		if r != nil {
			u.report = *r
			r.prompted = time.Time{}
		}
		updates = append(updates, u)
	}
	clear(t.changed)
	t.mu.Unlock()

	for _, u := range updates {
		t.apply(u)
	}
	for _, task := range tasks {
		task()
	}
}

// nextAlarm returns when there is next work to do unasked, or zero for never.
func (t *Tracker) nextAlarm() time.Time {
	next := t.nextPoll
	consider := func(held tickets) {
		if at := held.expiry(); !at.IsZero() && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	for s := range t.stale {
		consider(s.tickets)
	}
	for _, w := range t.waiters {
		consider(w.tickets)
	}
	return next
}

func (t *Tracker) save() {
	t.inheritable.Store(len(t.bindings.list) > 0)
	if t.bindings.unsaved && t.ctx.Err() == nil {
		t.options.Save(t.bindings.encode())
	}
}

// watch arranges to hear of the exit of these processes, and of no others.
func (t *Tracker) watch(holders map[model.Process]struct{}) {
	for holder, stop := range t.watches {
		if _, ok := holders[holder]; !ok {
			stop()
			delete(t.watches, holder)
		}
	}
	for holder := range holders {
		if t.watches[holder] == nil {
			t.watches[holder] = proc.OnExit(holder, func() { t.post(func() { t.holderExited(holder) }) })
		}
	}
}

func (t *Tracker) holderExited(holder model.Process) {
	t.bindings.drop(func(b binding) bool { return b.Holder == holder })
	for _, s := range t.sessions {
		if s.place.Holder != holder {
			continue
		}
		if server := t.servers[s.place.Socket]; server != nil {
			server.dropClosed()
			t.ask(server) // the panes beside it have new numbers
		}
		t.stale[s] = struct{}{}
	}
}
