package pane

import (
	"context"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/model"
)

// How long after their last key a person counts as looking at the pane in front.
// Focus buys only a longer time, because a terminal can keep it while the screen
// is locked, the chair is empty or the ssh link is dead.
const (
	presentFor        = 10 * time.Second
	presentFocusedFor = time.Minute
)

// Presence says whether the person counts as looking at a session's pane.
type Presence struct {
	// Until is when they stop counting as there if they do nothing more. It is
	// zero if they are not there now.
	Until time.Time
	// LastKey is the latest activity of any client of the pane's server that has
	// not lost the focus, cut down to a whole second. It is zero if there is none.
	LastKey time.Time
}

// Presence asks tmux where the person is. When in doubt, as with a posted pane
// or a hung server, they are not there.
func (t *Tracker) Presence(ctx context.Context, key model.SessionKey) Presence {
	found, err := t.locate(ctx, key)
	if err != nil || !found.place.isVerified() || !found.place.Socket.Attached() {
		return Presence{}
	}
	var (
		answer  query
		clients []tmux.Client
	)
	err = t.await(ctx, func() queries {
		answer = t.servers.ask(found.server)
		return queries{answer}
	}, func() {
		if answer.failure() == nil && t.servers.isOpen(found.place) {
			clients = found.server.view.Clients
		}
	})
	if err != nil {
		return Presence{}
	}
	return presenceAt(found.place.Pane, clients, time.Now())
}

func presenceAt(id model.PaneID, clients []tmux.Client, now time.Time) Presence {
	var p Presence
	for _, client := range clients {
		// tmux counts the loss of the focus as a key.
		if client.Focus != tmux.Unfocused && client.Activity.After(p.LastKey) {
			p.LastKey = client.Activity
		}
	}
	for _, client := range clients {
		// Someone who has since typed in another terminal is looking at that one.
		if !client.Shows(id) || client.Activity.Before(p.LastKey) {
			continue
		}
		until := client.Activity.Add(presentFor)
		if client.Focus == tmux.Focused {
			until = client.Activity.Add(presentFocusedFor)
		}
		if until.After(now) && until.After(p.Until) {
			p.Until = until
		}
	}
	return p
}
