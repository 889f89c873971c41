package bridge

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// guardedExitDelay lets guard pass on an agent's last words before its exit is judged.
const guardedExitDelay = 250 * time.Millisecond

// agentProcess is a live process that is an agent.
type agentProcess struct {
	identity
	// becoming says that identity is still that of `run`, which was about to become the agent.
	becoming bool
	// alias is the id that `run` or `guard` minted, and guard the guard process, if any.
	alias model.SessionID
	guard model.Process
	// current is the session that it runs now. If provisional, that is only its alias.
	current     model.SessionKey
	provisional bool
	// unconfirmed says that current is from before a restart, and may have changed unheard.
	unconfirmed bool
	// retired are its earlier sessions, true for those that its own events ended.
	retired map[model.SessionKey]bool
	// reportsTurns says that it tells us when a turn ends, so an exit in mid-turn is a death.
	reportsTurns bool
	trace        trace
}

// identity is what the kernel and the command line say of an agent process.
type identity struct {
	process model.Process
	// ancestors are nearest first.
	ancestors []model.Process
	program   string
	// agent is empty for a wrapper, or a program that no adapter knows.
	agent  model.Agent
	traits agent.Traits
}

func (b *bridge) describe(info proc.Info) identity {
	id := identity{process: info.Process, program: programName(info)}
	if adapter, traits, ok := agents.Identify(info, b.Config.AgentCommands); ok {
		id.traits = traits
		if _, isWrapper := b.Config.AgentCommands[id.program]; !isWrapper {
			id.agent = adapter.Name()
		}
	}
	for ancestor := range proc.Ancestry(info.Parent) {
		id.ancestors = append(id.ancestors, ancestor.Process)
	}
	return id
}

func programName(info proc.Info) string {
	if command := proc.Command(info.PID); len(command) > 0 {
		return model.Line(filepath.Base(command[0]))
	}
	return model.Line(info.Name)
}

// nearestAgent returns the first of these processes that is an agent of this user's.
func (b *bridge) nearestAgent(chain iter.Seq[proc.Info]) (identity, bool) {
	for info := range chain {
		if info.UID != os.Getuid() {
			continue
		}
		b.mu.Lock()
		known := b.processes[info.Process]
		if known != nil && !known.becoming {
			defer b.mu.Unlock()
			return known.identity, true
		}
		b.mu.Unlock()
		if known != nil {
			return b.describe(info), true
		}
		if listing, listed := b.observer.Listing(info.Process); (listed && listing.Started != "") || b.isNamedAsAgent(info) {
			return b.describe(info), true
		}
	}
	return identity{}, false
}

func (b *bridge) isNamedAsAgent(info proc.Info) bool {
	if _, _, named := agents.Identify(info, b.Config.AgentCommands); !named {
		return false
	}
	// A fork that has not replaced itself, such as a subshell, is part of its parent.
	// One that has exited has no command to tell it by.
	command := proc.Command(info.PID)
	return len(command) > 0 && !slices.Equal(command, proc.Command(info.Parent))
}

// adoptLocked starts to keep track of an agent process, unless that is so already.
func (b *bridge) adoptLocked(id identity) *agentProcess {
	p, known := b.processes[id.process]
	if !known {
		p = &agentProcess{identity: id, retired: map[model.SessionKey]bool{}}
		b.processes[id.process] = p
		b.watchExitLocked(id.process)
	}
	if p.becoming {
		p.agent, p.traits, p.becoming = id.agent, id.traits, false
	}
	p.trace.worker = p.trace.worker || p.traits.Daemon
	return p
}

func (b *bridge) watchExitLocked(process model.Process) {
	if _, watched := b.exits[process]; watched {
		return
	}
	b.exits[process] = proc.OnExit(process, func() {
		b.mu.Lock()
		p := b.processes[process]
		guarded := p != nil && p.guard.PID != 0
		b.mu.Unlock()
		if guarded {
			select {
			case <-time.After(guardedExitDelay):
			case <-b.done:
			}
		}
		b.update(func(now time.Time) { b.exitedLocked(process, now) })
	})
}

func (b *bridge) exitedLocked(process model.Process, now time.Time) {
	if p := b.processes[process]; p != nil && b.finishedQuietlyLocked(p) {
		b.board.Observe(model.Event{Kind: model.EventEnd, Session: p.current, At: now}, now)
	}
	b.board.Exited(process, now)
	delete(b.processes, process)
	delete(b.exits, process)
}

// finishedQuietlyLocked reports whether a process that never says when a turn
// ends has left in good order. A crash leaves its listing behind.
func (b *bridge) finishedQuietlyLocked(p *agentProcess) bool {
	row, listed := b.board.Row(p.current)
	if p.reportsTurns || !listed || row.PID != p.process.PID || len(row.Requests) > 0 {
		return false
	}
	observable, configDir, ok := configDirOf(p.current.Agent, b.board.Facts(p.current).Transcript)
	if !ok {
		return true
	}
	_, err := observable.ReadListing(configDir, p.process.PID)
	return err != nil
}

// outerLocked returns the nearest agent process that p runs beneath.
func (b *bridge) outerLocked(p *agentProcess, matches func(*agentProcess) bool) *agentProcess {
	for _, ancestor := range p.ancestors {
		if outer := b.processes[ancestor]; outer != nil && matches(outer) {
			return outer
		}
	}
	return nil
}

// isNestedLocked reports whether p was started by another agent's session,
// rather than by a wrapper around itself.
func (b *bridge) isNestedLocked(p *agentProcess) bool {
	return b.outerLocked(p, func(outer *agentProcess) bool { return b.runsOwnSessionLocked(outer) }) != nil
}

func (b *bridge) runsOwnSessionLocked(p *agentProcess) bool {
	owner, _ := b.board.Owner(p.current)
	row, listed := b.board.Row(p.current)
	isWrapper := (p.provisional && !p.reportsTurns) || (p.guard.PID != 0 && !p.trace.hooked)
	return listed && row.Alive && owner.Process == p.process && !isWrapper
}
