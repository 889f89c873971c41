// Package blobio reads and writes one large SQLite value a piece at a time.
//
// Through SQL, a value is copied whole by the driver and again by SQLite, and the
// driver's allocator never gives all of that memory back. SQLite has calls that
// avoid it (https://www.sqlite.org/c3ref/blob_open.html), but the driver does not
// offer them, so this package makes them on the driver's connection.
package blobio

import (
	"database/sql"
	"errors"
	"io"
	"reflect"
	"slices"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

const pieceSize = 32 << 10

// Cell names a value in the main database.
type Cell struct {
	Table, Column string
	Row           int64
}

// Error is a failure that SQLite reported.
type Error struct {
	code    int32
	message string
}

func (e *Error) Error() string { return e.message }

// Code is SQLite's result code, as in the driver's own errors.
func (e *Error) Code() int { return int(e.code) }

// Write has fill write the bytes of a value that was inserted as a zeroblob of their length.
func Write(conn *sql.Conn, cell Cell, fill func(io.Writer) error) error {
	const writable = 1
	return use(conn, cell, writable, func(b *blob) error { return fill(b) })
}

// Read returns a text or a blob. It fails for NULL.
func Read(conn *sql.Conn, cell Cell) (value []byte, err error) {
	const readOnly = 0
	err = use(conn, cell, readOnly, func(b *blob) error {
		value = make([]byte, sqlite3.Xsqlite3_blob_bytes(b.tls, b.handle))
		for piece := range slices.Chunk(value, pieceSize) {
			if err := b.transfer(sqlite3.Xsqlite3_blob_read, len(piece)); err != nil {
				return err
			}
			copy(piece, libc.GoBytes(b.buffer, len(piece)))
		}
		return nil
	})
	return value, err
}

// blob is an open value. Its pointers are to SQLite's memory, not Go's.
type blob struct {
	tls            *libc.TLS
	handle, buffer uintptr
	offset         int32
}

func use(conn *sql.Conn, cell Cell, flags int32, work func(*blob) error) error {
	return conn.Raw(func(driverConn any) error {
		// The driver does not export its sqlite3 pointer. If a new version moves it, every test of the journal's details fails here.
		db := reflect.Indirect(reflect.ValueOf(driverConn)).FieldByName("db")
		if db.Kind() != reflect.Uintptr {
			return errors.New("this version of the SQLite driver has no connection handle where it is expected")
		}
		b := &blob{tls: libc.NewTLS()}
		defer b.tls.Close()
		b.buffer = b.tls.Alloc(pieceSize)
		defer b.tls.Free(pieceSize)
		if err := b.open(uintptr(db.Uint()), cell, flags); err != nil {
			return err
		}
		err := work(b)
		if closeErr := b.check(sqlite3.Xsqlite3_blob_close(b.tls, b.handle)); err == nil {
			return closeErr
		}
		return err
	})
}

func (b *blob) open(db uintptr, cell Cell, flags int32) error {
	var names []uintptr
	for _, name := range []string{"main", cell.Table, cell.Column} {
		text, err := libc.CString(name)
		if err != nil {
			return err
		}
		defer libc.Xfree(b.tls, text)
		names = append(names, text)
	}
	err := b.check(sqlite3.Xsqlite3_blob_open(b.tls, db, names[0], names[1], names[2], cell.Row, flags, b.buffer))
	b.handle = libc.AtomicLoadPUintptr(b.buffer)
	return err
}

func (b *blob) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, pieceSize) {
		copy(libc.GoBytes(b.buffer, len(piece)), piece)
		if err := b.transfer(sqlite3.Xsqlite3_blob_write, len(piece)); err != nil {
			return written, err
		}
		written += len(piece)
	}
	return written, nil
}

// transfer moves the next bytes between the value and the buffer.
func (b *blob) transfer(call func(tls *libc.TLS, handle, buffer uintptr, size, offset int32) int32, size int) error {
	code := call(b.tls, b.handle, b.buffer, int32(size), b.offset)
	b.offset += int32(size)
	return b.check(code)
}

func (b *blob) check(code int32) error {
	if code == sqlite3.SQLITE_OK {
		return nil
	}
	return &Error{code: code, message: libc.GoString(sqlite3.Xsqlite3_errstr(b.tls, code))}
}
