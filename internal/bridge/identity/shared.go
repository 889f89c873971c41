package identity

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// ClaimFor is [Owners.Claim] for an event of some kind, of a session that may be
// open in another process too. If it succeeds and that process is still the
// owner, p is beside it: see [Owners.IsBeside].
func (o *Owners) ClaimFor(p *Process, key model.SessionKey, kind model.EventKind, starts bool, listing agent.Listing, now time.Time) error {
	owner := o.otherOwner(p, key)
	listed := listing.Session == key && !p.past[key]
	if owner == nil || !starts && !listed && !o.IsBeside(p, key) {
		return o.Claim(p, key, starts, listing, now)
	}
	if o.takesRow(p, owner, key, kind) {
		// A session that goes to a daemon has moved, and is no longer open where it was.
		if !p.Worker && owner.Current == key && !owner.Traits.ManySessions && (owner.ReportsTurns || owner.status.Kind != "") {
			o.beside[key] = append(o.beside[key], owner)
		}
		return o.takeRow(p, key, now)
	}
	if !o.IsBeside(p, key) {
		o.makeCurrent(p, key, starts, now)
		o.beside[key] = append(o.beside[key], p)
	}
	return nil
}

// IsBeside reports whether p has a session open whose row follows another process.
func (o *Owners) IsBeside(p *Process, key model.SessionKey) bool {
	return slices.Contains(o.beside[key], p)
}

// IsShared reports whether a session is open in more than one process.
func (o *Owners) IsShared(key model.SessionKey) bool { return len(o.beside[key]) > 0 }

// otherOwner returns the live owner of a session, if that is a peer of p's: neither its wrapper nor its parent.
func (o *Owners) otherOwner(p *Process, key model.SessionKey) *Process {
	owner, alive := o.board.Owner(key)
	other := o.processes[owner.Process]
	if !alive || other == nil || other == p || p.Agent != "" && p.Agent != key.Agent {
		return nil
	}
	if !p.Worker && slices.Contains(p.Ancestors, other.Process) || !other.Worker && slices.Contains(other.Ancestors, p.Process) {
		return nil
	}
	return other
}

// takesRow reports whether an event of p's is reason for the row to follow it instead of the owner.
func (o *Owners) takesRow(p, owner *Process, key model.SessionKey, kind model.EventKind) bool {
	row, _ := o.board.Row(key)
	if len(row.Requests) > 0 || row.State == model.StateWaiting {
		return false
	}
	atRest := !row.State.AtWork()
	switch kind {
	case model.EventPrompt, model.EventAsk:
		return true
	case model.EventStart:
		return atRest || p.Worker
	case model.EventStatus:
		if o.IsBeside(p, key) {
			return atRest && (p.status.Status == model.StatusBusy || p.status.Status == model.StatusWaiting)
		}
		return (atRest || p.Worker) && p.Process.Start >= owner.Process.Start
	case model.EventToolStart, model.EventWorking, model.EventWaiting, model.EventDone, model.EventFailed:
		return atRest
	default:
		return false
	}
}

// takeRow makes p the owner, in the state that its registry last gave.
func (o *Owners) takeRow(p *Process, key model.SessionKey, now time.Time) error {
	if err := o.assign(p, key, true, now); err != nil {
		return err
	}
	if p.status.Session == key {
		o.board.Observe(p.status, now)
	}
	return nil
}

// handOver gives a session that its owner leaves to the last process that came
// beside it, and reports whether there is one.
func (o *Owners) handOver(key model.SessionKey, now time.Time) bool {
	others := o.beside[key]
	if len(others) == 0 {
		return false
	}
	next := others[len(others)-1]
	if o.takeRow(next, key, now) != nil {
		return false
	}
	o.callbacks.HandedOver(next, key)
	return true
}

func (o *Owners) stopBeside(p *Process, key model.SessionKey) {
	if o.beside[key] = slices.DeleteFunc(o.beside[key], func(other *Process) bool { return other == p }); len(o.beside[key]) == 0 {
		delete(o.beside, key)
	}
}
