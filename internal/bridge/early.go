package bridge

import (
	"time"

	"github.com/agenttui/agenttui/model"
)

// hookLead is how far an agent's registry can be ahead of the hook that brings the same request.
const hookLead = 500 * time.Millisecond

// earlyStatuses are the statuses that say a session waits, and that are put off until its hook has had time to ask.
// A rule may answer that, and the row must not then have called for attention. The service's lock guards them.
type earlyStatuses map[model.SessionKey]*earlyStatus

type earlyStatus struct {
	event model.Event
	from  model.Process
	timer *time.Timer
}

// observeStatusLocked applies what the registry says of a process's session, always in the order that it was said.
func (s *Service) observeStatusLocked(from model.Process, status model.Event, now time.Time) {
	key := status.Session
	if early := s.early[key]; early != nil && early.from == from && early.event.Status == status.Status {
		early.event = status
		return
	}
	s.applyEarlyStatusLocked(key, now)
	row, _ := s.board.Row(key)
	if rules, _ := s.rulesInForce(); status.Status != model.StatusWaiting || len(rules) == 0 || row.State != model.StateWorking || row.Hookless {
		s.board.Observe(status, now)
		return
	}
	s.early[key] = &earlyStatus{event: status, from: from, timer: time.AfterFunc(hookLead, func() {
		s.update(func(now time.Time) { s.applyEarlyStatusLocked(key, now) })
	})}
}

func (s *Service) applyEarlyStatusLocked(key model.SessionKey, now time.Time) {
	early := s.early[key]
	if early == nil {
		return
	}
	delete(s.early, key)
	early.timer.Stop()
	if owner, _ := s.board.Owner(key); owner.Process == early.from {
		s.board.Observe(early.event, now)
	}
}
