package bridge

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// maxRetired bounds how many of a process's past sessions are remembered.
const maxRetired = 256

// errStale is for a late event of a session that its process has left. It is
// dropped, but it is no intruder.
var errStale = errors.New("that session has ended")

// notOwnError says why a session is not the sender's to report on.
type notOwnError struct{ reason string }

func (e *notOwnError) Error() string { return e.reason }

func notOwn(format string, args ...any) error { return &notOwnError{fmt.Sprintf(format, args...)} }

// claimLocked checks that a session is the process's own, and seats it there if
// it is new. Only an event that starts a session, or the registry, changes a
// process's session or moves one between processes.
func (b *bridge) claimLocked(p *agentProcess, key model.SessionKey, starts bool, listing agent.Listing, now time.Time) error {
	owner, alive := b.board.Owner(key)
	endedByEvent, retired := p.retired[key]
	listed := listing.Session == key && !endedByEvent
	heldByWrapper := alive && slices.Contains(p.ancestors, owner.Process)
	switch {
	case owner.Process == p.process && alive:
		p.unconfirmed = false
		if p.provisional && key == p.current {
			return b.seatLocked(p, key, true, now)
		}
		return nil
	case p.agent != "" && p.agent != key.Agent:
		return notOwn("the sender runs under %s, not %s", p.agent, key.Agent)
	case alive && b.isParentsLocked(p, owner.Process):
		return notOwn("session %s belongs to the agent that started the sender's (pid %d)", key.ID, owner.Process.PID)
	case starts || listed:
		return b.seatLocked(p, key, starts, now)
	case retired, owner.Process == p.process, key == p.current && owner.Process.PID != 0:
		return errStale
	case owner.Process.PID != 0 && !heldByWrapper:
		return notOwn("session %s belongs to another process (pid %d)", key.ID, owner.Process.PID)
	case p.traits.ManySessions || key == p.current:
		return b.seatLocked(p, key, false, now)
	case listing.Session.ID != "":
		return notOwn("the sender's agent (pid %d) runs session %s, not %s", p.process.PID, listing.Session.ID, key.ID)
	case p.current.ID != "" && !p.provisional && !p.unconfirmed:
		return notOwn("the sender's agent (pid %d) runs session %s, not %s", p.process.PID, p.current.ID, key.ID)
	default:
		return b.seatLocked(p, key, false, now)
	}
}

// isParentsLocked reports whether owner is an agent in its own right that p runs beneath.
func (b *bridge) isParentsLocked(p *agentProcess, owner model.Process) bool {
	outer := b.processes[owner]
	return outer != nil && slices.Contains(p.ancestors, owner) && !p.trace.worker && b.runsOwnSessionLocked(outer)
}

// seatLocked makes key the process's session, in place of the one that it had.
func (b *bridge) seatLocked(p *agentProcess, key model.SessionKey, byEvent bool, now time.Time) error {
	if err := b.board.Seat(key, model.Owner{Process: p.process, Program: p.program, Alias: p.alias}, now); err != nil {
		return err
	}
	if previous := p.current; previous != key && (p.provisional || !p.traits.ManySessions) {
		b.retireLocked(p, previous, byEvent, now)
	}
	p.current, p.provisional, p.unconfirmed = key, false, false
	delete(p.retired, key)
	// The row that `run` made for a wrapper gives way to the agent inside it.
	if wrapper := b.outerLocked(p, func(outer *agentProcess) bool { return outer.provisional && !outer.reportsTurns }); wrapper != nil {
		b.endSessionLocked(wrapper, wrapper.current, now)
	}
	b.saveAtOnceLocked(key)
	return nil
}

func (b *bridge) retireLocked(p *agentProcess, key model.SessionKey, byEvent bool, now time.Time) {
	if key.ID == "" {
		return
	}
	if len(p.retired) >= maxRetired {
		clear(p.retired)
	}
	p.retired[key] = p.retired[key] || byEvent
	b.endSessionLocked(p, key, now)
}

// endSessionLocked ends a session, unless it has moved on to another process.
func (b *bridge) endSessionLocked(p *agentProcess, key model.SessionKey, now time.Time) {
	if owner, _ := b.board.Owner(key); owner.Process == p.process {
		b.board.Observe(model.Event{Kind: model.EventEnd, Session: key, At: now}, now)
	}
}
