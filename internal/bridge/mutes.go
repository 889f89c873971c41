package bridge

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/model"
)

// Mute mutes a class of sessions, later ones included, and returns once that is on disk.
func (s *Service) Mute(class model.Mute) error { return s.changeMutes(s.mutes.Add, class) }

// Unmute undoes [Service.Mute].
func (s *Service) Unmute(class model.Mute) error { return s.changeMutes(s.mutes.Remove, class) }

func (s *Service) changeMutes(change func(model.Mute) error, class model.Mute) error {
	// Even a change that fails has read the file again, so the rows follow either way.
	defer s.update(func(time.Time) { s.followMutesLocked() })
	return change(class)
}

// followMutesLocked passes every row on again, since any may have been muted or unmuted.
func (s *Service) followMutesLocked() {
	rows := s.rowsLocked()
	for _, row := range rows {
		s.followers.alerts.Observe(row)
	}
	s.timeline.log.FollowMutes()
	s.publishStatusLocked()
	s.feed.Publish(feed.Change{Rows: rows})
}

// rowLocked returns a session's row as clients see it.
func (s *Service) rowLocked(key model.SessionKey) (model.Session, bool) {
	row, listed := s.board.Row(key)
	if listed {
		row = s.completeLocked(row)
	}
	return row, listed
}

// rowsLocked returns every row as clients see it, in display order.
func (s *Service) rowsLocked() []model.Session {
	rows := s.board.Rows()
	for i, row := range rows {
		rows[i] = s.completeLocked(row)
	}
	slices.SortFunc(rows, model.CompareSessions)
	return rows
}

// completeLocked adds to a row what the board does not know: its entry point, the figures of its work,
// how it can be steered, its name and its mute.
func (s *Service) completeLocked(row model.Session) model.Session {
	row.Entrypoint = s.followers.entrypoints[row.Key()]
	row.Cannot.Interrupt, row.Cannot.End = s.steering.cannotLocked(row)
	return s.names.complete(s.mutes.Mark(s.messages.completeLocked(s.work.tracker.Complete(row))))
}
