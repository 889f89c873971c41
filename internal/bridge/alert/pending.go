package alert

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// rowState is the part of a row that is compared to tell whether it needs a new alert.
type rowState struct {
	state    model.State
	since    time.Time
	requests []model.RequestID
}

func stateOf(session model.Session) rowState {
	s := rowState{state: session.State, since: session.Since}
	for _, request := range session.Requests {
		s.requests = append(s.requests, request.ID)
	}
	return s
}

// pendingAlert is an alert for one session that has not been raised yet. The zero value means none.
type pendingAlert struct {
	at      time.Time
	session model.Session
	// requests are the open ones that the person has not been told of.
	requests []model.Request
}

// update returns the alert after a change to its row, and whether one is still needed.
func (p pendingAlert) update(before rowState, session model.Session, now time.Time) (pendingAlert, bool) {
	next := pendingAlert{at: p.at, session: session}
	pending := !p.at.IsZero()
	if !pending {
		next.at = now
	}
	switch session.State {
	case model.StateApproval, model.StateQuestion, model.StatePlan:
		for _, request := range session.Requests {
			unannounced := slices.ContainsFunc(p.requests, func(r model.Request) bool { return r.ID == request.ID })
			if unannounced || !slices.Contains(before.requests, request.ID) {
				next.requests = append(next.requests, request)
			}
		}
		return next, len(next.requests) > 0
	case model.StateWaiting:
		// A request that was handed back gets no second alert.
		return next, pending || !isAsking(before.state) && before.state != model.StateQuarantined
	case model.StateFailed, model.StateOrphan, model.StateDone:
		changed := before.state != session.State || !before.since.Equal(session.Since)
		return next, pending || changed && before.state != model.StateQuarantined
	default:
		return pendingAlert{}, false
	}
}

func isAsking(state model.State) bool {
	return state == model.StateApproval || state == model.StateQuestion || state == model.StatePlan || state == model.StateWaiting
}

func (p pendingAlert) kind() model.AlertKind {
	if p.session.State == model.StateDone {
		return model.AlertDone
	}
	return model.AlertBlocked
}
