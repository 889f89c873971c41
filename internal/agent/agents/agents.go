// Package agents is the table of the agents that agenttui knows.
package agents

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/internal/agent/codex"
	"github.com/agenttui/agenttui/internal/agent/copilot"
	"github.com/agenttui/agenttui/internal/agent/gemini"
	"github.com/agenttui/agenttui/internal/agent/opencode"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

var table = []agent.Installer{
	claude.Adapter{},
	codex.Adapter{},
	opencode.Adapter{},
	gemini.Adapter{},
	copilot.Adapter{},
}

// All returns every adapter.
func All() []agent.Adapter {
	adapters := make([]agent.Adapter, len(table))
	for i, adapter := range table {
		adapters[i] = adapter
	}
	return adapters
}

// Default returns the agent that is meant where none is named.
func Default() model.Agent { return claude.Adapter{}.Name() }

// Lookup returns the adapter for an agent's name.
func Lookup(name model.Agent) (agent.Adapter, bool) {
	for _, adapter := range table {
		if adapter.Name() == name {
			return adapter, true
		}
	}
	return nil, false
}

// Named returns the agent that a person means by a name. A known one may be
// written in any letter case, and any other name stays as it is.
func Named(name string) model.Agent {
	if adapter, ok := Lookup(model.Agent(strings.ToLower(name))); ok {
		return adapter.Name()
	}
	return model.Agent(name)
}

// Ability returns an agent's adapter as one of the optional interfaces of
// package agent, and reports whether the agent has that ability.
func Ability[T any](name model.Agent) (T, bool) {
	adapter, _ := Lookup(name)
	able, ok := adapter.(T)
	return able, ok
}

// Identify tells which agent a process is, by its program or script, by the
// kernel's name for it, or as one of the wrappers in agent_commands.
func Identify(info proc.Info, wrappers map[string]model.Agent) (agent.Adapter, agent.Traits, bool) {
	command := proc.Command(info.PID)
	if len(command) == 0 {
		command = []string{info.Name}
	}
	args := command[1:]
	for _, candidate := range [][]string{command, append([]string{info.Name}, args...)} {
		if adapter, ok := Recognize(candidate, wrappers); ok {
			return adapter, adapter.Traits(args), true
		}
	}
	return nil, agent.Traits{}, false
}

// Recognize tells which agent a command runs: itself, as one of the wrappers in
// agent_commands, or under a packager's name for it.
func Recognize(command []string, wrappers map[string]model.Agent) (agent.Adapter, bool) {
	for _, adapter := range table {
		if adapter.Recognize(command) {
			return adapter, true
		}
	}
	wrapped := cmp.Or(wrappers[command[0]], wrappers[filepath.Base(command[0])])
	return Lookup(cmp.Or(wrapped, model.Agent(withoutPackaging(command[0]))))
}
