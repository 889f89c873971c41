package identity

import (
	"cmp"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// ClaimListed takes what the registry says of a process, with its status as an
// event. It reports whether the process runs the listed session, as its owner or beside that.
func (o *Owners) ClaimListed(p *Process, listing agent.Listing, status model.Event, now time.Time) bool {
	key := listing.Session
	p.Worker, p.Headless = p.Worker || listing.Worker, p.Headless || listing.Headless
	p.Entrypoint = cmp.Or(listing.Entrypoint, p.Entrypoint)
	p.job, p.parkedJob, p.noSession, p.status = listing.Job, listing.ParkedJob, listing.NoSession, status

	owner, alive := o.board.Owner(key)
	owns := alive && owner.Process == p.Process
	switch other := o.processes[owner.Process]; {
	case listing.ParkedJob != "":
		o.retire(p, p.Current, false, now)
		return false
	case listing.NoSession:
		o.DropIfSpare(p, listing, now)
		return false
	case owns || o.IsBeside(p, key):
	case listing.Unsure:
		return false
	case alive && (p.Current == key || other != nil && other.Worker && other.Process.Start > p.Process.Start):
		return false // a process that a session has left may go on listing it
	}
	return o.ClaimFor(p, key, model.EventStatus, false, listing, now) == nil
}

// DropIfSpare removes the row that the start hook of a process with no conversation has made.
func (o *Owners) DropIfSpare(p *Process, listing agent.Listing, now time.Time) {
	spare := p.noSession || p.status.Kind == "" && listing.NoSession
	if !spare {
		return
	}
	if row, _ := o.board.Row(p.Current); row.State == model.StateIdle && row.Topic == "" {
		o.retire(p, p.Current, false, now)
	}
}

// TerminalOf returns the process that has parked its conversation in p's job, or else p itself.
func (o *Owners) TerminalOf(p *Process) *Process {
	if p.job == "" {
		return p
	}
	return cmp.Or(o.newest(func(other *Process) bool { return other.parkedJob == p.job }), p)
}

// JobOf returns the process in which p has parked its conversation, or nil.
func (o *Owners) JobOf(p *Process) *Process {
	if p == nil || p.parkedJob == "" {
		return nil
	}
	return o.newest(func(other *Process) bool { return other.job == p.parkedJob })
}

func (o *Owners) newest(matches func(*Process) bool) (found *Process) {
	for _, p := range o.processes {
		if matches(p) && (found == nil || p.Process.Start > found.Process.Start) {
			found = p
		}
	}
	return found
}
