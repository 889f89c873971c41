package bridge

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/model"
)

// servers has the live sessions whose agents can run several side by side. Its methods need the service's lock.
type servers struct {
	processOf map[model.SessionKey]model.Process
	// sessionsOf spares a search of them all for each row that is passed on.
	sessionsOf map[model.Process][]model.SessionKey
}

func newServers() servers {
	return servers{processOf: map[model.SessionKey]model.Process{}, sessionsOf: map[model.Process][]model.SessionKey{}}
}

func (v servers) hostsOthers(process model.Process, key model.SessionKey) bool {
	return slices.ContainsFunc(v.sessionsOf[process], func(other model.SessionKey) bool { return other != key })
}

// move takes a session from its process to another. The zero one stands for none.
// It returns the other sessions that this leaves alone in their process, or no longer alone.
func (v servers) move(key model.SessionKey, to model.Process) (affected []model.SessionKey) {
	from := v.processOf[key]
	delete(v.processOf, key)
	v.sessionsOf[from] = slices.DeleteFunc(v.sessionsOf[from], func(other model.SessionKey) bool { return other == key })
	if len(v.sessionsOf[from]) == 0 {
		delete(v.sessionsOf, from)
	}
	for _, process := range []model.Process{from, to} {
		if others := v.sessionsOf[process]; len(others) == 1 {
			affected = append(affected, others[0])
		}
	}
	if to.PID != 0 {
		v.processOf[key], v.sessionsOf[to] = to, append(v.sessionsOf[to], key)
	}
	return affected
}

// followServersLocked passes a row on again when its server gains a second session or
// loses it, since that decides whether the row can be steered.
func (st *Steering) followServersLocked(news feed.Change, now time.Time) {
	s := st.service
	var changed []model.SessionKey
	follow := func(key model.SessionKey, listed bool) {
		var host model.Process
		owner, alive := s.board.Owner(key)
		if p := s.owners.Lookup(owner.Process); listed && alive && p != nil && p.Traits.ManySessions {
			host = p.Process
		}
		if st.servers.processOf[key] != host {
			changed = append(append(changed, key), st.servers.move(key, host)...)
		}
	}
	for _, row := range news.Rows {
		follow(row.Key(), true)
	}
	for _, key := range news.Removed {
		follow(key, false)
	}
	for _, key := range changed {
		if _, hosted := st.servers.processOf[key]; hosted {
			s.Messages.changedLocked(key, now)
		}
	}
}
