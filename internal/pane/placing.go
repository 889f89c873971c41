package pane

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/model"
)

// inputWindow is how close to a prompt the typing must be.
const inputWindow = 5 * time.Second

// placeStale places the stale sessions whose answers are in.
func (t *Tracker) placeStale(now time.Time) {
	round := placingRound{Tracker: t, foregrounds: map[paneRef]*foregroundAgent{}}
	var moved bool
	for due := t.takeDue(now); len(due) > 0; due = t.takeDue(now) {
		// Terminals come first, since one session's terminal wins over another's weaker evidence.
		for _, s := range due {
			round.bindTerminal(s)
		}
		for _, s := range due {
			round.bindWithoutTerminal(s)
		}
		for _, s := range due {
			p := round.bestPlace(s)
			moved = moved || p.Owner != s.place.Owner
			t.setPlace(s, p)
		}
	}
	if moved {
		t.watchOwners()
	}
}

func (t *Tracker) takeDue(now time.Time) []*tracked {
	var due []*tracked
	for s := range t.stale {
		if s.queries.ready(now) {
			due = append(due, s)
			s.queries = nil
			delete(t.stale, s)
		}
	}
	return due
}

// bind stores a binding. Other sessions may lose theirs, and a fork may inherit this one.
func (t *Tracker) bind(b binding) {
	t.bindings.add(b)
	t.markDependentsStale()
}

func (r placingRound) bindTerminal(s *tracked) {
	if s.Worker || s.Nested || s.terminal.Pane != "" && !r.servers.isOpen(s.terminal) {
		s.terminal = place{}
	}
	if s.Worker || s.Nested || s.terminal.Pane != "" || len(r.servers.bySocket) == 0 {
		return
	}
	old, bound := r.bindings.find(s.Key)
	if bound && old.Agent == s.Process && r.servers.isOpen(old.place) {
		s.terminal = place{paneRef: old.paneRef, Source: model.SourceTerminal, Owner: old.Owner}
		return
	}
	info, alive := read(s.Process)
	if !alive {
		return
	}
	if here, ok := r.paneShowing(info); ok {
		s.terminal = here
		// Keep it as a pin, which still applies if the session moves to the daemon.
		if bound && old.Source == model.SourcePin && old.paneRef == here.paneRef {
			here.Source = model.SourcePin
		}
		r.bind(binding{Session: s.Key, place: here, Agent: s.Process})
	}
}

func (r placingRound) bindWithoutTerminal(s *tracked) {
	prompted := s.prompted
	s.prompted = time.Time{}
	b, bound := r.bindings.find(s.Key)
	if bound && s.terminal.Pane == "" && (b.Source == model.SourceTerminal || !r.servers.isOpen(b.place)) {
		r.bindings.remove(s.Key)
		bound = false
	}
	if !bound && s.terminal.Pane == "" {
		if b.place, bound = r.inherited(s); !bound && !prompted.IsZero() {
			b.place, bound = r.typedIn(s, prompted)
		}
		if bound {
			r.bind(binding{Session: s.Key, place: b.place})
		}
	}
	// A fork shares its parent's pane, and a nested agent never owns one.
	shares := b.Source == model.SourceLineage || s.Nested && !s.Worker
	if bound && !shares && r.bindings.take(s.Key) {
		r.markDependentsStale()
	}
}

// inherited returns the pane of the nearest ancestor that has one.
func (r placingRound) inherited(s *tracked) (place, bool) {
	if s.Ancestors == nil || len(r.bindings.list) == 0 {
		s.lineageRead = false
		return place{}, false
	}
	if !s.lineageRead {
		s.ancestors, s.lineageRead = s.Ancestors(), true
	}
	for _, id := range s.ancestors {
		if parent, ok := r.bindings.find(model.SessionKey{Agent: s.Key.Agent, ID: id}); ok && r.servers.isOpen(parent.place) {
			parent.Source = model.SourceLineage
			return parent.place, true
		}
	}
	return place{}, false
}

