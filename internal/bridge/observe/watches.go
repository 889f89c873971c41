package observe

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

// maxPlacings bounds the chase after a path that keeps changing.
const maxPlacings = 64

// spot is where a subject is watched from: the subject itself, or while that is
// missing, the nearest folder above it. Its paths have their links resolved,
// since the system reports a file under one name only.
type spot struct {
	anchor string
	// awaited is the entry of anchor that leads to a missing subject.
	awaited string
}

// anchor is one watch, shared by the subjects that need it.
type anchor struct {
	// watched is the file that the watch is on. It is nil when there is no watch to trust.
	watched fs.FileInfo
	// subjects are indexed by the entry that they await, or by "".
	subjects map[string]map[subject]struct{}
}

// watches keeps a watch in place for each subject, as files come and go.
type watches struct {
	watcher *fsnotify.Watcher
	log     *slog.Logger
	anchors map[string]*anchor
	spots   map[subject]spot
	warned  bool
}

func newWatches(watcher *fsnotify.Watcher, log *slog.Logger) *watches {
	return &watches{watcher: watcher, log: log, anchors: map[string]*anchor{}, spots: map[subject]spot{}}
}

func locate(path string) (spot, fs.FileInfo) {
	for awaited := ""; ; path, awaited = filepath.Dir(path), filepath.Base(path) {
		info, err := os.Stat(path)
		if err == nil && (info.IsDir() || awaited == "" && info.Mode().IsRegular()) {
			if resolved, err := filepath.EvalSymlinks(path); err == nil {
				return spot{anchor: resolved, awaited: awaited}, info
			}
		}
		if path == filepath.Dir(path) {
			return spot{anchor: path, awaited: awaited}, nil
		}
	}
}

func (w *watches) holds(s subject) bool {
	_, ok := w.spots[s]
	return ok
}

// sound reports whether the subject's watch is where it belongs.
func (w *watches) sound(s subject) bool {
	placed, ok := w.spots[s]
	if !ok {
		return false
	}
	watched := w.anchors[placed.anchor].watched
	if placed.awaited == "" { // the usual case, asked on every report, takes one system call
		info, err := os.Stat(s.path())
		return err == nil && os.SameFile(watched, info)
	}
	at, info := locate(s.path())
	return placed == at && os.SameFile(watched, info)
}

// place watches a subject from the right spot. It looks again after each move,
// since the path may have changed before the new watch began.
func (w *watches) place(s subject) {
	for range maxPlacings {
		if w.sound(s) {
			return
		}
		at, info := locate(s.path())
		if w.spots[s] != at {
			w.remove(s)
			w.add(s, at)
		}
		if a := w.anchors[at.anchor]; !os.SameFile(a.watched, info) && !w.watch(a, at.anchor, info) {
			return
		}
	}
}

func (w *watches) add(s subject, at spot) {
	w.spots[s] = at
	if w.anchors[at.anchor] == nil {
		w.anchors[at.anchor] = &anchor{subjects: map[string]map[subject]struct{}{}}
	}
	subjects := w.anchors[at.anchor].subjects
	if subjects[at.awaited] == nil {
		subjects[at.awaited] = map[subject]struct{}{}
	}
	subjects[at.awaited][s] = struct{}{}
}

// watch begins a new watch, and reports false if there is no use in trying again.
func (w *watches) watch(a *anchor, path string, info fs.FileInfo) bool {
	a.watched = nil
	if w.watcher == nil {
		return false
	}
	w.unwatch(path)
	switch err := w.watcher.Add(path); {
	case err == nil:
		a.watched = info
	case errors.Is(err, fs.ErrNotExist):
	default:
		if !w.warned && !errors.Is(err, fsnotify.ErrClosed) {
			w.warned = true
			w.log.Warn("cannot watch a file, so it is read only when its session reports", "path", path, "error", err)
		}
		return false
	}
	return true
}

func (w *watches) unwatch(path string) {
	if w.watcher != nil {
		_ = w.watcher.Remove(path) // it may have gone with its file
	}
}

func (w *watches) remove(s subject) {
	at, ok := w.spots[s]
	if !ok {
		return
	}
	delete(w.spots, s)
	subjects := w.anchors[at.anchor].subjects
	if delete(subjects[at.awaited], s); len(subjects[at.awaited]) == 0 {
		delete(subjects, at.awaited)
	}
	if len(subjects) == 0 {
		delete(w.anchors, at.anchor)
		w.unwatch(at.anchor)
	}
}

// at returns the subjects that exist at this path.
func (w *watches) at(path string) map[subject]struct{} {
	if a, ok := w.anchors[path]; ok {
		return a.subjects[""]
	}
	return nil
}

// noteChange adds to due the subjects that a change may concern.
func (w *watches) noteChange(path string, op fsnotify.Op, due map[subject]struct{}) {
	if a, ok := w.anchors[path]; ok {
		// A new file can get the number of the one just removed, so only the event tells.
		if op.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
			a.watched = nil
		}
		for _, subjects := range a.subjects {
			maps.Copy(due, subjects)
		}
	}
	if parent, ok := w.anchors[filepath.Dir(path)]; ok {
		maps.Copy(due, parent.subjects[filepath.Base(path)])
	}
}

// distrustAll marks every watch for renewal, and returns every subject.
func (w *watches) distrustAll() map[subject]struct{} {
	all := map[subject]struct{}{}
	for s, at := range w.spots {
		w.anchors[at.anchor].watched = nil
		all[s] = struct{}{}
	}
	return all
}
