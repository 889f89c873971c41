// Package ttywatch tells whether terminals have been read or written, without
// opening them and without learning what passed.
package ttywatch

import (
	"time"

	"golang.org/x/sys/unix"
)

// Use is what the programs on a terminal have done with it. Read means that keys were typed.
type Use struct{ Read, Written bool }

// UseSince returns what may have been done with a terminal since a time, going
// by the file's own times. If those are too coarse or cannot be read, it says yes.
func UseSince(path string, since time.Time) Use {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return Use{Read: true, Written: true}
	}
	from := since.Unix() / timeGrain
	return Use{Read: stat.Atim.Sec/timeGrain >= from, Written: stat.Mtim.Sec/timeGrain >= from}
}

// Watch follows some terminals. It is not safe for concurrent use.
type Watch struct {
	paths  []string
	looked time.Time
	// events is nil where the kernel gives none, and the files' times have to do.
	events *events
}

// New starts a watch, which must be closed.
func New(paths []string) *Watch {
	return &Watch{paths: paths, looked: time.Now(), events: openEvents(paths)}
}

// Take returns what has been done with any of the terminals since the last call. It never waits.
func (w *Watch) Take() Use {
	if w.events != nil {
		return w.events.take()
	}
	var all Use
	since := w.looked
	w.looked = time.Now()
	for _, path := range w.paths {
		use := UseSince(path, since)
		all = Use{Read: all.Read || use.Read, Written: all.Written || use.Written}
	}
	return all
}

// Close ends the watch.
func (w *Watch) Close() {
	if w.events != nil {
		w.events.close()
	}
}
