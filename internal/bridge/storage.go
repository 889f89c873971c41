package bridge

import (
	"context"
	"errors"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const (
	// A journal up to this size is checked before the bridge starts. A larger one
	// is checked a little later, so that a long history does not delay the first frame.
	quickCheckBytes = 1 << 20
	lateCheckDelay  = 3 * time.Second
	pruneInterval   = time.Hour
)

func openJournal(ctx context.Context, path string) (*journal.Journal, journal.Saved, error) {
	store, err := journal.Open(path)
	if err != nil {
		return nil, journal.Saved{}, err
	}
	saved, err := store.Saved(ctx)
	if err == nil && store.Size() <= quickCheckBytes {
		err = store.Check(ctx)
	}
	if err != nil {
		store.Close()
		return nil, journal.Saved{}, err
	}
	return store, saved, nil
}

// maintainJournal prunes history until ctx ends, and returns early if it finds damage.
func (b *bridge) maintainJournal(ctx context.Context) error {
	var check, prune <-chan time.Time
	if b.journal.Size() > quickCheckBytes {
		check = time.After(lateCheckDelay)
	}
	retention := b.Config.Retention
	if retention > 0 {
		prune = time.After(0)
	}
	for {
		var err error
		select {
		case <-check:
			err = b.journal.Check(ctx)
		case <-prune:
			err = b.journal.Prune(ctx, b.Now().Add(-retention))
			prune = time.After(min(max(retention, time.Second), pruneInterval))
		case <-ctx.Done():
			return nil
		}
		if errors.Is(err, journal.ErrDamaged) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			b.Log.Error("journal upkeep failed", "error", err)
		}
	}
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
