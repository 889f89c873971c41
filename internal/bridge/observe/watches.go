package observe

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/agenttui/agenttui/internal/sys/filewatch"
)

const (
	// maxAttempts bounds the attempts to watch a path that keeps changing.
	maxAttempts = 64
	// lookInterval is how often a target that cannot be watched from nearby is looked for.
	lookInterval = 2 * time.Second
)

// watchPoint is where a target is watched from: the target itself, or while that is
// missing, the nearest of the agent's folders above it. Its paths have their links resolved,
// since the system reports a file under one name only.
type watchPoint struct {
	path string
	// awaited is the entry of path that leads to a missing target.
	awaited string
}

// sharedWatch is one watch, shared by the targets that need it.
type sharedWatch struct {
	// watched is the file that the watch is on. It is nil when there is no watch to trust.
	watched fs.FileInfo
	// targets are indexed by the entry that they await, or by "".
	targets map[string]map[target]struct{}
}

// watches keeps a watch in place for each target, as files come and go.
type watches struct {
	watcher *fsnotify.Watcher
	log     *slog.Logger
	byPath  map[string]*sharedWatch
	points  map[target]watchPoint
	// unwatched are the targets that have no watch point, and are looked for instead.
	unwatched map[target]struct{}
	warned    bool
}

func newWatches(watcher *fsnotify.Watcher, log *slog.Logger) *watches {
	return &watches{watcher: watcher, log: log, byPath: map[string]*sharedWatch{}, points: map[target]watchPoint{}, unwatched: map[target]struct{}{}}
}

// locate returns no file for a target that is too far from any folder that exists.
// On macOS, watching a folder opens all that is in it, and in one that is not the
// agent's own that asks the person for access to their Desktop and Documents.
func locate(s target) (watchPoint, fs.FileInfo) {
	path, awaited := s.path(), ""
	for range 1 + ownFolders(s) {
		info, err := os.Stat(path)
		if err == nil && (info.IsDir() && !filewatch.IsHome(path) || awaited == "" && info.Mode().IsRegular()) {
			if resolved, err := filepath.EvalSymlinks(path); err == nil {
				return watchPoint{path: resolved, awaited: awaited}, info
			}
		}
		if err == nil && info.IsDir() {
			break
		}
		path, awaited = filepath.Dir(path), filepath.Base(path)
	}
	return watchPoint{}, nil
}

// ownFolders is how many of the folders above a target are the agent's own.
func ownFolders(s target) int {
	if _, isTranscript := s.(*tail); isTranscript {
		return 2
	}
	return 1
}

func (w *watches) has(s target) bool {
	_, isWatched := w.points[s]
	_, isLookedFor := w.unwatched[s]
	return isWatched || isLookedFor
}

// isCurrent reports whether the target's watch is where it belongs.
func (w *watches) isCurrent(s target) bool {
	placed, ok := w.points[s]
	if !ok {
		return false
	}
	watched := w.byPath[placed.path].watched
	if placed.awaited == "" { // the usual case, asked on every report, takes one system call
		info, err := os.Stat(s.path())
		return err == nil && os.SameFile(watched, info)
	}
	at, info := locate(s)
	return placed == at && os.SameFile(watched, info)
}

// place watches a target from the right path. It looks again after each move,
// since the path may have changed before the new watch began.
func (w *watches) place(s target) {
	for range maxAttempts {
		if w.isCurrent(s) {
			return
		}
		at, info := locate(s)
		if info == nil {
			w.remove(s)
			w.unwatched[s] = struct{}{}
			return
		}
		if w.points[s] != at {
			w.remove(s)
			w.add(s, at)
		}
		if a := w.byPath[at.path]; !os.SameFile(a.watched, info) && !w.watch(a, at.path, info) {
			return
		}
	}
}

func (w *watches) add(s target, at watchPoint) {
	w.points[s] = at
	if w.byPath[at.path] == nil {
		w.byPath[at.path] = &sharedWatch{targets: map[string]map[target]struct{}{}}
	}
	targets := w.byPath[at.path].targets
	if targets[at.awaited] == nil {
		targets[at.awaited] = map[target]struct{}{}
	}
	targets[at.awaited][s] = struct{}{}
}

// watch begins a new watch, and reports false if there is no use in trying again.
func (w *watches) watch(a *sharedWatch, path string, info fs.FileInfo) bool {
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

func (w *watches) remove(s target) {
	delete(w.unwatched, s)
	at, ok := w.points[s]
	if !ok {
		return
	}
	delete(w.points, s)
	targets := w.byPath[at.path].targets
	if delete(targets[at.awaited], s); len(targets[at.awaited]) == 0 {
		delete(targets, at.awaited)
	}
	if len(targets) == 0 {
		delete(w.byPath, at.path)
		w.unwatch(at.path)
	}
}

// at returns the targets that exist at this path.
func (w *watches) at(path string) map[target]struct{} {
	if a, ok := w.byPath[path]; ok {
		return a.targets[""]
	}
	return nil
}

// noteChange adds to due the targets that a change may concern.
func (w *watches) noteChange(path string, op fsnotify.Op, due map[target]struct{}) {
	if a, ok := w.byPath[path]; ok {
		// A new file can get the inode of the one just removed, so only the event shows the change.
		if op.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
			a.watched = nil
		}
		for _, targets := range a.targets {
			maps.Copy(due, targets)
		}
	}
	if parent, ok := w.byPath[filepath.Dir(path)]; ok {
		maps.Copy(due, parent.targets[filepath.Base(path)])
	}
}

// invalidateAll marks every watch for renewal, and returns every target.
func (w *watches) invalidateAll() map[target]struct{} {
	all := map[target]struct{}{}
	for s, at := range w.points {
		w.byPath[at.path].watched = nil
		all[s] = struct{}{}
	}
	return all
}
