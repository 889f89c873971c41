package pane

import (
	"context"
	"errors"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/model"
)

var (
	errNoPane     = errors.New("the session is in no tmux pane that agenttui knows")
	errPaneClosed = errors.New("the session's pane has closed")
)

// location is a copy of where a session is, for use off the tracker's goroutine.
type location struct {
	session Session
	place   place
	address string
	server  *server
}

func (t *Tracker) locate(ctx context.Context, key model.SessionKey) (location, error) {
	var found location
	err := t.await(ctx, func() queries {
		if s := t.sessions[key]; s != nil {
			return s.queries
		}
		return nil
	}, func() {
		if s := t.sessions[key]; s != nil {
			found.session, found.place = s.Session, s.place
		} else if b, ok := t.bindings.find(key); ok && t.servers.isOpen(b.place) {
			found.place = b.place // the pane of an agent that has died may show why
		}
		found.address, found.server = t.servers.describe(found.place).Address, t.servers.bySocket[found.place.Socket]
	})
	if err != nil {
		return location{}, err
	}
	if found.server == nil {
		return location{}, errNoPane
	}
	return found, nil
}

// capture reads the pane, and makes sure that it is still the same one.
func (l location) capture(ctx context.Context) (tmux.Pane, []string, error) {
	layout, lines, err := l.place.Socket.Capture(ctx, l.place.Pane)
	if err != nil {
		return tmux.Pane{}, nil, err
	}
	pane, open := layout.Panes[l.place.Pane]
	if !open || l.place.Started != 0 && layout.Started != l.place.Started {
		return tmux.Pane{}, nil, errPaneClosed
	}
	return pane, lines, nil
}

// Preview returns what a session's pane shows now.
func (t *Tracker) Preview(ctx context.Context, key model.SessionKey) (model.Preview, error) {
	found, err := t.locate(ctx, key)
	if err != nil {
		return model.Preview{}, err
	}
	preview := model.Preview{Pane: model.Pane{ID: found.place.Pane, Source: found.place.Source, Socket: string(found.place.Socket)}}
	err = found.server.exclusively(ctx, func() error {
		pane, lines, err := found.capture(ctx)
		preview.Pane.Address, preview.Lines = pane.Address, lines
		return err
	})
	if preview.Pane.Address != found.address && !errors.Is(err, tmux.ErrTimeout) && ctx.Err() == nil {
		t.schedule(func() { t.servers.ask(found.server) }) // it has moved or closed, and others may have too
	}
	return preview, err
}
