package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/audience"
	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/model"
)

// Watch is one client's subscription to changes.
type Watch struct {
	service *Service
	watcher *feed.Watcher
	member  audience.Member
}

// Watch subscribes to a snapshot and every change after it. The caller must close the watch.
func (r *Rows) Watch(member audience.Member) (*Watch, error) {
	s := r.service
	w := &Watch{service: s, member: member}
	return w, s.try(func(now time.Time) error {
		s.audience.Join(member)
		w.followAudienceLocked(now)
		w.watcher = s.feed.Subscribe(r.allLocked())
		return nil
	})
}

// Next waits for an update. After ctx's error it can be called again.
func (w *Watch) Next(ctx context.Context) (model.Update, error) {
	update, err := w.watcher.Next(ctx)
	if errors.Is(err, feed.ErrBehind) {
		w.service.drops.Count(health.SlowWatcher, err.Error())
	}
	if update.Missed > 0 {
		w.service.drops.Add(health.SlowWatcher, update.Missed, fmt.Sprintf("a watcher read too slowly, and missed %d records", update.Missed))
	}
	if len(update.Records) > 0 || slices.ContainsFunc(update.Sessions, func(row model.Session) bool { return len(row.Requests) > 0 }) {
		awaitWrite(w.service.journal.Written())
	}
	update.Now = w.service.clock()
	return update, err
}

// Close ends the subscription.
func (w *Watch) Close() {
	w.watcher.Close()
	w.service.update(func(now time.Time) {
		w.service.audience.Leave(w.member)
		w.followAudienceLocked(now)
	})
}

func (w *Watch) followAudienceLocked(now time.Time) {
	s := w.service
	if w.member.CanAnswer {
		s.board.SetWatched(s.audience.CanAnswer(), now)
	}
	if w.member.Page != "" {
		s.Status.publishLocked()
	}
}
