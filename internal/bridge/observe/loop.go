package observe

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// collect drains the watcher, which must not wait for a slow sink.
func (o *Observer) collect() {
	for {
		select {
		case event, open := <-o.watcher.Events:
			if !open {
				return
			}
			o.update(func() { o.work.changes[filepath.Clean(event.Name)] |= event.Op })
		case err, open := <-o.watcher.Errors:
			if !open {
				return
			}
			o.log.Debug("a change to the agents' files may have been missed", "error", err)
			o.update(func() { o.work.missedChanges = true })
		}
	}
}

// loop is the state of the one goroutine that reads files and calls the sink.
type loop struct {
	*Observer
	watches *watches
	// backlog are the targets with much to read. They take turns with fresh changes, so that a
	// thousand old transcripts never delay an interrupt.
	backlog []target
}

func (o *Observer) run() {
	l := loop{Observer: o, watches: newWatches(o.watcher, o.log)}
	var look <-chan time.Time
	for !o.closed() {
		if look == nil && len(l.watches.unwatched) > 0 {
			look = time.After(lookInterval)
		}
		if len(l.backlog) == 0 {
			select {
			case <-look:
				look = nil
				l.update(func() { maps.Copy(l.work.recheck, l.watches.unwatched) })
			case <-o.wake:
			case <-o.done:
				return
			}
		}
		l.round()
	}
}

func (l *loop) round() {
	l.mu.Lock()
	work := l.work
	l.work = newWork()
	l.mu.Unlock()

	for _, s := range work.added {
		if t, ok := s.(*tail); ok {
			t.findStart()
		}
		l.watches.place(s)
		if r, ok := s.(*registry); ok {
			l.read(r)
		} else {
			l.backlog = append(l.backlog, s)
		}
	}
	for _, s := range work.dropped {
		l.watches.remove(s)
	}
	for _, others := range work.otherPaths {
		for _, other := range others {
			l.switchIfBetter(other)
		}
	}
	l.applyChanges(work)
	if len(l.backlog) > 0 {
		next := l.backlog[0]
		l.backlog = slices.Delete(l.backlog, 0, 1)
		l.read(next)
	}
}

// switchIfBetter follows a session's transcript at another path, if that one is better.
func (l *loop) switchIfBetter(other *tail) {
	l.mu.Lock()
	current := l.tails[other.key]
	l.mu.Unlock()
	if current == nil || !isBetterPath(other.file, current.file) {
		return
	}
	l.update(func() {
		if l.tails[other.key] == current {
			l.unfollowLocked(other.key)
			l.tails[other.key] = other
			l.work.added = append(l.work.added, other)
		}
	})
}

// isBetterPath reports whether to leave one path of a transcript for another. A
// path worked out from a registry can be wrong, or be a second name for the file.
func isBetterPath(other, current string) bool {
	currentInfo, err := os.Stat(current)
	if err != nil {
		return other != current
	}
	otherInfo, err := os.Stat(other)
	return err == nil && !os.SameFile(otherInfo, currentInfo)
}

func (l *loop) applyChanges(work work) {
	due := map[target]struct{}{}
	if work.missedChanges {
		due = l.watches.invalidateAll()
	}
	for path, op := range work.changes {
		l.watches.noteChange(path, op, due)
	}
	for s := range due {
		l.watches.place(s)
		l.read(s)
	}
	// There is no event when a folder further up is moved, or when the system could
	// not add a watch. So the watch is checked again each time that a session reports.
	for s := range work.recheck {
		if l.watches.has(s) && !l.watches.isCurrent(s) {
			l.watches.place(s)
			l.read(s)
		}
	}
	for path := range work.changes {
		for s := range l.watches.at(filepath.Dir(path)) {
			if r, ok := s.(*registry); ok && !l.closed() {
				r.readEntry(l.sink, filepath.Base(path))
			}
		}
	}
}

func (l *loop) read(s target) {
	if !l.closed() && s.read(l.sink) && !slices.Contains(l.backlog, s) {
		l.backlog = append(l.backlog, s)
	}
}
