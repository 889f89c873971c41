// Package agent is the contract between agenttui and one kind of coding agent.
// Only an agent's adapter, in a folder beneath this one, reads that agent's JSON.
// Package agents lists the adapters.
package agent

import (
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
	// Decode turns what a hook was given into an event. An unknown event becomes
	// [model.EventInfo], and is noted as drift; only a payload with no session is an error.
	Decode(call HookCall) (model.Event, Drift, error)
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
	// ManySessions marks a server that runs sessions side by side.
	ManySessions bool
	// Daemon marks a server whose terminal and pane, if any, are those of whoever started it.
	Daemon bool
	// Switches marks a program that goes over to another session with no start event.
	Switches bool
	// Headless marks a run with no input line and no permission prompt.
	Headless bool
	// Attaches is the id, or the start of it, of the background session that this process shows.
	Attaches model.SessionID
	// Lead is the session that this process is a teammate of.
	Lead model.SessionID
}

// Starts reports whether an event of this kind shows that the process now runs
// that session. Kinds that can still arrive for a session that it has left do not.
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
