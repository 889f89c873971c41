package bridge

import (
	"cmp"
	"context"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

// Panes looks into sessions' panes, and types there.
type Panes struct{ service *Service }

// paneLookupTimeout is how long a call may wait for tmux.
const paneLookupTimeout = 500 * time.Millisecond

// Preview returns what a session's pane shows now.
func (p *Panes) Preview(ctx context.Context, key model.SessionKey) (model.Preview, error) {
	s := p.service
	row, err := s.Rows.find(key)
	if err != nil {
		return model.Preview{}, err
	}
	preview, err := s.followers.panes.Preview(ctx, row.Key())
	return preview, asConflict(err)
}

// Reply types text at the input line of a session that has finished its turn.
func (p *Panes) Reply(ctx context.Context, key model.SessionKey, text string) error {
	s := p.service
	row, err := s.Rows.find(key)
	if err != nil {
		return err
	}
	if _, known := agents.Lookup(row.Agent); !known {
		return Refuse(bridgeclient.CodeConflict, "there is no telling whether %s is at its input line", row.Agent)
	}
	key = row.Key()
	checkAtRest := func() error {
		if _, err := p.checkListedAtRest(key); err != nil {
			return err
		}
		s.spool.Drain()
		return s.try(func(time.Time) error {
			return cmp.Or(s.board.AtPrompt(key), asConflict(s.Steering.checkKeysLocked(key)))
		})
	}
	if err := checkAtRest(); err != nil {
		return err
	}
	return asConflict(s.followers.panes.Paste(ctx, key, text, checkAtRest))
}

// checkListedAtRest asks the agent's registry, which knows of dialogs that fire no hook. With no error, it may also say nothing.
func (p *Panes) checkListedAtRest(key model.SessionKey) (saysIdle bool, err error) {
	s := p.service
	listing, listed := s.followers.observer.Listing(s.ownerOf(key))
	if listed && (listing.Session != key || (listing.Status != "" && listing.Status != model.StatusIdle)) {
		return false, Refuse(bridgeclient.CodeConflict, "the session is not at its input line: the agent says that it is %s", cmp.Or(listing.Status, "elsewhere"))
	}
	return listed && listing.Status == model.StatusIdle, nil
}

// Pin binds a session that has yet to start to the caller's pane.
func (p *Panes) Pin(ctx context.Context, caller identity.Caller, pin bridgeclient.Pin) error {
	if err := cmp.Or(checkNamedKey(pin.Session), caller.Err); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, paneLookupTimeout)
	defer cancel()
	return asConflict(p.service.followers.panes.Pin(ctx, pin.Session, pin.Pane, caller.Self().Process))
}