// typedIn returns the agent's pane that was typed in last, unless two tie.
func (r placingRound) typedIn(s *tracked, prompted time.Time) (place, bool) {
	var (
		best   place
		latest time.Time
		tied   bool
	)
	for _, server := range r.servers.bySocket {
		if server.view == nil || server.err != nil {
			continue
		}
		for _, client := range server.view.Clients {
			if prompted.Sub(client.Activity).Abs() > inputWindow || client.Activity.Before(latest) {
				continue
			}
			at, open := server.paneRef(client.Pane)
			if !open || server.view.Panes[client.Pane].NoInput {
				continue
			}
			shown := r.agentIn(at)
			if shown == nil || shown.agent != s.Key.Agent || r.runsOwnSession(at) {
				continue
			}
			tied = client.Activity.Equal(latest) && (tied || at != best.paneRef)
			best, latest = place{paneRef: at, Source: model.SourceInput, Owner: shown.process}, client.Activity
		}
	}
	return best, best.Pane != "" && !tied
}

// runsOwnSession reports whether a pane's foreground is a session's own process.
func (r placingRound) runsOwnSession(at paneRef) bool {
	shell := r.servers.bySocket[at.Socket].shells()[at.Pane]
	for _, s := range r.sessions {
		// The kernel is asked, as the session may be too new to have been placed.
		info, alive := read(s.Process)
		if !alive || s.Worker || info.Group != info.Foreground {
			continue
		}
		wrappers, here := wrappersTo(info, shell.Terminal)
		if here && !slices.ContainsFunc(wrappers, func(w wrapper) bool { return !w.isOneOf(relays) || w.Group != w.Foreground }) {
			return true
		}
	}
	return false
}

func (r placingRound) bestPlace(s *tracked) place {
	if s.terminal.Pane != "" {
		return s.terminal
	}
	b, bound := r.bindings.find(s.Key)
	bound = bound && b.Source != model.SourceTerminal
	if bound && r.agentIn(b.paneRef) != nil {
		return b.place
	}
	// A pane that shows the session now wins over one that is back at its shell.
	if attached, ok := r.attached(s); ok {
		return attached
	}
	if bound {
		return b.place
	}
	return r.posted(s)
}

// attached returns a pane that runs the attach command for the session. If there
// are several, it prefers the session's present one.
func (r placingRound) attached(s *tracked) (found place, ok bool) {
	for _, server := range r.servers.bySocket {
		for id := range server.shells() {
			at, _ := server.paneRef(id)
			shown := r.agentIn(at)
			if shown == nil || shown.agent != s.Key.Agent || shown.attaches == "" || !strings.HasPrefix(string(s.Key.ID), string(shown.attaches)) {
				continue
			}
			if !ok || at == s.place.paneRef {
				found, ok = place{paneRef: at, Source: model.SourceAttach, Owner: shown.process}, true
			}
		}
	}
	return found, ok
}

// posted returns the session's own claim, unless it is known to be false.
func (r placingRound) posted(s *tracked) place {
	if s.Worker || s.verified || !tmux.IsPaneID(s.Claim.ID) {
		return place{}
	}
	claimed := place{paneRef: paneRef{Socket: tmux.Server(s.Claim.Socket), Pane: s.Claim.ID}, Source: model.SourcePosted}
	server := r.servers.bySocket[claimed.Socket]
	if server == nil || server.view == nil {
		return claimed
	}
	at, open := server.paneRef(s.Claim.ID)
	// A server younger than the process has only reused the socket and the id.
	if !open || server.view.process.Start > s.Process.Start {
		return place{}
	}
	claimed.paneRef, claimed.Owner = at, server.shells()[at.Pane].Process
	return claimed
}

// setView stores a new view of a server. A server that was never reached keeps
// no view, so that its sessions keep the panes that they claim.
func (t *Tracker) setView(s *server, v *view) {
	old := s.view
	if old != nil || s.err == nil {
		s.view = v
	}
	dropped := t.bindings.drop(func(b binding) bool {
		current, open := s.paneRef(b.Pane)
		return b.Socket == s.socket && (!open || current != b.paneRef)
	})
	if dropped || old == nil || !maps.Equal(old.Panes, v.Panes) || len(old.shells) != len(v.shells) {
		t.markAllStale()
	}
}
