package feed

import (
	"context"
	"errors"
	"time"

	"github.com/agenttui/agenttui/model"
)

// ErrBehind ends a watch that has missed more rows than a snapshot has.
var ErrBehind = errors.New("a watcher fell too far behind, and has to start again")

// Watcher is one reader of the feed. Only one goroutine may use it.
type Watcher struct {
	feed  *Feed
	woken chan struct{}
	// The feed's lock guards these.
	snapshot *model.Update
	unsent   unsent
}

// Next waits for an update, and leaves its Now for the caller to set. After
// ctx's error it can be called again, and nothing is lost.
func (w *Watcher) Next(ctx context.Context) (model.Update, error) {
	for {
		update, due, err := w.take(time.Now())
		if err != nil {
			return model.Update{}, err
		}
		if update != nil {
			return *update, nil
		}
		var isDue <-chan time.Time
		if !due.IsZero() {
			isDue = time.After(time.Until(due))
		}
		select {
		case <-w.woken:
		case <-isDue:
		case <-ctx.Done():
			return model.Update{}, ctx.Err()
		}
	}
}

// take returns the next update, or else when one will be due. That is zero if nothing is unsent.
func (w *Watcher) take(now time.Time) (update *model.Update, due time.Time, err error) {
	w.feed.mu.Lock()
	defer w.feed.mu.Unlock()
	switch {
	case w.unsent.overflowed:
		return nil, time.Time{}, ErrBehind
	case w.snapshot != nil:
		update, w.snapshot = w.snapshot, nil
	default:
		if update, due = w.unsent.take(now); update == nil {
			return nil, due, nil
		}
	}
	status := w.feed.status
	update.Refused, update.Problems, update.Mutes, update.Rules = status.Refused, status.Problems, status.Mutes, status.Rules
	update.Limits, update.Timeline, update.Pages = status.Limits, status.Timeline, status.Pages
	return update, time.Time{}, nil
}

func (w *Watcher) wake() {
	// A routine change need not wake a watcher that is already waiting out the interval.
	if w.unsent.waitsForInterval && !w.unsent.urgent {
		return
	}
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

// Close takes the watcher off the feed.
func (w *Watcher) Close() {
	w.feed.mu.Lock()
	defer w.feed.mu.Unlock()
	delete(w.feed.watchers, w)
}
