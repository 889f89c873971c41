package spool

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/safefile"
)

// retryInterval is for a spool that was removed, cannot be watched, or could not be read.
const retryInterval = time.Second

// Sink is told what a [Reader] finds, one call at a time.
type Sink struct {
	// Entry gets each entry of this launch, oldest first.
	Entry func(Entry)
	// Invalid is told of a file that is no such entry.
	Invalid func(error)
	// Overflowed is told how many entries gave way to newer ones.
	Overflowed func(count int)
}

// Reader is the bridge's end of the spool. It is safe for concurrent use.
type Reader struct {
	dir, secret string
	sink        Sink

	mu sync.Mutex
	// folder is the one that this launch made. A later launch may have another at the same path.
	folder os.FileInfo
	// overflowed is how much of the overflow file has been reported.
	overflowed int64
}

// Open makes an empty spool. What an earlier launch left in it is dropped.
func Open(dir, secret string, sink Sink) (*Reader, error) {
	if left, _ := entryNames(dir); len(left) > 0 {
		sink.Invalid(fmt.Errorf("%d late events were meant for an earlier launch of the bridge", len(left)))
	}
	_ = os.RemoveAll(dir) // a failure shows in the next step
	r := &Reader{dir: dir, secret: secret, sink: sink}
	if err := r.create(); err != nil {
		return nil, fmt.Errorf("make the spool: %w", err)
	}
	return r, nil
}

func (r *Reader) create() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err = os.Mkdir(r.dir, 0o700); err == nil {
		r.overflowed = 0
		r.folder, err = os.Stat(r.dir)
	}
	return err
}

func (r *Reader) isOursLocked() bool {
	present, err := os.Stat(r.dir)
	return err == nil && os.SameFile(present, r.folder)
}

// Close removes the spool.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.isOursLocked() {
		os.RemoveAll(r.dir)
	}
}

// Drain returns once the sink has had every entry that was there at the call,
// and reports whether it could read them. With an empty spool it waits for nobody.
func (r *Reader) Drain() (done bool) {
	if names, err := entryNames(r.dir); len(names) == 0 {
		return !proc.IsOutOfFiles(err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.isOursLocked() {
		return true
	}
	if info, err := os.Stat(filepath.Join(r.dir, overflowFile)); err == nil && info.Size() > r.overflowed {
		r.sink.Overflowed(int(info.Size() - r.overflowed))
		r.overflowed = info.Size()
	}
	names, err := entryNames(r.dir)
	for _, name := range names {
		path := filepath.Join(r.dir, name)
		switch entry, err := r.read(path); {
		case err == nil:
			r.sink.Entry(entry)
		case proc.IsOutOfFiles(err):
			return false
		case !errors.Is(err, os.ErrNotExist): // one that has gone is counted as overflow
			r.sink.Invalid(err)
		}
		// Only now, so that another caller does not find the spool empty and go ahead of this entry.
		os.RemoveAll(path)
	}
	return !proc.IsOutOfFiles(err)
}

func (r *Reader) read(path string) (entry Entry, err error) {
	text, err := safefile.ReadFile(path, maxEntryBytes)
	if err != nil {
		return entry, err
	}
	if err := json.Unmarshal(text, &entry); err != nil {
		return entry, fmt.Errorf("a late event is malformed: %w", err)
	}
	if subtle.ConstantTimeCompare([]byte(entry.Secret), []byte(r.secret)) != 1 || len(entry.Chain) == 0 {
		return entry, errors.New("a late event was not meant for this launch of the bridge")
	}
	return entry, nil
}

// Follow drains the spool whenever a sender adds to it, until ctx ends.
func (r *Reader) Follow(ctx context.Context) {
	var changes <-chan fsnotify.Event
	var missed <-chan error
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		changes, missed = watcher.Events, watcher.Errors
	}
	for {
		watched := watcher != nil && watcher.Add(r.dir) == nil
		var retry <-chan time.Time
		if !r.Drain() || !watched {
			retry = time.After(retryInterval)
		}
		select {
		case <-changes:
		case <-missed: //nolint:errcheck // whatever was missed, the next Drain finds it
		case <-retry:
			// If it was removed, it is made again only now, so as not to fight the removal of the whole folder.
			_ = r.create()
		case <-ctx.Done():
			return
		}
	}
}
