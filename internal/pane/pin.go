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
		pending queries
		failure error
	)
	// Read now: `run` does not wait long, and its agent may hand over and exit.
	info, _ := read(caller)
	err := t.await(ctx, func() queries {
		pending = t.servers.askAbout(caller, claim)
		return pending
	}, func() {
		here, ok := t.callersPane(info, claim)
		if !ok {
			failure = notInPane(pending)
			return
		}
		t.bind(binding{Session: key, place: here})
		t.placeStale(time.Now())
		t.save()
	})
	if err != nil {
		return err
	}
	return failure
}

// callersPane returns the pane of the caller's terminal. Failing that, it trusts
// the claim of a caller that has no terminal or that runs beneath that pane.
func (t *Tracker) callersPane(caller proc.Info, claim model.PaneClaim) (place, bool) {
	if here, ok := t.servers.paneWithTerminal(model.SourcePin, caller.Terminal); ok {
		return here, true
	}
	server := t.servers.bySocket[tmux.Server(claim.Socket)]
	if server == nil {
		return place{}, false
	}
	at, open := server.paneRef(claim.ID)
	shell := server.shells()[claim.ID].Process
	// An editor's terminal inside the pane is still that pane.
	trusted := open && (caller.Terminal == 0 || proc.Descends(caller.PID, shell))
	return place{paneRef: at, Source: model.SourcePin, Owner: shell}, trusted
}

func notInPane(pending queries) error {
	for _, q := range pending {
		if err := q.failure(); err != nil {
			return fmt.Errorf("find the pane to pin: %w", err)
		}
	}
	return errors.New("the command does not run in a tmux pane")
}
