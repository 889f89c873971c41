package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// resumeGrace is how long a restarted bridge waits for senders and dashboards
// to come back. It outlasts the five seconds for which they try.
const resumeGrace = 6 * time.Second

// Save returns a session in a form that [Board.Load] reads in every later
// release, or nil if the session is gone.
func (b *Board) Save(key SessionKey) ([]byte, error) {
	e, ok := b.entries[key]
	if !ok {
		return nil, nil
	}
	saved, err := json.Marshal(e)
	if err != nil {
		return nil, fmt.Errorf("save session %s: %w", key.ID, err)
	}
	return saved, nil
}

// Loaded is what the owner of a board must take up again for a loaded session.
type Loaded struct {
	Key SessionKey
	// Processes are those whose exit matters, and which may be gone already.
	Processes []Process
	// Requests are the open ones. Those that are not on the row wait for [Board.Show].
	Requests []RequestID
}

// Load puts a saved session back after a restart. A request can have ended
// after its session was last saved, so hasEnded is asked about each.
func (b *Board) Load(saved []byte, hasEnded func(RequestID) bool, now time.Time) (Loaded, error) {
	e := &entry{}
	if err := json.Unmarshal(saved, e); err != nil {
		return Loaded{}, fmt.Errorf("load session: %w", err)
	}
	loaded := Loaded{Key: e.Key}
	if !e.dead() {
		loaded.Processes = append(loaded.Processes, e.Owner.Process)
	}
	e.Open = slices.DeleteFunc(e.Open, func(r *openRequest) bool { return hasEnded(r.ID) })
	for _, r := range e.Open {
		b.requests[r.ID], r.unheard = e, true
		loaded.Requests = append(loaded.Requests, r.ID)
		if !r.isOwners() {
			loaded.Processes = append(loaded.Processes, r.Beside)
		}
		r.Unwatched = time.Time{}
		if r.Prompt == PromptHidden && !b.watched {
			r.Unwatched = now.Add(resumeGrace)
		}
		for _, w := range r.Senders {
			if w.Route.can().stayConnected {
				w.Lost, w.Resuming = now.Add(resumeGrace), true
			}
			if w.Asker.PID != 0 {
				loaded.Processes = append(loaded.Processes, w.Asker)
			}
		}
	}
	b.entries[e.Key] = e
	b.touch(e, now)
	return loaded, nil
}
