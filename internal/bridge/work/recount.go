package work

import "github.com/agenttui/agenttui/model"

// Recount has a session's changes counted again, after something other than its agent has changed them. It never waits.
func (t *Tracker) Recount(key model.SessionKey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.sessions[key]; s != nil && s.listed {
		t.countLocked(s)
	}
}
