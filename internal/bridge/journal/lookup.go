package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/agenttui/agenttui/model"
)

// Saved is what a bridge left for the next one.
type Saved struct {
	Sessions [][]byte
	Bindings []byte
}

// Saved returns the sessions and bindings as they were last flushed.
func (j *Journal) Saved(ctx context.Context) (Saved, error) {
	var saved Saved
	err := queryRow(j.db, "SELECT saved FROM bindings").Scan(&saved.Bindings)
	if err == nil || errors.Is(err, sql.ErrNoRows) {
		saved.Sessions, err = selectColumn[[]byte](ctx, j.db, "SELECT saved FROM sessions")
	}
	return saved, describe("read the journal", err)
}

// Record returns how a request ended.
func (j *Journal) Record(id model.RequestID) (model.Record, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if staged := j.staged.record(id); staged != nil {
		return *staged, nil
	}
	record, err := selectRecord(j.db, id)
	return record, lookupError(id, err)
}

// EndedWithPrefix returns up to two ended requests whose ids start with prefix.
func (j *Journal) EndedWithPrefix(ctx context.Context, prefix model.RequestID) ([]model.RequestID, error) {
	ids, err := selectColumn[model.RequestID](ctx, j.db, "SELECT request FROM records WHERE request >= ?1 AND request < ?1 || '~' LIMIT 2", prefix)
	return ids, describe("read the journal", err)
}

// Detail returns a request's content and payload.
func (j *Journal) Detail(id model.RequestID) (model.Detail, error) {
	j.mu.Lock()
	detail, staged := j.staged.details[id]
	j.mu.Unlock()
	if staged {
		return detail, nil
	}
	detail.ID = id
	err := queryRow(j.db, "SELECT content, payload FROM details WHERE request = ?", id).Scan(asJSON(&detail.Content), &detail.Payload)
	return detail, lookupError(id, err)
}

// Ticket returns what a token was given for. The zero Ticket means nothing.
func (j *Journal) Ticket(token string) (Ticket, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	ticket, staged := j.staged.tickets[token]
	if staged {
		return ticket, nil
	}
	err := queryRow(j.db, "SELECT request, digest FROM tickets WHERE token = ?", token).Scan(&ticket.Request, &ticket.Digest)
	if errors.Is(err, sql.ErrNoRows) {
		return Ticket{}, nil
	}
	return ticket, describe("read the journal", err)
}

func lookupError(id model.RequestID, err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("request %q: %w", id, model.ErrNotFound)
	}
	return describe("look up request "+string(id), err)
}

func selectColumn[T any](ctx context.Context, db *sql.DB, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}
