package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/bigjson"
	"github.com/agenttui/agenttui/model"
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
	err := commits.store.read(smallRow, func(db *connection) error { return queryRow(db, "SELECT min(unix_ms) FROM records").Scan(&oldest) })
	switch before := now.Add(-retention).UnixMilli(); {
	case err != nil:
	case !oldest.Valid:
		p.due = time.Time{}
	case oldest.V < before:
		p.due = now
		if err = commits.transact(ctx, commitOptions{}, func(tx *connection) error { return deleteOldest(tx, before) }); err == nil {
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

// The queries take the time before which history is too old, and the size of a batch.
const (
	oldestRequests = "SELECT request FROM records WHERE unix_ms < ?1 ORDER BY unix_ms, seq LIMIT ?2"
	// strayRequests have a row in a table, but no record and no session: damage or a kill took
	// those, or an older release removed them. Such a row has no time of its own. It is
	// too old if it was written before a row that is.
	strayRequests = `SELECT request FROM %[1]s
		WHERE rowid < (SELECT max(rowid) FROM %[1]s WHERE request IN (` + oldestRequests + `))
		AND request NOT IN (SELECT request FROM records)
		AND NOT EXISTS (SELECT 1 FROM sessions WHERE instr(saved, request))
		AND NOT EXISTS (SELECT 1 FROM session_items WHERE instr(saved, request))
		LIMIT ?2`
)

// deleteOldest removes a batch of old requests from every table.
func deleteOldest(tx executor, beforeMilli int64) error {
	// An older release removes a session without its items.
	if err := exec(tx, "DELETE FROM session_items WHERE (agent, session) NOT IN (SELECT agent, id FROM sessions)"); err != nil {
		return err
	}
	var requests []model.RequestID
	for _, query := range []string{oldestRequests, fmt.Sprintf(strayRequests, detailsTable), fmt.Sprintf(strayRequests, reviewsTable)} {
		found, err := selectColumn[model.RequestID](tx, query, beforeMilli, pruneBatch)
		if err != nil {
			return err
		}
		requests = append(requests, found...)
	}
	list, err := bigjson.Marshal(requests)
	if err != nil {
		return err
	}
	for _, name := range []table{detailsTable, reviewsTable, ticketsTable, recordsTable} {
		if err := exec(tx, "DELETE FROM "+string(name)+" WHERE request IN (SELECT value FROM json_each(?))", string(list)); err != nil {
			return err
		}
	}
	return nil
}
