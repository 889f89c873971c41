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
	queries queries
	then    func()
}

// await runs ask, and then runs then once the answers that ask wanted are in
// and every session is placed by them. Both run on the tracker's goroutine, so
// what they write may be read only if await succeeds.
func (t *Tracker) await(ctx context.Context, ask func() queries, then func()) error {
	done := make(chan struct{})
	t.schedule(func() {
		t.waiters = append(t.waiters, waiter{queries: ask(), then: func() {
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
	defer t.visits.unwatch(nil)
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
	updates, tasks := t.take()
	for _, u := range updates {
		t.apply(u)
	}
	for _, task := range tasks {
		task()
	}
	// The time is read once. Otherwise a query could expire during the step, and
	// release a waiter before the sessions that wait for the same query are placed.
	now := time.Now()
	t.placeStale(now)
	t.visits.notice(t.sessions, now)
	t.save()
	t.waiters = slices.DeleteFunc(t.waiters, func(w waiter) bool {
		ready := w.queries.ready(now)
		if ready {
			w.then()
		}
		return ready
	})
}

// nextAlarm returns when a poll or a time-out is next due, or zero if none is.
func (t *Tracker) nextAlarm() time.Time {
	next := t.visits.nextPoll
	consider := func(pending queries) {
		if at := pending.expiry(); !at.IsZero() && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	for s := range t.stale {
		consider(s.queries)
	}
	for _, w := range t.waiters {
		consider(w.queries)
	}
	return next
}

func (t *Tracker) save() {
	t.inheritable.Store(len(t.bindings.list) > 0)
	if t.bindings.unsaved && t.ctx.Err() == nil {
		t.options.Save(t.bindings.encode())
	}
}

// watch watches these processes for their exit, and stops watching any other.
func (t *Tracker) watch(owners map[model.Process]struct{}) {
	for owner, stop := range t.watches {
		if _, ok := owners[owner]; !ok {
			stop()
			delete(t.watches, owner)
		}
	}
	for owner := range owners {
		if t.watches[owner] == nil {
			t.watches[owner] = proc.OnExit(owner, func() { t.schedule(func() { t.ownerExited(owner) }) })
		}
	}
}

func (t *Tracker) ownerExited(owner model.Process) {
	t.bindings.drop(func(b binding) bool { return b.Owner == owner })
	for _, s := range t.sessions {
		if s.place.Owner != owner {
			continue
		}
		if server := t.servers.bySocket[s.place.Socket]; server != nil {
			server.dropClosed()
			t.servers.ask(server) // the panes beside it have new numbers
		}
		t.stale[s] = struct{}{}
	}
}
