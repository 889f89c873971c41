package bridge

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/model"
)

// servers has the process of each live session whose agent can run several side by side. Its methods need the service's lock.
type servers map[model.SessionKey]model.Process

func (v servers) hostsOthers(process model.Process, key model.SessionKey) bool {
	for other, host := range v {
		if host == process && other != key {
			return true
		}
	}
	return false
}

func (v servers) sessionsOf(process model.Process) (keys []model.SessionKey) {
	for key, host := range v {
		if host == process {
			keys = append(keys, key)
		}
	}
	return keys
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
		if before := st.servers[key]; before != host {
			changed = append(changed, before, host)
			if st.servers[key] = host; host.PID == 0 {
				delete(st.servers, key)
			}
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
			for _, key := range st.servers.sessionsOf(process) {
				s.messages.changedLocked(key, now)
			}
		}
	}
}
