package recorder

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/recording/tap"
	"github.com/agenttui/agenttui/model"
)

// processes gives each process that speaks a number, and records its start and its exit.
type processes struct {
	out      *output
	wrappers map[string]model.Agent
	live     map[model.Process]int
	// sessions has the session that each live process last named in a hook.
	sessions map[model.Process]model.SessionKey
	count    int
}

// nearest returns the agent that a chain's first process runs under, by its name
// or as listed says. With none, it returns the process that started that one.
func (p *processes) nearest(chain []tap.Process, listed func(model.Process) model.Agent) (tap.Process, model.Agent) {
	for i, process := range chain {
		if name := listed(process.Process); name != "" {
			return process, name
		}
		// A fork that has not replaced itself, such as a subshell, is part of its parent.
		isFork := i+1 < len(chain) && slices.Equal(process.Command, chain[i+1].Command)
		if name := p.byName(process); name != "" && !isFork {
			return process, name
		}
	}
	for _, process := range chain[min(1, len(chain)):] {
		if len(process.Command) < 2 || process.Command[1] != "-c" {
			return process, ""
		}
	}
	return tap.Process{}, ""
}

func (p *processes) byName(process tap.Process) model.Agent {
	for _, command := range [][]string{process.Command, {process.Name}} {
		if len(command) == 0 {
			continue
		}
		if adapter, ok := agents.Recognize(command, p.wrappers); ok {
			return adapter.Name()
		}
	}
	return ""
}

// number returns a process's number, and introduces it if it is new.
func (p *processes) number(process tap.Process, name model.Agent, at time.Time) int {
	if _, known := p.live[process.Process]; !known {
		p.count++
		p.live[process.Process] = p.count
		entry := recording.Entry{Kind: recording.KindProcess, At: at, Process: p.count, Agent: name}
		if name != "" && len(process.Command) > 0 {
			entry.Args = process.Command[1:]
		}
		p.out.write(entry)
	}
	return p.live[process.Process]
}

func (p *processes) exited(process model.Process, at time.Time) {
	p.out.write(recording.Entry{Kind: recording.KindExit, At: at, Process: p.live[process]})
	delete(p.live, process)
	delete(p.sessions, process)
}
