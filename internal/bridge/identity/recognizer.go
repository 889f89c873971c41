package identity

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// Description is what the kernel and the command line say of an agent process.
type Description struct {
	Process model.Process
	// Ancestors are nearest first.
	Ancestors []model.Process
	Program   string
	Terminal  proc.Terminal
	// Agent is empty for a wrapper, or a program that no adapter knows.
	Agent  model.Agent
	Traits agent.Traits
	// Entrypoint is the agent's word for what started it, such as "sdk-ts".
	Entrypoint string
}

// Recognizer tells which processes are agents. It asks the kernel and reads the
// agents' registries, so it is used outside the bridge's lock. It is safe for concurrent use.
type Recognizer struct {
	listing func(model.Process) (agent.Listing, bool)

	mu       sync.Mutex
	wrappers map[string]model.Agent
	known    map[model.Process]knownAgent
}

// knownAgent is a process that [Owners] keeps track of.
type knownAgent struct {
	Description
	// aboutToExec says that the description is still that of `run`.
	aboutToExec bool
	// parent is the guard that started it, if one did.
	parent model.Process
}

// NewRecognizer returns a recognizer that looks processes up in the agents' registries with listing.
func NewRecognizer(listing func(model.Process) (agent.Listing, bool)) *Recognizer {
	return &Recognizer{listing: listing, known: map[model.Process]knownAgent{}}
}

// SetWrappers gives the other names under which agents run, from agent_commands.
func (r *Recognizer) SetWrappers(wrappers map[string]model.Agent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wrappers = wrappers
}

// ByName tells which agent a process is by its command line alone.
func (r *Recognizer) ByName(info proc.Info) (model.Agent, agent.Traits, bool) {
	r.mu.Lock()
	wrappers := r.wrappers
	r.mu.Unlock()
	adapter, traits, ok := agents.Identify(info, wrappers)
	if !ok {
		return "", traits, false
	}
	return adapter.Name(), traits, true
}

// Describe describes a process, whether or not it is an agent.
func (r *Recognizer) Describe(info proc.Info) Description {
	d := Description{Process: info.Process, Program: ProgramName(info), Terminal: info.Terminal}
	d.Agent, d.Traits, _ = r.ByName(info)
	d.Entrypoint = r.entrypointOf(d)
	for ancestor := range proc.Ancestry(info.Parent) {
		d.Ancestors = append(d.Ancestors, ancestor.Process)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, isWrapper := r.wrappers[d.Program]; isWrapper {
		d.Agent = ""
	}
	return d
}

// entrypointOf falls back on the environment, since a short session can end before its registry entry is read.
func (r *Recognizer) entrypointOf(d Description) string {
	if listing, listed := r.listing(d.Process); listed && listing.Entrypoint != "" {
		return listing.Entrypoint
	}
	if finder, ok := agents.Ability[agent.EntrypointFinder](d.Agent); ok {
		return finder.Entrypoint(proc.Getenv(d.Process.PID))
	}
	return ""
}

// Nearest returns the first process of a chain that is an agent of this user's.
func (r *Recognizer) Nearest(chain []proc.Info) (Description, bool) {
	for _, info := range chain {
		if info.UID != os.Getuid() {
			continue
		}
		r.mu.Lock()
		known, isKnown := r.known[info.Process]
		r.mu.Unlock()
		if isKnown && !known.aboutToExec {
			return known.Description, true
		}
		if isKnown || r.isListed(info) || r.isNamedAsAgent(info) {
			return r.Describe(info), true
		}
	}
	return Description{}, false
}

// isListed leaves out a listing with no start time, which may be that of an earlier owner of the pid.
func (r *Recognizer) isListed(info proc.Info) bool {
	listing, listed := r.listing(info.Process)
	return listed && listing.Started != ""
}

func (r *Recognizer) isNamedAsAgent(info proc.Info) bool {
	if _, _, named := r.ByName(info); !named {
		return false
	}
	// A fork that has not replaced itself, such as a subshell, is part of its parent.
	// One that has exited has no command to tell it by.
	command := proc.Command(info.PID)
	return len(command) > 0 && !slices.Equal(command, proc.Command(info.Parent))
}

// Child returns a parent's child, which may have only just exited.
func (r *Recognizer) Child(parent model.Process, pid int) (Description, error) {
	if known, ok := r.knownChild(parent, pid); ok {
		return known, nil
	}
	info, err := proc.Read(pid)
	if err != nil {
		return Description{}, fmt.Errorf("the agent has exited: %w", ErrEnded)
	}
	if info.Parent != parent.PID {
		return Description{}, NotOwn("pid %d is not a child of the sender", pid)
	}
	return r.Describe(info), nil
}

func (r *Recognizer) knownChild(parent model.Process, pid int) (Description, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for process, known := range r.known {
		if process.PID == pid && known.parent == parent {
			return known.Description, true
		}
	}
	return Description{}, false
}

func (r *Recognizer) remember(p *Process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.known[p.Process] = knownAgent{Description: p.Description, aboutToExec: p.aboutToExec, parent: p.guard}
}

func (r *Recognizer) forget(process model.Process) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.known, process)
}
