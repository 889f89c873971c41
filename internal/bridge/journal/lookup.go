package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Each look-up tries the queue before the disk. A change leaves the queue only
// once it is committed, so it is always found in one or the other.

// Saved is what a bridge left for the next one.
type Saved struct {
	Sessions [][]byte
	Bindings []byte
	// End is the position of its last record.
	End Position
}

// read runs a query. If that meets damage, it waits for the repair and runs it again.
func (j *Journal) read(ctx context.Context, kind readKind, query func(*connection) error) error {
	err := j.store.read(kind, query)
	if !errors.Is(err, ErrDamaged) {
		return err
	}
	if err := await(ctx, j.queue.nextRound()); err != nil {
		return err
	}
	return j.store.read(kind, query)
}

// lookUpValue is read for a query that has a result.
func lookUpValue[T any](ctx context.Context, j *Journal, kind readKind, query func(*connection) (T, error)) (value T, err error) {
	err = j.read(ctx, kind, func(db *connection) (err error) {
		value, err = query(db)
		return err
	})
	return value, err
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Saved returns the sessions and bindings as they were last written.
func (j *Journal) Saved(ctx context.Context) (Saved, error) {
	saved, err := lookUpValue(ctx, j, smallRow, func(db *connection) (saved Saved, err error) {
		if err = optional(queryRow(db, "SELECT saved FROM bindings").Scan(&saved.Bindings)); err == nil {
			saved.Sessions, err = selectSessions(db)
		}
		if err == nil {
			err = queryRow(db, "SELECT coalesce(max(seq), 0) FROM records").Scan(&saved.End)
		}
		return saved, err
	})
	return saved, describe("read the journal", err)
}

// Record returns how a request ended, or an error that matches [model.ErrNotFound].
func (j *Journal) Record(id model.RequestID) (model.Record, error) {
	if amended, ok := find[amendment](j.queue, keyOf(kindAmendment, id)); ok {
		return model.Record(amended), nil
	}
	if record, ok := find[recordChange](j.queue, keyOf(kindRecord, id)); ok {
		return model.Record(record), nil
	}
	record, err := lookUpValue(context.Background(), j, smallRow, func(db *connection) (model.Record, error) { return selectRecord(db, id) })
	return record, lookupError(id, err)
}

// EndedWithPrefix returns up to two ended requests whose ids start with prefix.
func (j *Journal) EndedWithPrefix(ctx context.Context, prefix model.RequestID) ([]model.RequestID, error) {
	var ids []model.RequestID
	for _, s := range j.queue.all() {
		if key := s.key(); key.kind == kindRecord && strings.HasPrefix(key.id, string(prefix)) {
			ids = append(ids, model.RequestID(key.id))
		}
	}
	written, err := lookUpValue(ctx, j, smallRow, func(db *connection) ([]model.RequestID, error) {
		return selectColumn[model.RequestID](db, "SELECT request FROM records WHERE request >= ?1 AND request < ?1 || '~' LIMIT 2", prefix)
	})
	ids = append(ids, written...)
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return ids[:min(len(ids), 2)], describe("read the journal", err)
}

// Detail returns a request's content and payload, with its latest review.
func (j *Journal) Detail(id model.RequestID) (model.Detail, error) {
	detail, err := j.content(id)
	if err != nil {
		return model.Detail{}, err
	}
	stagedReview, ok := find[reviewChange](j.queue, keyOf(kindReview, id))
	shown := review(stagedReview)
	if !ok {
		shown, err = lookUpValue(context.Background(), j, wholeDetail, func(db *connection) (review, error) { return selectReview(db, id) })
	}
	detail.Diff, detail.DiffNote, detail.Warnings = shown.diff, shown.diffNote, shown.warnings
	return detail, lookupError(id, err)
}

func (j *Journal) content(id model.RequestID) (model.Detail, error) {
	if detail, ok := find[detailChange](j.queue, keyOf(kindDetail, id)); ok {
		return model.Detail(detail), nil
	}
	detail, err := lookUpValue(context.Background(), j, wholeDetail, func(db *connection) (model.Detail, error) { return selectDetail(db, id) })
	releaseMemory(detailSize(detail))
	return detail, j.lost.explain(id, lookupError(id, err))
}

// Ticket returns what a token was given for. The zero Ticket means nothing.
func (j *Journal) Ticket(token string) (Ticket, error) {
	if staged, ok := find[ticketChange](j.queue, keyOf(kindTicket, token)); ok {
		return staged.ticket, nil
	}
	ticket, err := lookUpValue(context.Background(), j, smallRow, func(db *connection) (t Ticket, err error) {
		const byToken = "SELECT request, digest FROM tickets WHERE token = ?" // with IN, SQLite would build a table for each look-up
		err = queryRow(db, byToken+" UNION ALL "+byToken, token, editedPrefix+token).Scan(&t.Request, &t.Digest)
		return t, optional(err)
	})
	return ticket, describe("read the journal", err)
}

// Records yields the matching records, oldest first. An error is the last thing yielded.
// If records are staged, it first lets the writer try them.
func (j *Journal) Records(ctx context.Context, filter model.HistoryFilter) iter.Seq2[model.Record, error] {
	return func(yield func(model.Record, error) bool) {
		isHistory := func(s *staged) bool { return s.key().kind == kindRecord || s.key().kind == kindAmendment }
		if slices.ContainsFunc(j.queue.all(), isHistory) {
			if err := await(ctx, j.Written()); err != nil {
				yield(model.Record{}, err)
				return
			}
		}
		history(ctx, filter, func(query func(executor) error) error {
			return j.read(ctx, historyPage, func(db *connection) error { return query(db) })
		})(yield)
	}
}

func lookupError(id model.RequestID, err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("request %q: %w", id, model.ErrNotFound)
	}
	return describe("look up request "+string(id), err)
}
