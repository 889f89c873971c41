package pane

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// Pin binds a session that is about to start to the pane that caller runs in.
// The binding is saved by the time that Pin returns.
func (t *Tracker) Pin(ctx context.Context, key model.SessionKey, claim model.PaneClaim, caller model.Process) error {
	var (
		held    tickets
		refusal error
	)
	// Read now: `run` does not wait long, and its agent may hand over and exit.
	info, _ := read(caller)
	err := t.await(ctx, func() tickets {
		held = t.askAbout(caller, claim)
		return held
	}, func() {
		here, ok := t.callersPane(info, claim)
		if !ok {
			refusal = notInPane(held)
			return
		}
		t.bind(binding{Session: key, place: here})
		t.placeStale(time.Now())
		t.save()
	})
	if err != nil {
		return err
	}
	return refusal
}

// callersPane believes a claim only of a caller with no terminal to say otherwise.
func (t *Tracker) callersPane(caller proc.Info, claim model.PaneClaim) (place, bool) {
	if here, ok := t.paneWithTerminal(model.SourcePin, caller.Terminal); ok {
		return here, true
	}
	server := t.servers[tmux.Server(claim.Socket)]
	if server == nil {
		return place{}, false
	}
	at, open := server.spot(claim.ID)
	shell := server.shells()[claim.ID].Process
	// An editor's terminal inside the pane is still that pane.
	believed := open && (caller.Terminal == 0 || proc.Descends(caller.PID, shell))
	return place{spot: at, Source: model.SourcePin, Holder: shell}, believed
}

func notInPane(held tickets) error {
	for _, k := range held {
		if err := k.failure(); err != nil {
			return fmt.Errorf("find the pane to pin: %w", err)
		}
	}
	return errors.New("the command does not run in a tmux pane")
}
