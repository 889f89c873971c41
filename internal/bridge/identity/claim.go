package identity

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// maxPastSessions bounds how many of a process's earlier sessions are remembered.
const maxPastSessions = 256

// Claim checks that a process owns a session, and records it as the owner of a
// new one. Only an event that starts a session, or a listing in the agent's
// registry, changes a process's session or moves one between processes.
func (o *Owners) Claim(p *Process, key model.SessionKey, starts bool, listing agent.Listing, now time.Time) error {
	owner, alive := o.board.Owner(key)
	endedByEvent, isPast := p.past[key]
	listed := listing.Session == key && !endedByEvent
	ownedByWrapper := alive && slices.Contains(p.Ancestors, owner.Process)
	switch {
	case owner.Process == p.Process && alive:
		p.unconfirmed = false
		if p.provisional && key == p.Current {
			return o.assign(p, key, true, now)
		}
		return nil
	case p.Agent != "" && p.Agent != key.Agent:
		return NotOwn("the sender runs under %s, not %s", p.Agent, key.Agent)
	case alive && o.isParent(owner.Process, p):
		return NotOwn("session %s belongs to the agent that started the sender's (pid %d)", key.ID, owner.Process.PID)
	case starts || listed:
		return o.assign(p, key, starts, now)
	case isPast, owner.Process == p.Process, key == p.Current && owner.Process.PID != 0:
		return ErrEnded
	case owner.Process.PID != 0 && !ownedByWrapper:
		return NotOwn("session %s belongs to another process (pid %d)", key.ID, owner.Process.PID)
	case p.Traits.ManySessions || key == p.Current:
		return o.assign(p, key, false, now)
	case listing.Session.ID != "":
		return NotOwn("the sender's agent (pid %d) runs session %s, not %s", p.Process.PID, listing.Session.ID, key.ID)
	case p.Current.ID != "" && !p.provisional && !p.unconfirmed:
		return NotOwn("the sender's agent (pid %d) runs session %s, not %s", p.Process.PID, p.Current.ID, key.ID)
	default:
		return o.assign(p, key, false, now)
	}
}

// ClaimForChild is [Owners.Claim] for guard, which reads the session from its
// child's own output. It returns the process that runs the session.
func (o *Owners) ClaimForChild(child *Process, key model.SessionKey, kind model.EventKind, now time.Time) (*Process, error) {
	// The child may be a launcher, with the agent beneath it.
	owner, alive := o.board.Owner(key)
	if inner := o.processes[owner.Process]; alive && inner != nil && !child.SpeaksACP && slices.Contains(inner.Ancestors, child.Process) {
		o.endIfOwned(child, child.Current, now)
		child.Current, child.provisional = key, false
		return inner, nil
	}
	return child, o.ClaimFor(child, key, kind, !child.past[key] || kind == model.EventStart, agent.Listing{}, now)
}

// ClaimLate returns the process of a chain that already owns a session. The
// chain is only its sender's word, so it can make no process an owner.
func (o *Owners) ClaimLate(chain []model.Process, key model.SessionKey, now time.Time) (*Process, error) {
	owner, alive := o.board.Owner(key)
	if p := o.processes[owner.Process]; alive && p != nil && slices.Contains(chain, owner.Process) {
		return p, o.Claim(p, key, false, agent.Listing{}, now)
	}
	// An agent whose session has ended has begun another by now, which its next event may name.
	for _, process := range chain {
		if p := o.processes[process]; p != nil && p.past[p.Current] {
			p.unconfirmed = true
		}
	}
	return nil, NotOwn("its sender's agent was not known to run session %s", key.ID)
}

// ClaimByID finds the session that a program's agent_id names, among those of the processes in its chain.
func (o *Owners) ClaimByID(chain []model.Process, id model.SessionID, now time.Time) (*Process, model.SessionKey, error) {
	for _, process := range chain {
		p := o.processes[process]
		if p == nil || id == "" {
			continue
		}
		key := model.SessionKey{Agent: p.Current.Agent, ID: id}
		if id == p.alias {
			key = p.Current
		}
		if owner, alive := o.board.Owner(key); alive && owner.Process == process {
			return p, key, nil
		}
		if _, ended := p.past[key]; ended {
			return nil, model.SessionKey{}, ErrEnded
		}
		// Its row was purged, or gave way to an agent beneath it.
		if id == p.alias {
			return p, key, o.Launch(p, key, !p.provisional, now)
		}
	}
	if model.IsEnvelope(string(id)) {
		return nil, model.SessionKey{}, NotOwn("agent_id holds JSON, not the value of AGENTTUI_SESSION")
	}
	return nil, model.SessionKey{}, NotOwn("agent_id %q is not a session that the sender runs under; start the program with `agenttui run`", model.Line(string(id[:min(len(id), 64)])))
}

// RunsUnder reports whether some process of a chain runs the session with this id.
func (o *Owners) RunsUnder(chain []model.Process, id model.SessionID) bool {
	return slices.ContainsFunc(chain, func(process model.Process) bool {
		p := o.processes[process]
		return p != nil && (p.alias == id || p.Current.ID == id)
	})
}

// End notes that a process's own event ended one of its sessions.
func (o *Owners) End(p *Process, key model.SessionKey, now time.Time) { o.retire(p, key, true, now) }

// isParent reports whether a process is an agent in its own right that p runs beneath.
func (o *Owners) isParent(process model.Process, p *Process) bool {
	outer := o.processes[process]
	return outer != nil && slices.Contains(p.Ancestors, process) && !p.Worker && o.runsOwnSession(outer)
}

// assign makes key the process's session, in place of the one that it had.
func (o *Owners) assign(p *Process, key model.SessionKey, byEvent bool, now time.Time) error {
	if err := o.board.Seat(key, model.Owner{Process: p.Process, Program: p.Program, Alias: p.alias}, now); err != nil {
		return err
	}
	o.stopBeside(p, key)
	o.makeCurrent(p, key, byEvent, now)
	// The row that `run` made for a wrapper gives way to the agent inside it.
	if wrapper := o.above(p, func(outer *Process) bool { return outer.provisional && !outer.ReportsTurns }); wrapper != nil {
		o.endIfOwned(wrapper, wrapper.Current, now)
	}
	o.callbacks.Assigned(key)
	return nil
}

func (o *Owners) makeCurrent(p *Process, key model.SessionKey, byEvent bool, now time.Time) {
	if previous := p.Current; previous != key && (p.provisional || !p.Traits.ManySessions) {
		o.retire(p, previous, byEvent, now)
	}
	p.Current, p.provisional, p.unconfirmed = key, false, false
	delete(p.past, key)
}

// retire makes a session one of the process's past ones.
func (o *Owners) retire(p *Process, key model.SessionKey, byEvent bool, now time.Time) {
	if key.ID == "" {
		return
	}
	if len(p.past) >= maxPastSessions {
		clear(p.past)
	}
	p.past[key] = p.past[key] || byEvent
	if o.IsBeside(p, key) {
		o.stopBeside(p, key)
		o.board.ApplyBeside(p.Process, model.Event{Kind: model.EventEnd, Session: key, At: now}, now)
	}
	o.endIfOwned(p, key, now)
}

// endIfOwned ends a session, unless it has moved on to another process, or is open in one.
func (o *Owners) endIfOwned(p *Process, key model.SessionKey, now time.Time) {
	if owner, _ := o.board.Owner(key); owner.Process == p.Process && !o.handOver(key, now) {
		o.board.Observe(model.Event{Kind: model.EventEnd, Session: key, At: now}, now)
	}
}
