// Package journal keeps requests, outcomes, sessions and bindings in SQLite.
package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// migrations[n] takes the schema from version n to n+1. Append; never edit.
var migrations = []string{`
CREATE TABLE sessions (agent TEXT NOT NULL, id TEXT NOT NULL, saved BLOB NOT NULL, PRIMARY KEY (agent, id));
CREATE TABLE bindings (only INTEGER PRIMARY KEY CHECK (only = 1), saved BLOB NOT NULL);
CREATE TABLE details (request TEXT PRIMARY KEY, content TEXT NOT NULL, payload BLOB);
CREATE TABLE tickets (token TEXT PRIMARY KEY, request TEXT NOT NULL, digest TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX tickets_by_request ON tickets (request);
CREATE TABLE records (
	seq INTEGER PRIMARY KEY,
	request TEXT NOT NULL UNIQUE,
	unix_ms INTEGER NOT NULL,
	session TEXT NOT NULL,
	outcome TEXT NOT NULL,
	tool_use_id TEXT NOT NULL,
	record TEXT NOT NULL
);
CREATE INDEX records_by_time ON records (unix_ms);
CREATE INDEX records_by_tool_use ON records (tool_use_id);
`}

// ErrDamaged matches every error that comes of a corrupt database.
var ErrDamaged = errors.New("the journal is damaged")

const (
	readOnly  = "mode=ro"
	readWrite = "mode=rw&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(8388608)"
)

func connect(path, mode string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(2000)&" + mode}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, describe("open "+path, err)
	}
	return db, nil
}

// openForWriting creates or upgrades the database, and leaves a newer one untouched.
func openForWriting(path string) (*sql.DB, error) {
	// SQLite gives its side files the mode of this one. An existing file is not
	// opened, since closing it would drop this process's locks on it.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("create the journal: %w", err)
	}
	probe, err := OpenReader(path)
	if err != nil {
		return nil, err
	}
	current := probe.db != nil && probe.version == len(migrations)
	probe.Close()

	db, err := connect(path, readWrite)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // the sync setting belongs to a connection
	if !current {
		if err := transact(db, migrate); err != nil {
			db.Close()
			return nil, describe("prepare "+path, err)
		}
	}
	return db, nil
}

func migrate(tx *sql.Tx) error {
	version, err := schemaVersion(tx)
	if err != nil {
		return err
	}
	for ; version < len(migrations); version++ {
		if err := exec(tx, migrations[version]+fmt.Sprintf("PRAGMA user_version = %d;", version+1)); err != nil {
			return err
		}
	}
	return nil
}

// executor is a database or a transaction.
type executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// exec has no context, because a write must not be abandoned half way.
func exec(db executor, query string, args ...any) error {
	_, err := db.ExecContext(context.Background(), query, args...)
	return err
}

func queryRow(db executor, query string, args ...any) *sql.Row {
	return db.QueryRowContext(context.Background(), query, args...)
}

func schemaVersion(db executor) (version int, err error) {
	err = queryRow(db, "PRAGMA user_version").Scan(&version)
	return version, err
}

func transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return err
	}
	return tx.Commit()
}

func describe(action string, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		if code := failure.Code() & 0xff; code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB {
			err = fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	return fmt.Errorf("%s: %w", action, err)
}

// SetAside renames a damaged database, which must be closed, and returns its new path.
func SetAside(path string) (string, error) {
	aside := path + ".damaged-" + time.Now().UTC().Format("20060102T150405.000")
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("set the damaged journal aside: %w", err)
		}
	}
	return aside, nil
}
