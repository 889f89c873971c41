package bridge

import (
	"context"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

func openJournal(ctx context.Context, options Options) (*journal.Journal, journal.Saved, error) {
	store, err := journal.Open(options.Home.Journal(), journal.Options{Log: options.Log, Now: options.Now})
	if err != nil {
		return nil, journal.Saved{}, err
	}
	saved, err := store.Saved(ctx)
	if err != nil {
		store.Close()
		return nil, journal.Saved{}, err
	}
	store.SetRetention(options.Config.Retention)
	return store, saved, nil
}

func (b *bridge) hasEnded(id model.RequestID) bool {
	_, err := b.journal.Record(id)
	return err == nil
}

// restoreLocked takes up where the last bridge left off.
func (b *bridge) restoreLocked(sessions [][]byte, now time.Time) {
	var track []func()
	for _, saved := range sessions {
		loaded, err := b.board.Load(saved, b.hasEnded, now)
		if err != nil {
			b.Log.Error("session not restored", "error", err)
			continue
		}
		row, listed := b.board.Row(loaded.Key)
		if listed {
			b.alerts.Prime(row)
		}
		if owner, wasAlive := b.board.Owner(loaded.Key); wasAlive {
			if p := b.resumeLocked(loaded.Key, owner, row, now); p != nil {
				track = append(track, func() { b.trackLocked(p, loaded.Key, trace{worker: len(row.Attach) > 0}) })
			}
		}
		for _, process := range loaded.Processes {
			if proc.Alive(process) {
				b.watchExitLocked(process)
			} else {
				b.board.Exited(process, now)
			}
		}
	}
	// Only now can an agent be told from one that it runs beneath.
	for _, start := range track {
		start()
	}
}

// resumeLocked returns a session's process, or nil if that has gone.
func (b *bridge) resumeLocked(key model.SessionKey, owner model.Owner, row model.Session, now time.Time) *agentProcess {
	info, err := proc.Read(owner.Process.PID)
	if err != nil || info.Process != owner.Process {
		// With no bridge to hear it, a clean finish looks the same as a crash.
		if len(row.Requests) == 0 {
			b.board.Observe(model.Event{Kind: model.EventEnd, Session: key, At: now}, now)
		}
		return nil
	}
	p := b.adoptLocked(b.describe(info))
	p.program, p.alias, p.current, p.provisional = owner.Program, owner.Alias, key, owner.Provisional
	p.unconfirmed = true
	p.reportsTurns = row.ID != "" && !row.Hookless
	return p
}
