package identity

import (
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// Process is a live process that is an agent.
type Process struct {
	Description
	// Current is the session that it runs now.
	Current model.SessionKey
	// ReportsTurns says that it tells when a turn ends, so an exit in mid-turn is a death.
	ReportsTurns bool
	// Pane is what its environment says of its pane.
	Pane model.PaneClaim
	// Worker says that a daemon runs it, Headless that it has no terminal, and Hooked that its hooks report.
	Worker, Headless, Hooked bool
	// SpeaksACP says that the ACP proxy started it.
	SpeaksACP bool

	// aboutToExec says that it is still `run`, which will replace itself with the agent.
	aboutToExec bool
	// guard is the guard that started it, if one did.
	guard model.Process
	// alias is the session id that `run` or `guard` minted, and provisional says that Current is only that.
	alias       model.SessionID
	provisional bool
	// unconfirmed says that Current may have changed while the bridge was not listening.
	unconfirmed bool
	// past are its earlier sessions, true for those that its own events ended.
	past map[model.SessionKey]bool

	// The rest is from its last listing, which the fields of [agent.Listing] explain.
	status         model.Event
	job, parkedJob string
	noSession      bool
}

// IsGuarded reports whether guard or the ACP proxy started the process.
func (p *Process) IsGuarded() bool { return p.guard.PID != 0 }

// MarkACP notes that the ACP proxy started the process. That says more than
// its command line, and the proxy may call the agent by another name.
func (p *Process) MarkACP() {
	p.SpeaksACP, p.Worker = true, false
	p.Agent, p.Traits = "", agent.Traits{ManySessions: true, Headless: true}
}

// OwnID returns the id of the session that the process is known to run, if there is one.
func (p *Process) OwnID() model.SessionID {
	if _, ended := p.past[p.Current]; ended || p.provisional {
		return ""
	}
	return p.Current.ID
}

// Callbacks tell the user of [Owners] what to follow up. They are called from its methods.
type Callbacks struct {
	// Adopted is told of each new process, whose exit must reach [Owners.Exited].
	Adopted func(model.Process)
	// Assigned is told of each session that is given to a process.
	Assigned func(model.SessionKey)
	// HandedOver is told of a process that has become a session's owner because the last one left.
	HandedOver func(*Process, model.SessionKey)
}

// Owners knows which agent process runs which session, and keeps the board's
// record of that true. It does no I/O, and like the board it is not safe for concurrent use.
type Owners struct {
	board      *model.Board
	recognizer *Recognizer
	callbacks  Callbacks
	processes  map[model.Process]*Process
	// beside are the processes that have a session open, other than its owner.
	beside map[model.SessionKey][]*Process
}

// NewOwners returns an Owners that knows no process.
func NewOwners(board *model.Board, recognizer *Recognizer, callbacks Callbacks) *Owners {
	return &Owners{
		board: board, recognizer: recognizer, callbacks: callbacks,
		processes: map[model.Process]*Process{}, beside: map[model.SessionKey][]*Process{},
	}
}

// Lookup returns a process that has been adopted, or nil.
func (o *Owners) Lookup(process model.Process) *Process { return o.processes[process] }

// Adopt starts to keep track of an agent process, unless that is so already.
func (o *Owners) Adopt(d Description) *Process {
	p, known := o.processes[d.Process]
	switch {
	case !known:
		p = &Process{Description: d, past: map[model.SessionKey]bool{}}
		o.processes[d.Process] = p
		o.callbacks.Adopted(d.Process)
	case p.aboutToExec:
		p.Agent, p.Traits, p.aboutToExec = d.Agent, d.Traits, false
	default:
		return p
	}
	p.Worker = p.Worker || p.Traits.Daemon
	o.recognizer.remember(p)
	return p
}

// AdoptChild is [Owners.Adopt] for the child of a guard.
func (o *Owners) AdoptChild(d Description, guard model.Process) *Process {
	p := o.Adopt(d)
	p.guard = guard
	o.recognizer.remember(p)
	return p
}

// AdoptRun is [Owners.Adopt] for `run`, which is about to replace itself with the agent.
func (o *Owners) AdoptRun(d Description) *Process {
	p := o.Adopt(d)
	p.aboutToExec = true
	o.recognizer.remember(p)
	return p
}

// Restore adopts the owner of a session that an earlier bridge saved.
func (o *Owners) Restore(d Description, key model.SessionKey, owner model.Owner) *Process {
	p := o.Adopt(d)
	p.Program, p.alias, p.Current, p.provisional, p.unconfirmed = owner.Program, owner.Alias, key, owner.Provisional, true
	row, listed := o.board.Row(key)
	p.ReportsTurns = listed && !row.Hookless
	o.recognizer.remember(p)
	return p
}

// Launch gives a process the session that `run` or `guard` minted for it.
// Unless the agent was pinned to that id, the first that it reports replaces it.
func (o *Owners) Launch(p *Process, key model.SessionKey, pinned bool, now time.Time) error {
	if owner, alive := o.board.Owner(key); alive && owner.Process != p.Process {
		return &TakenError{Session: key, By: owner.Process}
	}
	if err := o.board.Seat(key, model.Owner{Process: p.Process, Program: p.Program, Alias: key.ID, Provisional: !pinned}, now); err != nil {
		return err
	}
	if p.Current != key {
		o.retire(p, p.Current, false, now)
	}
	p.alias, p.Current, p.provisional = key.ID, key, !pinned
	o.recognizer.remember(p)
	o.callbacks.Assigned(key)
	return nil
}

// Exited drops a process that has exited, and tells the board. Its sessions go on if they are open in another.
func (o *Owners) Exited(process model.Process, now time.Time) {
	p := o.processes[process]
	delete(o.processes, process)
	var owned []model.SessionKey
	for key := range o.beside {
		o.stopBeside(p, key)
		if owner, _ := o.board.Owner(key); owner.Process != process {
			continue
		}
		// Its requests must first be orphaned. With none, the board might remove the row.
		if row, _ := o.board.Row(key); len(row.Requests) > 0 {
			owned = append(owned, key)
		} else {
			o.handOver(key, now)
		}
	}
	o.board.Exited(process, now)
	for _, key := range owned {
		o.handOver(key, now)
	}
	o.recognizer.forget(process)
}

// IsNested reports whether p was started by another agent's session, rather than by a wrapper around itself.
func (o *Owners) IsNested(p *Process) bool { return o.above(p, o.runsOwnSession) != nil }

// above returns the nearest matching agent process that p runs beneath.
func (o *Owners) above(p *Process, matches func(*Process) bool) *Process {
	for _, ancestor := range p.Ancestors {
		if outer := o.processes[ancestor]; outer != nil && matches(outer) {
			return outer
		}
	}
	return nil
}

func (o *Owners) runsOwnSession(p *Process) bool {
	row, listed := o.board.Row(p.Current)
	isWrapper := (p.provisional && !p.ReportsTurns) || (p.IsGuarded() && !p.Hooked)
	return listed && row.Alive && row.PID == p.Process.PID && !isWrapper
}
