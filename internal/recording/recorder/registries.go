package recorder

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/recording/tap"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const maxEntryBytes = 1 << 20

// registries records each change to the registry entry of a live process.
type registries struct {
	out         *output
	processes   *processes
	transcripts *transcripts
	folders     []registry
	// saved is what each file had when it was last recorded, by its path.
	saved map[string]savedEntry
}

type registry struct {
	name      model.Agent
	lister    agent.Lister
	configDir string
}

type savedEntry struct {
	name    model.Agent
	process int
	data    []byte
}

func newRegistries(out *output, processes *processes, transcripts *transcripts, getenv agent.Getenv) *registries {
	r := &registries{out: out, processes: processes, transcripts: transcripts, saved: map[string]savedEntry{}}
	for _, adapter := range agents.All() {
		if lister, ok := adapter.(agent.Lister); ok {
			r.add(registry{adapter.Name(), lister, lister.ConfigDir(getenv)})
		}
	}
	return r
}

// addFor adds the registry beside a transcript, which is elsewhere for an agent with a config folder of its own.
func (r *registries) addFor(name model.Agent, transcript string) {
	if lister, ok := agents.Ability[agent.Lister](name); ok {
		configDir, _ := lister.ConfigDirOf(transcript)
		r.add(registry{name, lister, configDir})
	}
}

func (r *registries) add(folder registry) {
	if filepath.IsAbs(folder.configDir) && !slices.Contains(r.folders, folder) {
		r.folders = append(r.folders, folder)
	}
}

// agentOf returns the agent whose registry lists this very process, if any does.
func (r *registries) agentOf(process model.Process) model.Agent {
	for _, folder := range r.folders {
		if listing, err := folder.lister.ReadListing(folder.configDir, process.PID); err == nil && proc.StartedAt(process, listing.Started) {
			return folder.name
		}
	}
	return ""
}

func (r *registries) read() {
	present := map[string]bool{}
	for _, folder := range r.folders {
		dir := folder.lister.RegistryDir(folder.configDir)
		files, _ := os.ReadDir(dir) // a missing folder lists nothing
		for _, file := range files {
			// The folder also has keys, which must not be read.
			number, isEntry := strings.CutSuffix(file.Name(), ".json")
			if pid, err := strconv.Atoi(number); isEntry && err == nil {
				path := filepath.Join(dir, file.Name())
				present[path] = true
				r.readEntry(folder, path, pid)
			}
		}
	}
	for path, last := range r.saved {
		if !present[path] {
			delete(r.saved, path)
			r.out.write(recording.Entry{Kind: recording.KindRegistry, At: time.Now(), Process: last.process, Agent: last.name})
		}
	}
}

func (r *registries) readEntry(folder registry, path string, pid int) {
	// The file is rewritten in place, so a read can catch it half done. The next look gets the rest.
	data, err := safefile.ReadFile(path, maxEntryBytes)
	if err != nil || bytes.Equal(data, r.saved[path].data) || !json.Valid(data) {
		return
	}
	listing, _ := folder.lister.ReadListing(folder.configDir, pid) // one that cannot be read is recorded all the same
	writer, found := r.writerOf(folder, listing, pid)
	if !found {
		return
	}
	at := writtenAt(path)
	process := r.processes.number(writer, folder.name, at)
	r.saved[path] = savedEntry{folder.name, process, data}
	r.out.write(recording.Entry{Kind: recording.KindRegistry, At: at, Process: process, Agent: folder.name}.With(data))
	r.transcripts.follow(process, listing.Session, listing.Facts.Transcript)
}

// writerOf returns the live process that wrote an entry. It reports false for one that an earlier owner of the pid left.
func (r *registries) writerOf(folder registry, listing agent.Listing, pid int) (tap.Process, bool) {
	// In a sandbox an agent has a pid of its own, so its session and its start tell it.
	for process, session := range r.processes.sessions {
		if listing.Started != "" && session == listing.Session && proc.StartedAt(process, listing.Started) {
			return tap.Process{Process: process}, true
		}
	}
	info, err := proc.Read(pid)
	if err != nil || info.UID != os.Getuid() {
		return tap.Process{}, false
	}
	writer := tap.Describe(info)
	if listing.Started == "" {
		return writer, r.processes.byName(writer) == folder.name
	}
	return writer, proc.StartedAt(info.Process, listing.Started)
}
