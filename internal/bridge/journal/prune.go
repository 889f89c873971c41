package journal

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"
)

const (
	// pruneBatch is few enough records that a decision hardly waits behind their removal.
	pruneBatch    = 100
	pruneInterval = time.Hour
)

// pruner removes old history for the writer, a little between its rounds.
type pruner struct {
	log *slog.Logger
	now func() time.Time
	// retention is the only field that other goroutines touch. Zero keeps everything.
	retention atomic.Int64

	// due is the next time to look, as worked out for the retention plannedFor.
	// It is zero while there is no record.
	due        time.Time
	plannedFor time.Duration
}

// next returns how long the writer may sleep. It need not wake at all if nothing will grow too old.
func (p *pruner) next() (wait time.Duration, ok bool) {
	return p.due.Sub(p.now()), p.plannedFor > 0 && !p.due.IsZero()
}

func (p *pruner) step(ctx context.Context, commits *committer) {
	retention, now := time.Duration(p.retention.Load()), p.now().Round(0) // the wall clock runs on while the machine sleeps
	if retention != p.plannedFor {
		p.plannedFor, p.due = retention, time.Time{}
	}
	if retention <= 0 || now.Before(p.due) {
		return
	}
	soonest := now.Add(min(max(retention, time.Second), pruneInterval))
	var oldest sql.Null[int64]
	err := commits.store.read(lookUp, func(db *sql.Conn) error { return queryRow(db, "SELECT min(unix_ms) FROM records").Scan(&oldest) })
	switch before := now.Add(-retention).UnixMilli(); {
	case err != nil:
	case !oldest.Valid:
		p.due = time.Time{}
	case oldest.V < before:
		p.due = now
		if err = commits.transact(ctx, commitOptions{}, func(tx *sql.Conn) error { return deleteOldest(tx, before) }); err == nil {
			commits.trimLog()
		}
	default:
		p.due = now.Add(max(soonest.Sub(now), time.UnixMilli(oldest.V).Add(retention).Sub(now)))
	}
	if errors.Is(err, ErrDamaged) {
		p.due = now // the next round repairs it
	} else if err != nil {
		p.due = soonest
		p.log.Error("old history could not be removed", "error", err)
	}
}

func deleteOldest(tx executor, beforeMilli int64) error {
	const oldest = "(SELECT request FROM records WHERE unix_ms < ? ORDER BY unix_ms, seq LIMIT ?)"
	for _, name := range []table{"details", "reviews", "tickets", recordsTable} {
		if err := exec(tx, "DELETE FROM "+string(name)+" WHERE request IN "+oldest, beforeMilli, pruneBatch); err != nil {
			return err
		}
	}
	return nil
}
