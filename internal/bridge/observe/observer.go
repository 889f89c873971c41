// Package observe follows an agent's own files, its registry and its
// transcripts, for what hooks miss. It wakes only when a file changes, and its
// cost in goroutines does not grow with the number of sessions.
package observe

import (
	"log/slog"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/fsnotify/fsnotify"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// maxRegistries bounds the config folders, since any session may name a new one.
const maxRegistries = 256

// Sink is told what was seen, one call at a time and with no lock held.
type Sink interface {
	// Listed reports a live process whose listing is new or has changed.
	Listed(model.Process, agent.Listing)
	// Transcribed reports the events in new lines of a session's transcript.
	Transcribed(model.SessionKey, []model.Event)
	// Grew reports that more of a transcript has been read. isOld says that all of it was there before it was followed.
	Grew(key model.SessionKey, isOld bool)
	// Drifted reports what the adapter did not know in those lines or in an unreadable listing, and the agent's version.
	Drifted(model.SessionKey, agent.Drift)
}

// A target is a file or a folder that is observed. It need not exist.
type target interface {
	path() string
	// read tells the sink what is new in it, and reports whether more is left.
	read(Sink) (more bool)
}

// Observer watches registries and transcripts. Its methods never wait for the
// sink, so they may be called from it, or under a lock that it takes. Only
// Listing reads the disk.
type Observer struct {
	sink    Sink
	log     *slog.Logger
	watcher *fsnotify.Watcher // nil if the system could not make one
	wake    chan struct{}
	done    chan struct{}
	close   sync.Once
	running running

	mu         sync.Mutex
	registries map[string]*registry
	tails      map[model.SessionKey]*tail
	work       work
}

// work is what has come up since the last round. Repeats merge, so it stays
// small however far the sink falls behind.
type work struct {
	added, dropped []target
	recheck        map[target]struct{}
	// otherPaths are for sessions whose transcript is already followed at another path.
	otherPaths    map[model.SessionKey][]*tail
	changes       map[string]fsnotify.Op
	missedChanges bool
}

func newWork() work {
	return work{recheck: map[target]struct{}{}, otherPaths: map[model.SessionKey][]*tail{}, changes: map[string]fsnotify.Op{}}
}

// New starts an observer, which runs until it is closed.
func New(sink Sink, log *slog.Logger) *Observer {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	o := &Observer{
		sink: sink, log: log,
		wake: make(chan struct{}, 1), done: make(chan struct{}),
		registries: map[string]*registry{}, tails: map[model.SessionKey]*tail{}, work: newWork(),
	}
	if watcher, err := fsnotify.NewWatcher(); err != nil {
		log.Warn("cannot watch the agents' files, so they are read only when a session reports", "error", err)
	} else {
		o.watcher = watcher
		go o.collect()
	}
	go o.run()
	return o
}

// WatchConfig reports the live entries in an agent's registry, now and as they
// change. The folder may appear later. A repeated call costs next to nothing.
func (o *Observer) WatchConfig(a agent.Lister, dir string) {
	if !filepath.IsAbs(dir) {
		return
	}
	dir = filepath.Clean(dir)
	o.update(func() {
		if known, ok := o.registries[a.RegistryDir(dir)]; ok {
			o.work.recheck[known] = struct{}{}
		} else if len(o.registries) < maxRegistries {
			added := newRegistry(a, dir, &o.running)
			o.registries[added.path()] = added
			o.work.added = append(o.work.added, added)
		}
	})
}

// Listing reads afresh what the watched registries say of a process. It reports
// false if they have no entry for it, or one left by an earlier owner of its pid.
// An entry with no start time cannot be checked, and is passed on as it is.
func (o *Observer) Listing(process model.Process) (agent.Listing, bool) {
	o.mu.Lock()
	registries := make([]*registry, 0, len(o.registries))
	for _, r := range o.registries {
		registries = append(registries, r)
	}
	o.mu.Unlock()
	for _, r := range registries {
		if listing, ok := r.lookUp(process); ok {
			return listing, true
		}
	}
	return agent.Listing{}, false
}

// NoteProcess says which session a process runs, so that its listing is found
// even under another pid, as a sandbox gives it.
func (o *Observer) NoteProcess(process model.Process, key model.SessionKey) {
	if !o.running.set(process, key) {
		return
	}
	o.update(func() {
		for _, r := range o.registries {
			for _, number := range r.filesOf(key) {
				o.work.changes[filepath.Join(r.path(), strconv.Itoa(number)+".json")] |= fsnotify.Write
			}
		}
	})
}

// ForgetProcess undoes [Observer.NoteProcess], for a process that has exited.
func (o *Observer) ForgetProcess(process model.Process) { o.running.forget(process) }

// Follow reports the events that are added to a transcript from now on. From
// what it contains already, only the facts near its end are reported.
func (o *Observer) Follow(key model.SessionKey, a agent.TranscriptDecoder, transcript string) {
	if !filepath.IsAbs(transcript) {
		return
	}
	transcript = filepath.Clean(transcript)
	o.update(func() {
		current, following := o.tails[key]
		if !following {
			o.tails[key] = newTail(key, a, transcript)
			o.work.added = append(o.work.added, o.tails[key])
			return
		}
		o.work.recheck[current] = struct{}{}
		// Choosing between two paths takes a look at the disk, which is left to the loop.
		others := o.work.otherPaths[key]
		if current.file != transcript && !slices.ContainsFunc(others, func(t *tail) bool { return t.file == transcript }) {
			o.work.otherPaths[key] = append(others, newTail(key, a, transcript))
		}
	})
}

// Unfollow stops following a session's transcript. A report that is already
// under way may still arrive.
func (o *Observer) Unfollow(key model.SessionKey) {
	o.update(func() {
		delete(o.work.otherPaths, key)
		o.unfollowLocked(key)
	})
}

func (o *Observer) unfollowLocked(key model.SessionKey) {
	if current, ok := o.tails[key]; ok {
		delete(o.tails, key)
		current.dropped.Store(true)
		o.work.dropped = append(o.work.dropped, current)
	}
}

// Close stops the observer. A report that is already under way may still arrive.
func (o *Observer) Close() {
	o.close.Do(func() {
		close(o.done)
		if o.watcher != nil {
			_ = o.watcher.Close() // it only reads, so nothing is lost
		}
	})
}

func (o *Observer) closed() bool {
	select {
	case <-o.done:
		return true
	default:
		return false
	}
}

// update makes a change under the lock, and asks for a round.
func (o *Observer) update(change func()) {
	o.mu.Lock()
	change()
	o.mu.Unlock()
	select {
	case o.wake <- struct{}{}:
	default:
	}
}
