package alert

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// rowState is what is remembered of a session, to tell whether a change to its row needs an alert.
type rowState struct {
	state    model.State
	since    time.Time
	requests []model.RequestID
	// told and toldSince are the last state, other than an asking one, that the person has heard of or seen.
	told      model.State
	toldSince time.Time
	// lead is the session that this one is a teammate of, or zero.
	lead model.SessionKey
	// finished is when its last turn ended, unless the user has typed to it since.
	finished time.Time
	// wasVetoed says that since the user last typed to it, it has gone on by itself right after a Stop.
	wasVetoed bool
}

func (s rowState) update(session model.Session) rowState {
	switch {
	case session.State == model.StateDone:
		s.finished = session.Since
	case session.State == model.StateWorking && session.Since.Sub(s.finished) < resumeWindow:
		s.wasVetoed = true
	}
	s.state, s.since, s.requests = session.State, session.Since, nil
	for _, request := range session.Requests {
		s.requests = append(s.requests, request.ID)
	}
	return s
}

func (s rowState) toldOf(session model.Session) rowState {
	if !isAsking(session.State) {
		s.told, s.toldSince = session.State, session.Since
	}
	return s
}

// pendingAlert is an alert for one session that has not been raised yet. The zero value means none.
type pendingAlert struct {
	at      time.Time
	session model.Session
	// requests are the open ones that the person has not been told of.
	requests []model.Request
	// putOffUntil is zero until the alert has been due once. wasInFront says that it was put off because the person was at its pane.
	putOffUntil time.Time
	wasInFront  bool
	// since is when the session began to wait.
	since      time.Time
	isReminder bool
}

// update returns the alert after a change to its row, and whether one is still needed.
func (p pendingAlert) update(before rowState, session model.Session, now time.Time) (pendingAlert, bool) {
	next := p
	next.session, next.requests = session, nil
	pending := !p.at.IsZero()
	if !pending || !p.putOffUntil.IsZero() && (before.state != session.State || len(session.Requests) > len(before.requests)) {
		next = pendingAlert{at: now, session: session}
	}
	next.since = session.Since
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
	case model.StateBlocked, model.StateFailed, model.StateOrphan, model.StateDone:
		// A row can go back to a state that it has been in, as after a request that began no turn.
		if before.told == session.State && before.toldSince.Equal(session.Since) {
			return pendingAlert{}, false
		}
		// A teammate's result goes to its lead, whose own end tells the person.
		if session.MutedBy != nil || session.State == model.StateDone && before.lead.ID != "" {
			return pendingAlert{}, false
		}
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
