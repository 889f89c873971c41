package alert

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// sighting is as much of a row as tells news from what is already known.
type sighting struct {
	state    model.State
	since    time.Time
	requests []model.RequestID
}

func sight(session model.Session) sighting {
	s := sighting{state: session.State, since: session.Since}
	for _, request := range session.Requests {
		s.requests = append(s.requests, request.ID)
	}
	return s
}

// call is a session's claim on the person, not yet raised. The zero value is none.
type call struct {
	at      time.Time
	session model.Session
	// requests are the open ones that the person has not been told of.
	requests []model.Request
}

// update returns the call as it stands after a change of its row, if it still does.
func (c call) update(before sighting, session model.Session, now time.Time) (call, bool) {
	next := call{at: c.at, session: session}
	pending := !c.at.IsZero()
	if !pending {
		next.at = now
	}
	switch session.State {
	case model.StateApproval, model.StateQuestion, model.StatePlan:
		for _, request := range session.Requests {
			untold := slices.ContainsFunc(c.requests, func(r model.Request) bool { return r.ID == request.ID })
			if untold || !slices.Contains(before.requests, request.ID) {
				next.requests = append(next.requests, request)
			}
		}
		return next, len(next.requests) > 0
	case model.StateWaiting:
		// A request that was handed back is the same wait, told of or not.
		return next, pending || !isAsking(before.state) && before.state != model.StateQuarantined
	case model.StateFailed, model.StateOrphan, model.StateDone:
		changed := before.state != session.State || !before.since.Equal(session.Since)
		return next, pending || changed && before.state != model.StateQuarantined
	default:
		return call{}, false
	}
}

func isAsking(state model.State) bool {
	return state == model.StateApproval || state == model.StateQuestion || state == model.StatePlan || state == model.StateWaiting
}

func (c call) kind() model.AlertKind {
	if c.session.State == model.StateDone {
		return model.AlertDone
	}
	return model.AlertBlocked
}
