package bridge

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/audience"
	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/model"
)

// Snapshot returns every row, with its pane looked up afresh.
func (s *Service) Snapshot(ctx context.Context) (snapshot model.Snapshot, err error) {
	s.spool.Drain()
	s.followers.refreshPanes(ctx)
	err = s.try(func(now time.Time) error {
		snapshot = model.Snapshot{
			Refused: s.status.refused, Sessions: s.rowsLocked(), Mutes: s.mutes.All(), Rules: s.rules.summaryLocked(now), Limits: s.work.published,
			Pages: s.audience.Pages(),
		}
		return nil
	})
	awaitWrite(s.journal.Written())
	return snapshot, err
}

// Record returns how a request ended. While a decision on it is being synced, it waits to see what comes of that.
func (s *Service) Record(id model.RequestID) (model.Record, error) {
	for {
		var committing *commit
		err := s.try(func(time.Time) error {
			_, open := s.board.SessionOf(id)
			if committing = s.holds.committing(id); open && committing == nil {
				return Refuse(bridgeclient.CodeConflict, "request %s is still open", id)
			}
			return nil
		})
		if err != nil {
			return model.Record{}, err
		}
		if committing == nil {
			return s.journal.Record(id)
		}
		<-committing.done
	}
}

// History yields the matching records, oldest first. An error is the last thing yielded.
func (s *Service) History(ctx context.Context, filter model.HistoryFilter) iter.Seq2[model.Record, error] {
	return s.journal.Records(ctx, filter)
}

// Watch is one client's subscription to changes.
type Watch struct {
	service *Service
	watcher *feed.Watcher
	member  audience.Member
}

// Watch subscribes to a snapshot and every change after it. The caller must close the watch.
func (s *Service) Watch(member audience.Member) (*Watch, error) {
	w := &Watch{service: s, member: member}
	return w, s.try(func(now time.Time) error {
		s.audience.Join(member)
		w.followAudienceLocked(now)
		w.watcher = s.feed.Subscribe(s.rowsLocked())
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
		s.publishStatusLocked()
	}
}
