package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"

	"github.com/agenttui/agenttui/model"
)

// Reader reads history, whether or not a bridge is running, and never changes the journal.
// It is for one goroutine.
type Reader struct {
	path string
	db   *sql.DB // nil when there is no journal yet
	// damage is set once db is a temporary copy of what could be read.
	damage error
}

// OpenReader opens the journal at path. A missing one reads as empty.
func OpenReader(ctx context.Context, path string) (*Reader, error) {
	db, err := openReadOnly(path)
	r := &Reader{path: path, db: db}
	if errors.Is(err, ErrDamaged) {
		err = r.useCopy(ctx, err)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// openReadOnly returns no database and no error if there is no journal yet.
func openReadOnly(path string) (*sql.DB, error) {
	if isMissing(path) {
		return nil, nil
	}
	db, err := connect(path, readOnly)
	if err != nil {
		return nil, describe("open "+path, err)
	}
	version, err := pragma(db, "user_version")
	if err == nil && version > 0 && version <= format() {
		return db, nil
	}
	db.Close()
	if version > format() {
		return nil, fmt.Errorf("%s was written by a newer agenttui (format %d; this one reads up to %d): upgrade, or choose another folder with --home",
			path, version, format())
	}
	return nil, describe("read "+path, err)
}

// Close releases the database.
func (r *Reader) Close() error {
	if r.db == nil {
		return nil
	}
	return r.db.Close()
}

// Records yields the matching records, oldest first. An error is the last thing yielded.
// If the journal is damaged, it yields all that can be read, and then an error that matches [ErrDamaged].
func (r *Reader) Records(ctx context.Context, filter model.HistoryFilter) iter.Seq2[model.Record, error] {
	return func(yield func(model.Record, error) bool) {
		if r.db == nil {
			return
		}
		for record, err := range history(ctx, filter, func(query func(executor) error) error { return r.read(ctx, query) }) {
			if !yield(record, err) || err != nil {
				return
			}
		}
		if r.damage != nil {
			yield(model.Record{}, fmt.Errorf("only what could be read is shown: %w", r.damage))
		}
	}
}

func (r *Reader) read(ctx context.Context, query func(executor) error) error {
	err := markDamage(query(r.db))
	if !errors.Is(err, ErrDamaged) || r.damage != nil {
		return err
	}
	if err := r.useCopy(ctx, describe("read "+r.path, err)); err != nil {
		return err
	}
	return query(r.db)
}

// useCopy goes on with a copy of what can be read, in a private file that SQLite removes.
func (r *Reader) useCopy(ctx context.Context, damage error) error {
	r.Close()
	files, err := openRaw(r.path)
	if err != nil {
		return errors.Join(damage, err)
	}
	defer files.close()
	db, err := sql.Open("sqlite", "")
	if err != nil {
		return errors.Join(damage, err)
	}
	db.SetMaxOpenConns(1) // each connection would have a file of its own
	if _, err := salvage(ctx, files, db); err != nil {
		return errors.Join(damage, err, db.Close())
	}
	r.db, r.damage = db, damage
	return nil
}
