package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"syscall"

	"github.com/agenttui/agenttui/internal/bridge/journal/rawfile"
)

const (
	// checkpointPages keeps the write-ahead log under 4 MB.
	checkpointPages = 900
	// largeWrite is the size from which a change gets a transaction of its own.
	largeWrite = 256 << 10
	// probeSize is more than a request of ordinary size and its decision need.
	probeSize = 32 << 10
)

// database is the connection that writes to one file. Only the writer uses it.
type database struct {
	pool *sql.DB
	conn *connection
	// settings are the pragmas as last set, to save setting them for every commit.
	settings map[string]int64
}

// openDatabase brings the file up to date.
func openDatabase(path string, progress func(text string)) (*database, error) {
	pool, err := connect(path, readWrite)
	if err != nil {
		return nil, err
	}
	d := &database{pool: pool, settings: map[string]int64{}}
	if d.conn, err = newConnection(pool); err != nil {
		pool.Close()
		return nil, err
	}
	err = transact(d.conn, func(tx executor) error {
		if err := createTables(tx, baseTables+extraTables); err != nil {
			return err
		}
		return migrate(tx, progress)
	})
	if err != nil {
		_ = d.close()
		return nil, err
	}
	return d, nil
}

func (d *database) close() error { return errors.Join(d.conn.Close(), d.pool.Close()) }

// commitOptions say how a transaction is to be written.
type commitOptions struct {
	synced bool
	// size estimates the bytes that it adds.
	size int
}

// commit runs work in a transaction. It passes the connection itself, which [blobio] needs.
func (d *database) commit(options commitOptions, work func(tx *connection) error) error {
	// The log would take pages that a limited file can never be given, and then no
	// checkpoint could empty it. So SQLite is told of the limit. A large write
	// must also leave a quarter of it for the ordinary ones to come.
	limit := fileSizeLimit()
	room := limit
	if options.size >= largeWrite && limit < noLimit {
		room -= limit / 4
	}
	synchronous := syncAtCheckpoint
	if options.synced {
		synchronous = syncAtCommit
	}
	err := markDamage(errors.Join(d.set("synchronous", synchronous), d.set("max_page_count", max(1, room/rawfile.PageSize))))
	if err == nil {
		err = markDamage(transact(d.conn, func(executor) error { return work(d.conn) }))
	}
	if err != nil && limit < noLimit {
		return fmt.Errorf("%w, with files limited to %d KB (ulimit -f)", err, limit>>10)
	}
	return err
}

// The values of SQLite's synchronous pragma, which it calls NORMAL and FULL.
const (
	syncAtCheckpoint int64 = 1
	syncAtCommit     int64 = 2
)

func (d *database) set(pragma string, value int64) error {
	if d.settings[pragma] == value {
		return nil
	}
	if err := exec(d.conn, fmt.Sprintf("PRAGMA %s = %d", pragma, value)); err != nil {
		return err
	}
	d.settings[pragma] = value
	return nil
}

// noLimit is the size of the largest database that SQLite is asked to allow.
const noLimit = math.MaxInt32 * rawfile.PageSize

func fileSizeLimit() int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit) != nil {
		return noLimit
	}
	return int64(min(limit.Cur, noLimit))
}

// probe finds out whether a decision could be recorded now, and leaves nothing behind.
func (d *database) probe() error {
	return d.commit(commitOptions{synced: true}, func(tx *connection) error {
		return exec(tx, "INSERT OR REPLACE INTO details VALUES ('', '{}', randomblob(?)); DELETE FROM details WHERE request = ''", probeSize)
	})
}

// checkpointMode is an argument of SQLite's wal_checkpoint.
type checkpointMode string

const (
	// countOnly copies nothing.
	countOnly checkpointMode = "NOOP"
	// copyFree copies the pages that no reader needs, and waits for nobody.
	copyFree checkpointMode = "PASSIVE"
	// copyAll waits briefly for readers, and gives the log's space back.
	copyAll checkpointMode = "TRUNCATE"
)

// checkpoint copies the log to the main file, and returns how many pages the log has.
func (d *database) checkpoint(mode checkpointMode) (logged int64, err error) {
	var busy bool
	var copied int64
	if err = queryRow(d.conn, "PRAGMA wal_checkpoint("+string(mode)+")").Scan(&busy, &logged, &copied); err == nil && busy {
		err = errors.New("another program is using the journal")
	}
	return logged, markDamage(err)
}

func (d *database) needsCheckpoint() bool {
	logged, err := d.checkpoint(countOnly)
	return err == nil && logged >= min(checkpointPages, fileSizeLimit()/4/rawfile.PageSize)
}
