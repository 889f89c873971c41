package pane

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agenttui/agenttui/internal/tmux"
	"github.com/agenttui/agenttui/model"
)

// enterDelay keeps Enter out of the read that holds the paste, where an agent
// may take it for part of the text.
const enterDelay = 150 * time.Millisecond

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
	err := t.await(ctx, func() tickets {
		if s := t.sessions[key]; s != nil {
			return s.tickets
		}
		return nil
	}, func() {
		if s := t.sessions[key]; s != nil {
			found.session, found.place = s.Session, s.place
		} else if b, ok := t.bindings.find(key); ok && t.isOpen(b.place) {
			found.place = b.place // the pane of an agent that has died may show why
		}
		found.address, found.server = t.describe(found.place).Address, t.servers[found.place.Socket]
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
		t.post(func() { t.ask(found.server) }) // it has moved or closed, and others may have too
	}
	return preview, err
}

// Paste submits text at the prompt of an agent that has its pane's terminal.
// atPrompt is called just before the text is pasted, and again before Enter.
func (t *Tracker) Paste(ctx context.Context, key model.SessionKey, text string, atPrompt func() error) error {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if err := checkReply(text); err != nil {
		return err
	}
	found, err := t.locate(ctx, key)
	if err != nil {
		return err
	}
	if found.place.Source != model.SourceTerminal || found.session.Headless {
		return errors.New("the pane is not the agent's own prompt, so nothing is typed there; go to the pane instead")
	}
	ready := func() error {
		if err := atPrompt(); err != nil {
			return err
		}
		return found.readsKeys()
	}
	return found.server.exclusively(ctx, func() error { return found.submit(ctx, text, ready) })
}

func (l location) submit(ctx context.Context, text string, ready func() error) error {
	if _, _, err := l.capture(ctx); err != nil {
		return err
	}
	if err := ready(); err != nil {
		return err
	}
	// A caller that hangs up now must not leave the reply half sent.
	ctx = context.WithoutCancel(ctx)
	if err := l.place.Socket.Paste(ctx, l.place.Pane, text); err != nil {
		return err
	}
	time.Sleep(enterDelay)
	err := ready()
	if err == nil {
		err = l.place.Socket.Enter(ctx, l.place.Pane)
	}
	if err != nil {
		return fmt.Errorf("the reply is in the pane but was not submitted: %w", err)
	}
	return nil
}

// readsKeys checks that what is typed in the pane goes to the agent, not to a shell.
func (l location) readsKeys() error {
	agent, alive := read(l.session.Process)
	shell, open := read(l.place.Holder)
	switch {
	case !alive:
		return errors.New("the agent has exited")
	case !open || agent.Terminal == 0 || agent.Terminal != shell.Terminal:
		return errPaneClosed
	case agent.Stopped:
		return errors.New("the agent is suspended")
	case agent.Group != agent.Foreground:
		return errors.New("another program is in front of the agent in its pane")
	default:
		return nil
	}
}

// checkReply refuses what could end the paste early, or act as a key.
func checkReply(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("the reply is empty")
	}
	if !utf8.ValidString(text) {
		return errors.New("the reply is not valid UTF-8")
	}
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return fmt.Errorf("the reply holds the control character %U", r)
		}
	}
	return nil
}
