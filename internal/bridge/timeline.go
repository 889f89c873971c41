package bridge

import (
	"context"
	"path/filepath"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/timeline"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Timeline keeps what has happened lately, for someone who was away.
type Timeline struct {
	service *Service
	log     *timeline.Log

	// The service's lock guards expiry.
	expiry *alarm
}

// newTimeline reads the file under the service's lock, which nobody can be waiting for yet.
func newTimeline(s *Service, folder home.Home) *Timeline {
	t := &Timeline{service: s}
	t.expiry = newAlarm(s.update, t.newsLocked)
	t.log = timeline.Open(timeline.Options{
		Path:     filepath.Join(folder.Dir, "timeline.jsonl"),
		Now:      s.clock,
		History:  s.journal.Records,
		IsMuted:  func(row model.Session) bool { return s.mutes.Mark(row).MutedBy != nil },
		Facts:    s.board.Facts,
		Restored: func() { s.update(t.newsLocked) },
		Dropped:  func(what string) { s.drops.Count(health.Journal, what) },
	})
	return t
}

// List returns the timeline. The entries after since are new, or with zero those after the last look.
func (t *Timeline) List(ctx context.Context, since model.TimelineCursor) (model.Timeline, error) {
	t.service.spool.Drain()
	return t.log.List(ctx, since)
}

// Look marks the entries up to a cursor as seen, and returns once that is on disk.
func (t *Timeline) Look(through model.TimelineCursor) error {
	err := t.service.try(func(time.Time) error {
		defer t.service.Status.publishLocked()
		return t.log.Look(through)
	})
	if err != nil {
		return err
	}
	return t.log.Save()
}

func (t *Timeline) changedLocked(change feed.Change, now time.Time) {
	if t.log.Observe(change, now) {
		t.newsLocked(now)
	}
}

// noteFiguresLocked takes the figures of a session that has no row any more.
func (t *Timeline) noteFiguresLocked(gone model.Session, now time.Time) {
	if t.log.NoteFigures(gone, now) {
		t.newsLocked(now)
	}
}

// expireLocked drops the entries that are past the retention, and sets the alarm for the next.
func (t *Timeline) expireLocked(now time.Time) {
	t.expiry.set(t.log.Expire(t.service.journal.Retention(), now), now)
}

// newsLocked follows a change to the entries.
func (t *Timeline) newsLocked(now time.Time) {
	t.expireLocked(now)
	t.service.Status.publishLocked()
}

// findPast returns a session that has no row any more, or else notFound.
func (t *Timeline) findPast(prefix model.SessionKey, notFound error) (subject, error) {
	past, found, err := t.log.Find(prefix)
	if err == nil && !found {
		err = notFound
	}
	return subject{key: past.Key, cwd: past.Cwd, transcript: past.Transcript}, err
}

func (t *Timeline) close() {
	t.expiry.stop()
	if err := t.log.Close(); err != nil {
		t.service.log.Error("the timeline was not saved", "error", err)
	}
}
