package observe

import (
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// registry is the folder in which an agent lists its processes, as PID.json. In
// a sandbox with pids of its own, that number is not the pid that the bridge sees.
type registry struct {
	agent     agent.Lister
	configDir string
	running   *running

	mu sync.Mutex
	// latest is the last whole listing in each file, and reported what the sink was last told of the file.
	latest   map[int]agent.Listing
	reported map[int]entry
	// unreadable is what was last counted of each file that has no listing.
	unreadable map[int]agent.Drift
}

type entry struct {
	process model.Process
	listing agent.Listing
}

func newRegistry(a agent.Lister, configDir string, running *running) *registry {
	return &registry{
		agent: a, configDir: configDir, running: running,
		latest: map[int]agent.Listing{}, reported: map[int]entry{}, unreadable: map[int]agent.Drift{},
	}
}

func (r *registry) path() string { return r.agent.RegistryDir(r.configDir) }

func (r *registry) read(sink Sink) bool {
	files, _ := os.ReadDir(r.path()) // a missing folder lists nothing
	for _, file := range files {
		r.readEntry(sink, file.Name())
	}
	return false
}

func (r *registry) readEntry(sink Sink, name string) {
	digits, isListing := strings.CutSuffix(name, ".json")
	number, err := strconv.Atoi(digits)
	if !isListing || err != nil {
		return
	}
	listing, err := r.agent.ReadListing(r.configDir, number)
	if r.keep(number, listing, err) {
		sink.Drifted(listing.Session, listing.Drift)
	}
	if err != nil {
		return
	}
	process, ok := r.writerOf(listing)
	found := entry{process, listing}
	r.mu.Lock()
	isNew := ok && !reflect.DeepEqual(r.reported[number], found)
	if ok {
		r.reported[number] = found
	} else {
		delete(r.reported, number)
	}
	r.mu.Unlock()
	if isNew {
		sink.Listed(process, listing)
	}
}

// keep notes what reading a file gave. It reports whether that is an unknown shape that has yet to be counted.
func (r *registry) keep(number int, listing agent.Listing, err error) (drifted bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case err == nil:
		r.latest[number] = listing
		delete(r.unreadable, number)
	case errors.Is(err, fs.ErrNotExist):
		delete(r.latest, number)
		delete(r.reported, number)
		delete(r.unreadable, number)
	case len(listing.Drift.Unknown) > 0:
		drifted = !reflect.DeepEqual(r.unreadable[number], listing.Drift)
		r.unreadable[number] = listing.Drift
	}
	return drifted
}

// lookUp reads afresh the listing of a process.
func (r *registry) lookUp(process model.Process) (agent.Listing, bool) {
	for _, number := range append([]int{process.PID}, r.filesOf(r.running.sessionOf(process))...) {
		listing, err := r.agent.ReadListing(r.configDir, number)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			// The file is rewritten in place, so a read can catch it half done. The
			// last whole one stands until the rest of the write wakes us.
			r.mu.Lock()
			listing = r.latest[number]
			r.mu.Unlock()
		}
		if writer, ok := r.writerOf(listing); ok && writer == process {
			return listing, true
		}
	}
	return agent.Listing{}, false
}

// filesOf returns the numbers of the files that listed a session when they were last read.
func (r *registry) filesOf(key model.SessionKey) (numbers []int) {
	if key.ID == "" {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for number, listing := range r.latest {
		if listing.Session == key {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// writerOf returns the live process that a listing is of. Without the right pid
// it takes both the session and the start time, since many processes can start in one tick.
func (r *registry) writerOf(listing agent.Listing) (model.Process, bool) {
	info, err := proc.Read(listing.PID)
	hasPID := err == nil && info.UID == os.Getuid()
	if listing.Started == "" {
		return info.Process, hasPID
	}
	isOther := func(process model.Process) bool { return !proc.StartedAt(process, listing.Started) }
	if hasPID && !isOther(info.Process) {
		return info.Process, true
	}
	if writers := slices.DeleteFunc(r.running.processesOf(listing.Session), isOther); len(writers) == 1 {
		return writers[0], proc.Alive(writers[0])
	}
	return model.Process{}, false
}
