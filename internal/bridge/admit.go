package bridge

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

const (
	// The registry can lag a process's first event by about this much.
	secondLookWindow   = time.Second
	secondLookInterval = 100 * time.Millisecond
	// maxSecondLooks bounds the goroutines that unknown senders can take.
	maxSecondLooks = 64
)

// accept takes in a report, under the lock, once its session is known to be the process's own.
type accept func(p *identity.Process, report bridgeclient.Report, now time.Time) error

// admit calls accept if the report's session is the sender's own. If not, the
// sender is refused at once, and the report is looked at again in its absence.
func (r *Reports) admit(caller identity.Caller, report bridgeclient.Report, accept accept) error {
	s := r.service
	s.spool.Drain() // what an earlier hook left there happened first
	report.Event = s.followers.addFileFacts(report.Event, s.clock())
	if report.Child != 0 {
		return r.admitFromParent(caller, report, accept)
	}
	err := r.admitBelowAgent(caller, report, accept)
	if !identity.IsNotOwn(err) {
		return err
	}
	if !proc.Alive(caller.Self().Process) {
		return identity.ErrCallerGone // a hook that gave up on a slow bridge is no stranger
	}
	refusal := refusalOf(caller, report.Event)
	select {
	case r.secondLooks <- struct{}{}:
		go r.lookAgain(caller, report, refusal)
	default:
		r.refuse(refusal, err)
	}
	return CountedError{err}
}

func (r *Reports) lookAgain(caller identity.Caller, report bridgeclient.Report, refusal model.Refusal) {
	s := r.service
	defer func() { <-r.secondLooks }()
	if ask := report.Event.Ask; ask != nil {
		ask.Prompt = model.PromptOnly // its sender has been let go
	}
	var err error
	for range secondLookWindow / secondLookInterval {
		select {
		case <-time.After(secondLookInterval):
		case <-s.done:
			return
		}
		if err = r.admitBelowAgent(caller, report, r.takeEventLocked); !identity.IsNotOwn(err) {
			break
		}
	}
	switch {
	case identity.IsNotOwn(err):
		r.refuse(refusal, err)
	case errors.Is(err, identity.ErrEnded):
		s.drops.Count(health.EndedSession, err.Error())
	case errors.Is(err, model.ErrLimit):
		s.drops.Count(health.Limit, err.Error())
	}
}

// admitBelowAgent admits a sender that its agent started, as a hook is.
func (r *Reports) admitBelowAgent(caller identity.Caller, report bridgeclient.Report, accept accept) error {
	s := r.service
	found, ok := s.recognizer.Nearest(caller.Chain)
	if !ok {
		return identity.NotOwn("the sender does not run under a known agent; start it with `agenttui run`, or add its name to agent_commands")
	}
	event := &report.Event
	// The common case, a session that this process owns already, needs no registry.
	var listing agent.Listing
	if s.ownerOf(event.Session) != found.Process {
		listing, _ = s.followers.observer.Listing(found.Process)
	}
	return s.try(func(now time.Time) error {
		if r.arrivals.of(report.Nonce) == late {
			return ErrTakenLate
		}
		p := s.owners.Adopt(found)
		p.Worker = p.Worker || report.Worker || listing.Worker
		// A process that a session has left may go on listing it, and only a prompt there calls it back.
		if p.Current == event.Session && event.Kind != model.EventPrompt {
			listing = agent.Listing{}
		}
		if can, _ := sender.Of(report.Route); !can.NamesSession {
			event.Session.ID = cmp.Or(p.OwnID(), listing.Session.ID, event.Session.ID, p.Current.ID, mintSessionID(report.Route))
		}
		if err := s.owners.ClaimFor(p, event.Session, event.Kind, p.Traits.Starts(event.Kind), listing, now); err != nil {
			return err
		}
		r.arrivals.note(report.Nonce, onTime)
		if event.Kind == model.EventStart {
			defer s.owners.DropIfSpare(p, listing, now)
		}
		return accept(p, report, now)
	})
}

// admitFromParent admits a sender that started its agent, as guard did.
func (r *Reports) admitFromParent(caller identity.Caller, report bridgeclient.Report, accept accept) error {
	s := r.service
	child, err := s.recognizer.Child(caller.Self().Process, report.Child)
	if err != nil {
		return err
	}
	return s.try(func(now time.Time) (err error) {
		if r.arrivals.of(report.Nonce) == late {
			return ErrTakenLate
		}
		p, key := s.owners.AdoptChild(child, caller.Self().Process), &report.Event.Session
		if can, _ := sender.Of(report.Route); can.SpeaksACP {
			p.MarkACP()
			*key = s.owners.RowOfACP(p, *key)
		}
		switch {
		case key.ID != "":
			p, err = s.owners.ClaimForChild(p, *key, report.Event.Kind, now)
		case p.Current.ID != "":
			*key = p.Current
		default:
			key.ID = mintSessionID(report.Route)
			err = s.owners.Launch(p, *key, false, now)
		}
		if err != nil {
			return err
		}
		r.arrivals.note(report.Nonce, onTime)
		return accept(p, report, now)
	})
}

func mintSessionID(route model.Route) model.SessionID {
	return model.SessionID(string(route) + "-" + journal.MintID())
}

func refusalOf(caller identity.Caller, event model.Event) model.Refusal {
	starter := caller.Starter()
	refusal := model.Refusal{
		Claimed: event.Session,
		Sender:  model.Owner{Process: starter.Process, Program: identity.ProgramName(starter)},
		Cwd:     cmp.Or(event.Facts.Cwd, proc.Cwd(starter.PID)),
	}
	if ask := event.Ask; ask != nil {
		refusal.Content, refusal.Payload = &ask.Content, ask.Payload
	} else {
		refusal.Payload, _ = json.Marshal(event) // it came from JSON
	}
	return refusal
}

// refuse counts a report of an unknown session, and shows it in quarantine.
func (r *Reports) refuse(refusal model.Refusal, reason error) {
	s := r.service
	refusal.Reason = reason.Error()
	s.drops.Count(health.UnknownSession, refusal.Reason)
	s.update(func(now time.Time) {
		s.Status.refused++
		s.Status.publishLocked()
		s.board.Refuse(refusal, now)
		if refusal.Sender.Process.PID != 0 {
			s.exits.watch(refusal.Sender.Process)
		}
	})
}
