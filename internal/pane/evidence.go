package pane

import (
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// inputWindow is how close to a prompt the typing must be.
const inputWindow = 5 * time.Second

// placeStale places the stale sessions whose answers are in.
func (t *Tracker) placeStale(now time.Time) {
	round := survey{Tracker: t, viewers: map[spot]*viewer{}}
	var moved bool
	for due := t.takeDue(now); len(due) > 0; due = t.takeDue(now) {
		// Terminals first: the weaker evidence of one session yields to another's terminal.
		for _, s := range due {
			round.bindTerminal(s)
		}
		for _, s := range due {
			round.bindOtherwise(s)
		}
		for _, s := range due {
			p := round.strongest(s)
			moved = moved || p.Holder != s.place.Holder
			t.settle(s, p)
		}
	}
	if moved {
		t.watchHolders()
	}
}

func (t *Tracker) takeDue(now time.Time) []*tracked {
	var due []*tracked
	for s := range t.stale {
		if s.tickets.ready(now) {
			due = append(due, s)
			s.tickets = nil
			delete(t.stale, s)
		}
	}
	return due
}

// bind stores a binding. That may cost others theirs, or give a fork one to inherit.
func (t *Tracker) bind(b binding) {
	t.bindings.add(b)
	t.reconsiderDependents()
}

// isOpen reports whether a place still holds. A server that has not answered
// gets the benefit of the doubt.
func (t *Tracker) isOpen(p place) bool {
	if server := t.servers[p.Socket]; server != nil && server.view != nil {
		if current, ok := server.spot(p.Pane); !ok || current != p.spot {
			return false
		}
	}
	return proc.Alive(p.Holder)
}

// findPane returns the open pane whose first process matches.
func (t *Tracker) findPane(source model.PaneSource, match func(shell proc.Info) bool) (place, bool) {
	for _, server := range t.servers {
		for id, shell := range server.shells() {
			if match(shell) && proc.Alive(shell.Process) {
				at, _ := server.spot(id)
				return place{spot: at, Source: source, Holder: shell.Process}, true
			}
		}
	}
	return place{}, false
}

func (t *Tracker) paneWithTerminal(source model.PaneSource, terminal proc.Terminal) (place, bool) {
	return t.findPane(source, func(shell proc.Info) bool { return terminal != 0 && shell.Terminal == terminal })
}

func (v survey) bindTerminal(s *tracked) {
	if s.Worker || s.Nested || s.terminal.Pane != "" && !v.isOpen(s.terminal) {
		s.terminal = place{}
	}
	if s.Worker || s.Nested || s.terminal.Pane != "" || len(v.servers) == 0 {
		return
	}
	old, bound := v.bindings.find(s.Key)
	if bound && old.Agent == s.Process && v.isOpen(old.place) {
		s.terminal = place{spot: old.spot, Source: model.SourceTerminal, Holder: old.Holder}
		return
	}
	info, alive := read(s.Process)
	if !alive {
		return
	}
	if here, ok := v.paneWithTerminal(model.SourceTerminal, info.Terminal); ok {
		s.terminal = here
		// A pin stays one, for when the session moves to the daemon and this process only shows it.
		if bound && old.Source == model.SourcePin && old.spot == here.spot {
			here.Source = model.SourcePin
		}
		v.bind(binding{Session: s.Key, place: here, Agent: s.Process})
	}
}

func (v survey) bindOtherwise(s *tracked) {
	prompted := s.prompted
	s.prompted = time.Time{}
	b, bound := v.bindings.find(s.Key)
	if bound && s.terminal.Pane == "" && (b.Source == model.SourceTerminal || !v.isOpen(b.place)) {
		v.bindings.remove(s.Key)
		bound = false
	}
	if !bound && s.terminal.Pane == "" {
		if b.place, bound = v.inherited(s); !bound && !prompted.IsZero() {
			b.place, bound = v.typedIn(s, prompted)
		}
		if bound {
			v.bind(binding{Session: s.Key, place: b.place})
		}
	}
	// A fork shares its parent's pane, and a nested agent never owns one.
	shares := b.Source == model.SourceLineage || s.Nested && !s.Worker
	if bound && !shares && v.bindings.take(s.Key) {
		v.reconsiderDependents()
	}
}

// inherited returns the pane of the nearest ancestor that has one.
func (t *Tracker) inherited(s *tracked) (place, bool) {
	if s.Ancestors == nil || len(t.bindings.list) == 0 {
		s.lineageRead = false
		return place{}, false
	}
	if !s.lineageRead {
		s.ancestors, s.lineageRead = s.Ancestors(), true
	}
	for _, id := range s.ancestors {
		if parent, ok := t.bindings.find(model.SessionKey{Agent: s.Key.Agent, ID: id}); ok && t.isOpen(parent.place) {
			parent.Source = model.SourceLineage
			return parent.place, true
		}
	}
	return place{}, false
}

// typedIn returns the agent's pane that was typed in last, unless two tie.
func (v survey) typedIn(s *tracked, prompted time.Time) (place, bool) {
	var (
		best   place
		latest time.Time
		tied   bool
	)
	for _, server := range v.servers {
		if server.view == nil || server.err != nil {
			continue
		}
		for _, client := range server.view.Clients {
			if prompted.Sub(client.Activity).Abs() > inputWindow || client.Activity.Before(latest) {
				continue
			}
			at, open := server.spot(client.Pane)
			if !open || server.view.Panes[client.Pane].Deaf {
				continue
			}
			viewer := v.viewer(at)
			if viewer == nil || viewer.agent != s.Key.Agent || v.isOwned(at) {
				continue
			}
			tied = client.Activity.Equal(latest) && (tied || at != best.spot)
			best, latest = place{spot: at, Source: model.SourceInput, Holder: viewer.process}, client.Activity
		}
	}
	return best, best.Pane != "" && !tied
}

// isOwned reports whether a pane's foreground is a session's own process.
func (t *Tracker) isOwned(at spot) bool {
	shell := t.servers[at.Socket].shells()[at.Pane]
	for _, s := range t.sessions {
		// The kernel is asked, as the session may be too new to have been placed.
		if info, alive := read(s.Process); alive && !s.Worker && info.Terminal == shell.Terminal && info.Group == info.Foreground {
			return true
		}
	}
	return false
}

func (v survey) strongest(s *tracked) place {
	if s.terminal.Pane != "" {
		return s.terminal
	}
	b, bound := v.bindings.find(s.Key)
	bound = bound && b.Source != model.SourceTerminal
	if bound && v.viewer(b.spot) != nil {
		return b.place
	}
	// A pane that is back at its shell yields to one that shows the session now.
	if attached, ok := v.attached(s); ok {
		return attached
	}
	if bound {
		return b.place
	}
	return v.posted(s)
}

// attached returns a pane that runs the attach command for the session. Of
// several it keeps to the one that it has.
func (v survey) attached(s *tracked) (found place, ok bool) {
	for _, server := range v.servers {
		for id := range server.shells() {
			at, _ := server.spot(id)
			viewer := v.viewer(at)
			if viewer == nil || viewer.agent != s.Key.Agent || viewer.attaches == "" || !strings.HasPrefix(string(s.Key.ID), string(viewer.attaches)) {
				continue
			}
			if !ok || at == s.place.spot {
				found, ok = place{spot: at, Source: model.SourceAttach, Holder: viewer.process}, true
			}
		}
	}
	return found, ok
}

// posted returns the session's own claim, unless it is known to be false.
func (t *Tracker) posted(s *tracked) place {
	if s.Worker || s.verified || !tmux.IsPaneID(s.Claim.ID) {
		return place{}
	}
	claimed := place{spot: spot{Socket: tmux.Server(s.Claim.Socket), Pane: s.Claim.ID}, Source: model.SourcePosted}
	server := t.servers[claimed.Socket]
	if server == nil || server.view == nil {
		return claimed
	}
	at, open := server.spot(s.Claim.ID)
	// A server younger than the process has only reused the socket and the id.
	if !open || server.view.process.Start > s.Process.Start {
		return place{}
	}
	claimed.spot, claimed.Holder = at, server.shells()[at.Pane].Process
	return claimed
}
