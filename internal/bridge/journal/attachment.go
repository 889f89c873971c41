package journal

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
)

// readKind chooses a connection. Each kind has its own, so that neither a large
// request nor a long search delays the small look-ups that every request needs.
type readKind int

const (
	lookUp readKind = iota
	wholeDetail
	historyPage
	readKinds
)

// readConn is used for one read at a time.
type readConn struct {
	mu   sync.Mutex
	conn *sql.Conn
}

// attachment is everything that is open on one journal file. Every connection
// is opened at the start and kept, since one that was opened later could find other
// files under the same names.
type attachment struct {
	*database
	readPool *sql.DB
	readers  [readKinds]readConn
	files    openFiles
	index    fs.FileInfo
	// known is the main file as our last checkpoint left it.
	known fingerprint
	// damage is the latest sign of damage that anyone has met.
	damage atomic.Pointer[error]
}

// fingerprint shows when a file is overwritten in place, as cp does.
type fingerprint struct {
	size   int64
	header [100]byte
	// foreignCommits changes when another program writes through SQLite, which may change the main file too.
	foreignCommits int64
}

func attach(path string) (_ *attachment, err error) {
	a := &attachment{}
	if a.database, err = openDatabase(path); err != nil {
		return nil, err
	}
	if err = a.openReaders(path); err == nil {
		a.files, err = openRaw(path)
	}
	if err == nil {
		a.index, err = os.Stat(path + indexSuffix)
	}
	if err != nil {
		_ = a.close()
		return nil, err
	}
	a.remember()
	return a, nil
}

func (a *attachment) openReaders(path string) (err error) {
	if a.readPool, err = connect(path, readOnly); err != nil {
		return err
	}
	for kind := range readKinds {
		reader := &a.readers[kind]
		if reader.conn, err = a.readPool.Conn(context.Background()); err != nil {
			return err
		}
		if _, err := pragma(reader.conn, "user_version"); err != nil { // the first read opens the log
			return err
		}
	}
	return nil
}

// close must not be called during a read.
func (a *attachment) close() error {
	for kind := range readKinds {
		if conn := a.readers[kind].conn; conn != nil {
			conn.Close()
		}
	}
	if a.readPool != nil {
		a.readPool.Close()
	}
	defer a.files.close()
	return a.database.close() // last, so that it can empty the log
}

func (a *attachment) read(kind readKind, query func(*sql.Conn) error) error {
	reader := &a.readers[kind]
	reader.mu.Lock()
	defer reader.mu.Unlock()
	return a.noteDamage(markDamage(query(reader.conn)))
}

// noteDamage returns err.
func (a *attachment) noteDamage(err error) error {
	if errors.Is(err, ErrDamaged) {
		a.damage.Store(&err)
	}
	return err
}

func (a *attachment) fingerprint() (f fingerprint) {
	if info, err := a.files.main.Stat(); err == nil {
		f.size = info.Size()
	}
	_, _ = a.files.main.ReadAt(f.header[:], 0) // a short file leaves zeros
	return f
}

func (a *attachment) remember() {
	a.known = a.fingerprint()
	a.known.foreignCommits, _ = pragma(a.conn, "data_version") // the next write meets the same error
}

// copyLog runs a checkpoint.
func (a *attachment) copyLog(mode checkpointMode) error {
	defer a.remember() // even one that fails may have changed the file
	_, err := a.checkpoint(mode)
	return a.noteDamage(err)
}

// fault is what can be wrong with the files of an open journal.
type fault int

const (
	noFault fault = iota
	sideFilesGone
	damaged
	overwritten
	removed
	replaced
)

func (a *attachment) fault() fault {
	found := a.fileFault()
	if found == noFault && a.damage.Load() != nil {
		return damaged
	}
	return found
}

// fileFault must be asked around every commit, since SQLite goes on writing to a deleted file without an error.
func (a *attachment) fileFault() fault {
	path := a.files.path
	switch {
	case !isAt(path, a.files.main):
		if isMissing(path) {
			return removed
		}
		return replaced
	case a.isOverwritten():
		return overwritten
	case !isAt(path+logSuffix, a.files.log) || !isSame(path+indexSuffix, a.index):
		return sideFilesGone
	default:
		return noFault
	}
}

func (a *attachment) isOverwritten() bool {
	if now := a.fingerprint(); now.size == a.known.size && now.header == a.known.header {
		return false
	}
	commits, err := pragma(a.conn, "data_version")
	return err != nil || commits == a.known.foreignCommits
}
