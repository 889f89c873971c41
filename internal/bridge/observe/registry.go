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

// registry is the folder in which an agent lists its processes, as PID.json.
type registry struct {
	agent     agent.Lister
	configDir string

	mu       sync.Mutex
	reported map[int]entry
}

type entry struct {
	process model.Process
	listing agent.Listing
}

func newRegistry(a agent.Lister, configDir string) *registry {
	return &registry{agent: a, configDir: configDir, reported: map[int]entry{}}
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
	number, isListing := strings.CutSuffix(name, ".json")
	pid, err := strconv.Atoi(number)
	if !isListing || err != nil {
		return
	}
	found, ok := r.lookUp(pid)
	r.mu.Lock()
	isNew := ok && !reflect.DeepEqual(r.reported[pid], found)
	if ok {
		r.reported[pid] = found
	} else {
		delete(r.reported, pid)
	}
	r.mu.Unlock()
	if isNew {
		sink.Listed(found.process, found.listing)
	}
}

// lookUp returns the listing of the process that now has this pid.
func (r *registry) lookUp(pid int) (entry, bool) {
	listing, err := r.agent.ReadListing(r.configDir, pid)
	if errors.Is(err, fs.ErrNotExist) {
		return entry{}, false
	}
	info, gone := proc.Read(pid)
	if gone != nil || info.UID != os.Getuid() {
		return entry{}, false
	}
	if err != nil {
		// The file is rewritten in place, so a read can catch it half done. The
		// last whole one stands until the rest of the write wakes us.
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.reported[pid], r.reported[pid].process == info.Process
	}
	return entry{info.Process, listing}, mayHaveWritten(info.Process, listing)
}

// mayHaveWritten reports false if a listing's start time shows that an earlier
// process with this pid wrote it.
func mayHaveWritten(process model.Process, listing agent.Listing) bool {
	return listing.Started == "" || slices.Equal(strings.Fields(listing.Started), strings.Fields(proc.StartText(process)))
}
