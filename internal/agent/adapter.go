// Package agent is the contract between agenttui and one kind of coding agent.
// An agent's JSON stops at its adapter, in a folder beneath this one; package
// agents lists them.
package agent

import (
	"time"

	"github.com/agenttui/agenttui/model"
)

// Getenv looks up an environment variable, as os.Getenv does.
type Getenv func(name string) string

// Adapter translates for one agent. Its methods are pure.
type Adapter interface {
	Name() model.Agent
	// Recognize reports whether a process is this agent. command is its
	// arguments, beginning with the path of the program or of its script.
	Recognize(command []string) bool
	// Traits tells how an agent process with these arguments behaves.
	Traits(args []string) Traits
	// Decode turns what a hook was given into an event. Unknown events become
	// [model.EventInfo]; only a payload with no session is an error.
	Decode(call HookCall) (model.Event, error)
	// Reply returns what the hook prints for this ending: one decision, or nil.
	Reply(call HookCall, ending model.Ending) []byte
}

// HookCall is one run of `agenttui hook AGENT [ARG…]`.
type HookCall struct {
	Args    []string
	Payload []byte
}

// Traits is what an agent's command line says about it.
type Traits struct {
	// ManySessions marks a server that hosts sessions side by side.
	ManySessions bool
	// Daemon marks a server whose terminal and pane, if any, are those of whoever started it.
	Daemon bool
	// Switches marks a program that goes over to another session with no start event.
	Switches bool
	// Headless marks a run with no prompt of its own.
	Headless bool
	// Attaches is the id, or the start of it, of the background session that this process shows.
	Attaches model.SessionID
}

// Starts reports whether an event of this kind makes its session the process's
// own. The kinds that can trail a session that it has left never do.
func (t Traits) Starts(kind model.EventKind) bool {
	switch kind {
	case model.EventStart:
		return true
	case model.EventPrompt, model.EventToolStart, model.EventAsk, model.EventDone:
		return t.Switches
	default:
		return false
	}
}

// Observable is an agent whose own files tell what its hooks miss.
type Observable interface {
	Adapter
	// ConfigDir returns the agent's folder for this environment.
	ConfigDir(getenv Getenv) string
	// ConfigDirOf returns the agent's folder that a transcript lies in.
	ConfigDirOf(transcript string) (string, bool)
	// IsWorker reports whether a hook with this environment runs under the agent's daemon.
	IsWorker(getenv Getenv) bool
	// RegistryDir returns the folder that holds one listing for each process.
	RegistryDir(configDir string) string
	// ReadListing reads what the registry says of a process. It may be stale.
	ReadListing(configDir string, pid int) (Listing, error)
	// SubagentTranscript returns where a subagent of the session with this transcript writes its own.
	SubagentTranscript(transcript, subagent string) string
	// DecodeTranscript returns the events in one line of a transcript, with no Session set.
	DecodeTranscript(line []byte) []model.Event
	// Ancestors returns the sessions that this one was forked from, nearest first.
	Ancestors(configDir string, id model.SessionID) []model.SessionID
}

// Listing is one process in an agent's registry.
type Listing struct {
	Session model.SessionKey
	PID     int
	// Started is the process's start as the agent wrote it, if it did.
	Started string
	// Registered is when the listing was first written.
	Registered time.Time
	Facts      model.Facts
	Status     model.Status
	StatusAt   time.Time
	WaitingFor string
	// Worker marks a background session, which Attach opens in a terminal.
	Worker bool
	Attach []string
	// Headless marks a session that has no terminal of any kind, such as an editor's.
	Headless bool
}
