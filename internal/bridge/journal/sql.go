package journal

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	_ "modernc.org/sqlite" // the driver
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDamaged matches every error that comes of a corrupt database.
var ErrDamaged = errors.New("the journal is damaged")

const (
	readOnly = "mode=ro&_pragma=cache_size(-512)"
	// On macOS, fsync leaves a write in the drive's cache unless fullfsync is on.
	// Checkpoints are left to [database.checkpoint].
	readWrite = "mode=rw&_txlock=immediate&_pragma=cache_size(-1024)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)" +
		"&_pragma=fullfsync(1)&_pragma=checkpoint_fullfsync(1)&_pragma=wal_autocheckpoint(0)&_pragma=journal_size_limit(4194304)"
	// A draft is synced once, when it is complete.
	draftMode = "mode=rw&_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)"
)

func connect(path, mode string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(2000)&" + mode}
	return sql.Open("sqlite", address.String())
}

// executor is a database, a connection or a transaction. The functions below give it no
// context, because an interrupted connection is closed, and a write must not stop half way.
type executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func exec(db executor, query string, args ...any) error {
	_, err := db.ExecContext(context.Background(), query, args...)
	return err
}

func queryRow(db executor, query string, args ...any) *sql.Row {
	return db.QueryRowContext(context.Background(), query, args...)
}

// errEnough ends [eachRow] early, and is not passed on.
var errEnough = errors.New("enough rows")

func eachRow(db executor, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.QueryContext(context.Background(), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}

func selectColumn[T any](db executor, query string, args ...any) (values []T, err error) {
	err = eachRow(db, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		values = append(values, value)
		return err
	}, query, args...)
	return values, err
}

func pragma(db executor, name string) (value int64, err error) {
	err = queryRow(db, "PRAGMA "+name).Scan(&value)
	return value, err
}

// optional is for a row that need not exist.
func optional(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

type transactor interface {
	BeginTx(context.Context, *sql.TxOptions) (*sql.Tx, error)
}

func transact(db transactor, work func(executor) error) error {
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

// describe adds the action to an error, and makes it match [ErrDamaged] if it comes of damage.
func describe(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", action, markDamage(err))
}

// sqliteError is an error from the driver or from [blobio].
type sqliteError interface {
	error
	Code() int
}

func markDamage(err error) error {
	failure, ok := errors.AsType[sqliteError](err)
	if !ok || errors.Is(err, ErrDamaged) {
		return err
	}
	if kind := failure.Code() & 0xff; kind == sqlite3.SQLITE_CORRUPT || kind == sqlite3.SQLITE_NOTADB || failure.Code() == sqlite3.SQLITE_IOERR_SHORT_READ {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return err
}

// decode reads stored JSON. A failure is damage inside a value, which SQLite does not notice.
func decode[T any](text []byte, value *T) error {
	if err := json.Unmarshal(text, value); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}

// blob scans a column without the second copy that database/sql makes for a []byte.
// The driver has made one already.
type blob []byte

func (b *blob) Scan(column any) error {
	switch value := column.(type) {
	case []byte:
		*b = value
	case string:
		*b = blob(value)
	default:
		*b = nil
	}
	return nil
}
