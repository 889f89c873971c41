package bridge

import (
	"cmp"
	"context"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// StateReport is a program's post to /agent-state.
type StateReport struct {
	bridgeclient.AgentState
	// Event is what it means, with no session set, and Body what was sent.
	Event model.Event
	Body  []byte
}

// ReportState takes a program's state, or opens its request.
func (r *Reports) ReportState(caller identity.Caller, state StateReport) error {
	s := r.service
	if caller.Err != nil && !caller.IsOverTCP() {
		return caller.Err
	}
	// Over TCP there is no caller to look up, so it is the pid in the report that must belong to the session.
	chain := caller.Processes()
	if caller.IsOverTCP() {
		chain = identity.CallerOf(state.PID).Processes()
	}
	state.Event = s.followers.addFileFacts(state.Event, s.clock())
	sender := model.Sender{Token: stateToken(state.AgentID, state.RequestID), Route: model.RouteAgentState, Asker: askerOf(state.PID)}
	contentDigest := func(p *identity.Process) string {
		return digestOf(nameOf(p.Process), state.Tool, state.PromptB64, state.Cwd)
	}
	defer s.Requests.attempts.lock(sender.Token)()
	ticket, earlier, err := s.Requests.findTicket(sender.Token)
	if err != nil {
		return err
	}
	if earlier == nil {
		ticket = journal.Ticket{}
	}
	var p *identity.Process
	err = s.try(func(now time.Time) (err error) {
		p, state.Event.Session, err = s.owners.ClaimByID(chain, state.AgentID, now)
		return err
	})
	if identity.IsNotOwn(err) {
		r.refuse(stateRefusal(caller, state), err)
		return CountedError{err}
	}
	if err != nil {
		return err
	}
	request := opening{event: state.Event, sender: sender, digest: contentDigest(p)}
	// A resumed session may count its requests from the start again, and is told so before it polls for an old verdict.
	if state.Event.Kind == model.EventAsk && ticket.Request != "" && ticket.Digest != request.digest {
		return Refuse(bridgeclient.CodeConflict, "request_id %q was used before, with other content or by an earlier process", state.RequestID)
	}
	var pending pendingVerdicts
	err = s.try(func(now time.Time) error {
		id, err := r.takeStateLocked(p, request, ticket.Request, now)
		pending = s.Requests.judge.pendingLocked(id)
		return err
	})
	if err == nil && state.Event.Kind == model.EventAsk {
		pending.await(s.Requests.judge.wait)
		<-s.journal.Written() // this sender does not ask again after a restart
	}
	return err
}

// takeStateLocked applies an admitted report, and returns the request that it opens, if any.
// earlier is the request that its request_id has named before, if any.
func (r *Reports) takeStateLocked(p *identity.Process, request opening, earlier model.RequestID, now time.Time) (model.RequestID, error) {
	s := r.service
	event, asker := request.event, &request.sender.Asker
	p.ReportsTurns = true
	defer s.followers.followLocked(p, event.Session, false)
	if event.Kind != model.EventAsk {
		if event.Kind == model.EventWorking && earlier != "" {
			// This fails only for an orphan, which is the reaper's to end.
			_ = s.board.Conclude(event.Session, earlier, model.Receipt{Outcome: model.AnsweredElsewhere}, now)
		}
		s.Work.tracker.HearState(event)
		if s.board.Apply(event, now); event.Kind == model.EventEnd {
			s.owners.End(p, event.Session, now)
		}
		return "", nil
	}
	if earlier != "" {
		return "", nil
	}
	if asker.PID == p.Process.PID {
		*asker = model.Process{}
	}
	id, err := s.Requests.openLocked(request, now)
	if err != nil {
		return "", err
	}
	if asker.PID != 0 {
		s.exits.watch(*asker)
	}
	s.saver.saveNow(event.Session) // even while it is withheld, since its sender will not ask again
	return id, nil
}

// askerOf identifies a pid. One that is dead already gets a start time that matches nothing.
func askerOf(pid int) model.Process {
	if info, err := proc.Read(pid); err == nil {
		return info.Process
	}
	return model.Process{PID: max(pid, 0)}
}

func stateRefusal(caller identity.Caller, state StateReport) model.Refusal {
	refusal := model.Refusal{
		Claimed: model.SessionKey{ID: state.AgentID},
		Sender:  model.Owner{Program: "unknown, over TCP"},
		Cwd:     state.Cwd,
		Payload: state.Body,
	}
	if named := (model.SessionKey{Agent: model.Agent(state.Framework)}); checkKey(named) == nil {
		refusal.Claimed.Agent = named.Agent
	}
	if self := caller.Self(); caller.Err == nil {
		refusal.Sender = model.Owner{Process: self.Process, Program: identity.ProgramName(self)}
		refusal.Cwd = cmp.Or(state.Cwd, proc.Cwd(self.PID))
	}
	if ask := state.Event.Ask; ask != nil {
		refusal.Content, refusal.Payload = &ask.Content, ask.Payload
	}
	return refusal
}

// AwaitVerdict waits for a program's request to end, and hands the ending to
// send. A wait that is given up ends nothing, since it may be made again.
func (rs *Requests) AwaitVerdict(ctx context.Context, caller identity.Caller, session model.SessionID, requestID string, send func(model.Ending) (sent bool)) error {
	s := rs.service
	token := stateToken(session, requestID)
	ticket, h, err := rs.findTicket(token)
	if err != nil {
		return err
	}
	if h == nil {
		return Refuse(bridgeclient.CodeNotFound, "session %q has made no request %q", session, requestID)
	}
	// Anyone with the secret may read a verdict, but only the session's own read delivers it.
	isSender := caller.IsOverTCP()
	s.update(func(time.Time) { isSender = isSender || s.owners.RunsUnder(caller.Processes(), session) })
	select {
	case <-h.ended:
	case <-ctx.Done():
		return ErrClosed
	}
	awaitWrite(h.written)
	if send(h.ending) && h.ending.Outcome.IsDecision() && isSender {
		_, _ = rs.conclude(token, ticket.Request, model.Receipt{Delivered: true}) // the verdict is out, whatever comes of this
	}
	return nil
}
