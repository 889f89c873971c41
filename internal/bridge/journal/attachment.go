package journal

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"sync/atomic"
)

// readKind says which connections a read may use. History has its own, so that a long search delays no look-up.
type readKind int

const (
	lookUp readKind = iota
	historyPage
)

var connectionsFor = [...]int{lookUp: 2, historyPage: 1}

// attachment is everything that is open on one journal file. Every connection
// is opened at the start and kept, since one that was opened later could find other
// files under the same names.
type attachment struct {
	*database
	readers *sql.DB
	idle    [len(connectionsFor)]chan *sql.Conn
	files   openFiles
	index   fs.FileInfo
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
	if a.readers, err = connect(path, readOnly); err != nil {
		return err
	}
	for kind, count := range connectionsFor {
		a.idle[kind] = make(chan *sql.Conn, count)
		for range count {
			conn, err := a.readers.Conn(context.Background())
			if err != nil {
				return err
			}
			a.idle[kind] <- conn
			if _, err := pragma(conn, "user_version"); err != nil { // the first read opens the log
				return err
			}
		}
	}
	return nil
}

// close must not be called during a read.
func (a *attachment) close() error {
	for _, idle := range a.idle {
		for len(idle) > 0 {
			(<-idle).Close()
		}
	}
	if a.readers != nil {
		a.readers.Close()
	}
	defer a.files.close()
	return a.database.close() // last, so that it can empty the log
}

func (a *attachment) read(kind readKind, query func(*sql.Conn) error) error {
	conn := <-a.idle[kind]
	defer func() { a.idle[kind] <- conn }()
	return a.noteDamage(markDamage(query(conn)))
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

// fault must be asked around every commit, since SQLite goes on writing to a deleted file without an error.
func (a *attachment) fault() fault {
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
	case a.damage.Load() != nil:
		return damaged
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
