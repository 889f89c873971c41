package journal

import (
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
)

// readKind chooses a connection. Each kind has its own, so that neither a large
// request nor a long search delays the small look-ups that every request needs.
type readKind int

const (
	smallRow readKind = iota
	wholeDetail
	historyPage
	readKinds
)

// readConn is used for one read at a time.
type readConn struct {
	mu   sync.Mutex
	conn *connection
}

// connections are everything that is open on one journal file. Each
// is opened at the start and kept, since one that was opened later could find other
// files under the same names.
type connections struct {
	*database
	readPool *sql.DB
	readers  [readKinds]readConn
	files    *knownFiles
	// isDamaged is set by any read or write that meets damage.
	isDamaged atomic.Bool
}

func openConnections(path string, progress func(text string)) (_ *connections, err error) {
	c := &connections{}
	if c.database, err = openDatabase(path, progress); err != nil {
		return nil, err
	}
	if err = c.openReaders(path); err == nil {
		c.files, err = knowFiles(path, c.conn)
	}
	if err != nil {
		_ = c.close()
		return nil, err
	}
	return c, nil
}

func (c *connections) openReaders(path string) (err error) {
	if c.readPool, err = connect(path, readOnly); err != nil {
		return err
	}
	for kind := range readKinds {
		reader := &c.readers[kind]
		if reader.conn, err = newConnection(c.readPool); err != nil {
			return err
		}
		if _, err := pragma(reader.conn, "user_version"); err != nil { // the first read opens the log
			return err
		}
	}
	return nil
}

// close must not be called during a read.
func (c *connections) close() error {
	for kind := range readKinds {
		if conn := c.readers[kind].conn; conn != nil {
			conn.Close()
		}
	}
	if c.readPool != nil {
		c.readPool.Close()
	}
	if c.files != nil {
		defer c.files.close()
	}
	return c.database.close() // last, so that it can empty the log
}

func (c *connections) read(kind readKind, query func(*connection) error) error {
	reader := &c.readers[kind]
	reader.mu.Lock()
	defer reader.mu.Unlock()
	return c.noteDamage(markDamage(query(reader.conn)))
}

// noteDamage passes an error on, and has the writer repair the file if it comes of damage.
func (c *connections) noteDamage(err error) error {
	if errors.Is(err, ErrDamaged) {
		c.isDamaged.Store(true)
	}
	return err
}

// copyLog runs a checkpoint.
func (c *connections) copyLog(mode checkpointMode) error {
	defer c.files.remember() // even one that fails may have changed the file
	_, err := c.checkpoint(mode)
	return c.noteDamage(err)
}

func (c *connections) fault() fault {
	found := c.files.fault()
	if found == noFault && c.isDamaged.Load() {
		return damaged
	}
	return found
}
