package alert

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// backlog keeps alerts that have been raised, for as long as what they are about waits. It has one for each session.
type backlog map[model.SessionKey]raisedAlert

type raisedAlert struct {
	pendingAlert
	// told is when the person last heard of it.
	told time.Time
}

// add merges an alert with the one that its session may have here already.
func (b backlog) add(p pendingAlert, now time.Time) {
	key := p.session.Key()
	if earlier, found := b[key]; found {
		p.requests = stillOpen(p.session, slices.Concat(earlier.requests, p.requests))
		p.isReminder = p.isReminder && earlier.isReminder
	}
	b[key] = raisedAlert{pendingAlert: p, told: now}
}

// noteTold says that the person has just heard of a session's alert, if it has one here.
func (b backlog) noteTold(key model.SessionKey, now time.Time) {
	if raised, found := b[key]; found {
		raised.told = now
		b[key] = raised
	}
}

// follow takes a changed row, and reports whether its session still has an alert here.
func (b backlog) follow(session model.Session) (waits bool) {
	key := session.Key()
	raised, found := b[key]
	if !found {
		return false
	}
	before := raised.session
	raised.session = session
	switch session.State {
	case model.StateApproval, model.StateQuestion, model.StatePlan:
		raised.requests, raised.since = stillOpen(session, raised.requests), session.Since
		waits = len(raised.requests) > 0
	case model.StateWaiting:
		// A request that was handed back goes on waiting, in the pane.
		raised.requests, waits = nil, isAsking(before.State)
	default:
		waits = session.State == before.State && session.Since.Equal(before.Since) && session.MutedBy == nil
	}
	if waits {
		b[key] = raised
	} else {
		delete(b, key)
	}
	return waits
}

// stillOpen returns those of a row's requests that are among the given ones.
func stillOpen(session model.Session, among []model.Request) []model.Request {
	return slices.DeleteFunc(slices.Clone(session.Requests), func(open model.Request) bool {
		return !slices.ContainsFunc(among, func(r model.Request) bool { return r.ID == open.ID })
	})
}
