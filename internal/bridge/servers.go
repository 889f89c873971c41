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
func (v servers) move(key model.SessionKey, to model.Process) {
	from := v.processOf[key]
	delete(v.processOf, key)
	v.sessionsOf[from] = slices.DeleteFunc(v.sessionsOf[from], func(other model.SessionKey) bool { return other == key })
	if len(v.sessionsOf[from]) == 0 {
		delete(v.sessionsOf, from)
	}
	if to.PID != 0 {
		v.processOf[key], v.sessionsOf[to] = to, append(v.sessionsOf[to], key)
	}
}

// followServersLocked passes a server's rows on again when it gains or
// loses a session, since that decides whether they can be steered.
func (st *Steering) followServersLocked(news feed.Change, now time.Time) {
	s := st.service
	var changed []model.Process
	follow := func(key model.SessionKey, listed bool) {
		var host model.Process
		owner, alive := s.board.Owner(key)
		if p := s.owners.Lookup(owner.Process); listed && alive && p != nil && p.Traits.ManySessions {
			host = p.Process
		}
		if before := st.servers.processOf[key]; before != host {
			changed = append(changed, before, host)
			st.servers.move(key, host)
		}
	}
	for _, row := range news.Rows {
		follow(row.Key(), true)
	}
	for _, key := range news.Removed {
		follow(key, false)
	}
	for i, process := range changed {
		if process.PID != 0 && !slices.Contains(changed[:i], process) {
			for _, key := range st.servers.sessionsOf[process] {
				s.Messages.changedLocked(key, now)
			}
		}
	}
}
