package bridge

import (
	"context"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/model"
)

// Rows gives the board's rows as clients see them, and takes what operators do to them.
type Rows struct{ service *Service }

// Snapshot returns every row, with its pane looked up afresh.
func (r *Rows) Snapshot(ctx context.Context) (snapshot model.Snapshot, err error) {
	s := r.service
	s.spool.Drain()
	s.followers.refreshPanes(ctx)
	err = s.try(func(now time.Time) error {
		snapshot = model.Snapshot{
			Refused: s.Status.refused, Sessions: r.allLocked(), Mutes: s.mutes.All(), Rules: s.Rules.summaryLocked(now), Limits: s.Work.published,
			Pages: s.audience.Pages(),
		}
		return nil
	})
	awaitWrite(s.journal.Written())
	return snapshot, err
}

// Locate returns a row, with its pane looked up afresh.
func (r *Rows) Locate(ctx context.Context, key model.SessionKey) (model.Session, error) {
	r.service.followers.refreshPanes(ctx)
	return r.find(key)
}

func (r *Rows) find(key model.SessionKey) (row model.Session, err error) {
	s := r.service
	s.spool.Drain()
	err = s.try(func(time.Time) error {
		key, err := s.board.FindSession(key)
		row, _ = r.oneLocked(key)
		return err
	})
	return row, err
}

// oneLocked returns a session's row as clients see it.
func (r *Rows) oneLocked(key model.SessionKey) (model.Session, bool) {
	row, listed := r.service.board.Row(key)
	if listed {
		row = r.completeLocked(row)
	}
	return row, listed
}

// allLocked returns every row as clients see it, in display order.
func (r *Rows) allLocked() []model.Session {
	rows := r.service.board.Rows()
	for i, row := range rows {
		rows[i] = r.completeLocked(row)
	}
	slices.SortFunc(rows, model.CompareSessions)
	return rows
}

// completeLocked adds to a row what the board does not know: its entry point, the figures of its work,
// how it can be steered, its name and its mute.
func (r *Rows) completeLocked(row model.Session) model.Session {
	s := r.service
	row.Entrypoint = s.followers.entrypoints[row.Key()]
	row.Cannot.Interrupt, row.Cannot.End = s.Steering.cannotLocked(row)
	return s.Names.complete(s.mutes.Mark(s.Messages.completeLocked(s.Work.tracker.Complete(row))))
}

// publishLocked passes on a row that has changed in a way that the board does not know of.
func (r *Rows) publishLocked(key model.SessionKey) {
	s := r.service
	if row, listed := r.oneLocked(key); listed {
		s.followers.alerts.Observe(row)
		s.feed.Publish(feed.Change{Rows: []model.Session{row}})
	}
}
