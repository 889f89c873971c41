package observe

import (
	"sync"

	"github.com/agenttui/agenttui/model"
)

// running is the session that each process is known to run. The zero value is
// ready, and safe for concurrent use.
type running struct {
	mu       sync.Mutex
	sessions map[model.Process]model.SessionKey
}

// set reports whether it changed anything.
func (r *running) set(process model.Process, key model.SessionKey) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sessions == nil {
		r.sessions = map[model.Process]model.SessionKey{}
	}
	changed := r.sessions[process] != key
	r.sessions[process] = key
	return changed
}

func (r *running) forget(process model.Process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.sessions, process)
}

func (r *running) sessionOf(process model.Process) model.SessionKey {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sessions[process]
}

func (r *running) processesOf(key model.SessionKey) (processes []model.Process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for process, session := range r.sessions {
		if session == key {
			processes = append(processes, process)
		}
	}
	return processes
}
