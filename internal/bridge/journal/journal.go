package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	// maxBacklogBytes bounds the requests kept in memory while writes fail.
	maxBacklogBytes = 64 << 20
	pruneBatch      = 200
)

// Journal is the bridge's own handle on the database. Changes are staged, then
// flushed; what cannot be written stays staged, and look-ups still find it.
// It is safe for concurrent use.
type Journal struct {
	*Reader
	path   string
	file   fs.FileInfo
	writer *sql.DB

	mu     sync.Mutex
	staged batch
}

// Open opens or creates the journal.
func Open(path string) (*Journal, error) {
	writer, err := openForWriting(path)
	if err != nil {
		return nil, err
	}
	j := &Journal{path: path, writer: writer, staged: newBatch()}
	if j.file, err = os.Stat(path); err == nil {
		j.Reader, err = OpenReader(path)
	}
	if err != nil {
		writer.Close()
		return nil, err
	}
	return j, nil
}

// Close releases the database, and drops whatever has not been flushed.
func (j *Journal) Close() error { return errors.Join(j.Reader.Close(), j.writer.Close()) }

// Size is how large the database was when it was opened.
func (j *Journal) Size() int64 { return j.file.Size() }

func (j *Journal) stage(change func(*batch)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.staged)
}

// StageSession stages a saved session, or with nil its removal.
func (j *Journal) StageSession(key model.SessionKey, saved []byte) {
	j.stage(func(b *batch) { b.sessions[key] = saved })
}

// StageBindings stages the pane bindings.
func (j *Journal) StageBindings(saved []byte) { j.stage(func(b *batch) { b.bindings = saved }) }

// StageDetail stages a request's content and payload.
func (j *Journal) StageDetail(detail model.Detail) {
	j.stage(func(b *batch) { b.details[detail.ID] = detail })
}

// StageTicket stages what lets a sender come back for its request.
func (j *Journal) StageTicket(token string, ticket Ticket) {
	j.stage(func(b *batch) { b.tickets[token] = ticket })
}

// StageRecord stages an ending that is not a decision.
func (j *Journal) StageRecord(record model.Record) {
	j.stage(func(b *batch) { b.records = append(b.records, record) })
}

// IsBacklogged reports whether too much is waiting to be written to take on more.
func (j *Journal) IsBacklogged() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	size := 0
	for _, detail := range j.staged.details {
		size += 2*len(detail.Payload) + 1024
	}
	return size > maxBacklogBytes
}

// Flush writes what is staged. That survives a crash of the bridge, though
// not always a power cut.
func (j *Journal) Flush() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.staged.isEmpty() {
		return nil
	}
	return j.writeLocked(func(*sql.Tx) error { return nil })
}

// Commit writes what is staged and then a decision, and syncs both to disk.
func (j *Journal) Commit(record model.Record) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	// Writes to a deleted file succeed, and would be lost.
	if present, err := os.Stat(j.path); err != nil || !os.SameFile(present, j.file) {
		return fmt.Errorf("write the journal: %s has been removed", j.path)
	}
	if err := exec(j.writer, "PRAGMA synchronous = FULL"); err != nil {
		return describe("write the journal", err)
	}
	err := j.writeLocked(func(tx *sql.Tx) error { return insertRecord(tx, record) })
	_ = exec(j.writer, "PRAGMA synchronous = NORMAL") // failing here costs only speed
	return err
}

func (j *Journal) writeLocked(then func(*sql.Tx) error) error {
	err := transact(j.writer, func(tx *sql.Tx) error {
		if err := j.staged.write(tx); err != nil {
			return err
		}
		return then(tx)
	})
	if err == nil {
		j.staged = newBatch()
	}
	return describe("write the journal", err)
}

// Amend changes a record in all but its ending, and returns it.
func (j *Journal) Amend(id model.RequestID, amend func(model.Record) model.Record) (model.Record, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if staged := j.staged.record(id); staged != nil {
		*staged = amend(*staged)
		return *staged, nil
	}
	record, err := amendRecord(j.writer, id, amend)
	return record, lookupError(id, err)
}

// Prune removes the history from before a time, a little at once so as not to hold up writes.
func (j *Journal) Prune(ctx context.Context, before time.Time) error {
	const oldest = "(SELECT request FROM records WHERE unix_ms < ? ORDER BY unix_ms, seq LIMIT ?)"
	for ctx.Err() == nil {
		var remaining bool
		if err := queryRow(j.db, "SELECT EXISTS "+oldest, before.UnixMilli(), 1).Scan(&remaining); err != nil || !remaining {
			return describe("prune the journal", err)
		}
		err := transact(j.writer, func(tx *sql.Tx) error {
			for _, table := range []string{"details", "tickets", "records"} {
				if err := exec(tx, "DELETE FROM "+table+" WHERE request IN "+oldest, before.UnixMilli(), pruneBatch); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return describe("prune the journal", err)
		}
	}
	return nil
}
