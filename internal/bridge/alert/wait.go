package alert

import (
	"context"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	// resumeWindow is how long a finished turn may yet go on: because another hook
	// vetoes the Stop, or because a teammate's result wakes its lead.
	resumeWindow = 3500 * time.Millisecond
	// lookInterval is how often an alert that waits for the person or for a team is looked at again.
	lookInterval = 3 * time.Second
)

// verdict is what to do with an alert that is due. The zero value raises it.
type verdict struct {
	drop bool
	// until, unless zero, is when to look at it again.
	until time.Time
	// inFront says that it waits because the person is at its pane.
	inFront bool
}

// judge may read the agent's registry and ask tmux, so it is called with no lock held.
func (a *Alerter) judge(ctx context.Context, p pendingAlert, now time.Time) verdict {
	if p.session.State == model.StateDone {
		if until := a.awaitTeam(p, now); until.After(now) {
			return verdict{until: until, inFront: p.wasInFront}
		}
		if now.Sub(p.at) < resumeWindow && a.mayBeVetoed(p.session.Key()) {
			return verdict{until: now}
		}
	}
	until, lastKey := a.presence(ctx, p.session)
	switch asks, isThere := isAsking(p.session.State), until.After(now); {
	case !asks && (isThere || p.wasInFront) && lastKey.After(p.at):
		return verdict{drop: true} // they have seen it, and it needs no answer
	case !isThere:
		return verdict{}
	case asks && until.Sub(now) > lookInterval:
		return verdict{until: now.Add(lookInterval), inFront: true} // they may go to another pane before then
	default:
		return verdict{until: until, inFront: true}
	}
}

// presence is [Options.Presence], for a session that may have no pane and a time limit that may have passed.
func (a *Alerter) presence(ctx context.Context, session model.Session) (until, lastKey time.Time) {
	if session.Pane == nil || ctx.Err() != nil {
		return until, lastKey
	}
	return a.options.Presence(ctx, session.Key())
}

// mayBeVetoed reports whether there is reason to doubt that a session's Stop has
// ended its turn. No agent tells us of a veto, but its registry stays busy.
func (a *Alerter) mayBeVetoed(key model.SessionKey) bool {
	if status := a.options.Status(key); status != "" {
		return status == model.StatusBusy
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.seen[key].wasVetoed
}

// awaitTeam returns until when a finished session may be woken by its teammates. That is zero if it has none.
func (a *Alerter) awaitTeam(lead pendingAlert, now time.Time) (until time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, teammate := range a.seen {
		switch woken := teammate.since.Add(resumeWindow); {
		case teammate.lead != lead.session.Key():
		case teammate.state == model.StateWorking || isAsking(teammate.state):
			return now.Add(lookInterval)
		case teammate.since.After(lead.at) && woken.After(until):
			until = woken
		}
	}
	return until
}
