package journal

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Reader reads history, whether or not a bridge is running.
type Reader struct {
	db      *sql.DB // nil when there is no journal yet
	version int
}

// OpenReader opens the journal at path. A missing one reads as empty.
func OpenReader(path string) (*Reader, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return &Reader{}, nil
	}
	db, err := connect(path, readOnly)
	if err != nil {
		return nil, err
	}
	version, err := schemaVersion(db)
	if err == nil && version > 0 && version <= len(migrations) {
		return &Reader{db: db, version: version}, nil
	}
	db.Close()
	if version > len(migrations) {
		return nil, fmt.Errorf("%s was written by a newer agenttui (format %d; this one reads up to %d): upgrade, or choose another folder with --home",
			path, version, len(migrations))
	}
	return &Reader{}, describe("read "+path, err)
}

// Close releases the database.
func (r *Reader) Close() error {
	if r.db == nil {
		return nil
	}
	return r.db.Close()
}

// Records yields the matching records, oldest first. An error is the last thing yielded.
func (r *Reader) Records(ctx context.Context, filter model.HistoryFilter) iter.Seq2[model.Record, error] {
	return func(yield func(model.Record, error) bool) {
		if r.db == nil {
			return
		}
		if err := r.scanRecords(ctx, filter, func(record model.Record) bool { return yield(record, nil) }); err != nil {
			yield(model.Record{}, describe("read history", err))
		}
	}
}

func (r *Reader) scanRecords(ctx context.Context, filter model.HistoryFilter, each func(model.Record) bool) error {
	query, args := historyQuery(filter)
	rows, err := r.db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var record model.Record
		if err := rows.Scan(asJSON(&record), asJSON(&record.Input)); err != nil {
			return err
		}
		if !each(record) {
			return nil
		}
	}
	return rows.Err()
}

func historyQuery(filter model.HistoryFilter) (query string, args []any) {
	where := "TRUE"
	if filter.Session != "" {
		where += " AND instr(session, ?) = 1"
		args = append(args, filter.Session)
	}
	if len(filter.Outcomes) > 0 {
		where += " AND outcome IN (?" + strings.Repeat(", ?", len(filter.Outcomes)-1) + ")"
		for _, outcome := range filter.Outcomes {
			args = append(args, outcome)
		}
	}
	if !filter.Since.IsZero() {
		where += " AND unix_ms >= ?"
		args = append(args, filter.Since.UnixMilli())
	}
	if filter.ToolUseID != "" {
		where += " AND tool_use_id = ?"
		args = append(args, filter.ToolUseID)
	}
	if filter.Last > 0 {
		where = "seq IN (SELECT seq FROM records WHERE " + where + " ORDER BY seq DESC LIMIT ?)"
		args = append(args, filter.Last)
	}
	input := "NULL"
	if filter.Full {
		input = "(SELECT content FROM details WHERE details.request = records.request)"
	}
	return "SELECT record, " + input + " FROM records WHERE " + where + " ORDER BY seq", args
}

// Check reads the whole database, and reports any damage.
func (r *Reader) Check(ctx context.Context) error {
	if r.db == nil {
		return nil
	}
	var verdict string
	err := r.db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict)
	if err == nil && verdict != "ok" {
		err = fmt.Errorf("%w: %s", ErrDamaged, verdict)
	}
	return describe("check the journal", err)
}

// jsonColumn scans a column of JSON, and leaves its target alone for NULL.
type jsonColumn[T any] struct{ target *T }

func asJSON[T any](target *T) sql.Scanner { return jsonColumn[T]{target} }

func (c jsonColumn[T]) Scan(column any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(column); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal(text.V, c.target)
}
