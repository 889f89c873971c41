package bridge

import (
	"cmp"
	"context"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/model"
)

// Reports takes in what senders say, once it knows whose session each speaks of.
type Reports struct {
	service *Service
	// secondLooks has a place for each refused report that is being looked at again.
	secondLooks chan struct{}
	// The service's lock guards arrivals.
	arrivals arrivals
}

func newReports(s *Service) *Reports {
	return &Reports{service: s, secondLooks: make(chan struct{}, maxSecondLooks)}
}

// ReportTurnEnd is [Reports.Report] for a hook that can continue the turn. The handover is nil unless messages wait for it.
func (r *Reports) ReportTurnEnd(caller identity.Caller, report bridgeclient.Report) (handover *Handover, err error) {
	s := r.service
	if err := cmp.Or(r.checkCaller(caller, report.Nonce), checkReport(report)); err != nil {
		return nil, err
	}
	if report.Event.Kind != model.EventDone || report.Event.Ask != nil {
		return nil, Refuse(bridgeclient.CodeBadRequest, "a continuation goes only with the end of a turn")
	}
	err = r.admit(caller, report, func(p *identity.Process, report bridgeclient.Report, now time.Time) error {
		if handover = s.Messages.handovers.beginLocked(caller.Self().Process, p, report); handover == nil {
			return r.takeEventLocked(p, report, now)
		}
		handover.applyLocked(now)
		s.Work.heardLocked(p, report)
		r.heardLocked(p, report)
		return nil
	})
	return handover, err
}

// Report takes an event whose sender waits for no answer.
func (r *Reports) Report(caller identity.Caller, report bridgeclient.Report) error {
	s := r.service
	if err := cmp.Or(r.checkCaller(caller, report.Nonce), checkReport(report)); err != nil {
		return err
	}
	if ask := report.Event.Ask; ask != nil && ask.Prompt != model.PromptOnly {
		return Refuse(bridgeclient.CodeBadRequest, "a request that waits for an answer goes to /v1/requests")
	}
	var pending pendingVerdicts
	err := r.admit(caller, report, func(p *identity.Process, report bridgeclient.Report, now time.Time) error {
		id, err := r.applyEventLocked(p, report, now)
		pending = s.Requests.judge.pendingLocked(id)
		return err
	})
	pending.await(s.Requests.judge.wait)
	return err
}

// takeEventLocked is applyEventLocked for an event whose sender has been let go.
func (r *Reports) takeEventLocked(p *identity.Process, report bridgeclient.Report, now time.Time) error {
	_, err := r.applyEventLocked(p, report, now)
	return err
}

// applyEventLocked returns the request that the event opens, if any.
func (r *Reports) applyEventLocked(p *identity.Process, report bridgeclient.Report, now time.Time) (id model.RequestID, err error) {
	s := r.service
	event := report.Event
	beside := r.besideLocked(p, event.Session)
	switch {
	case event.Kind == model.EventEnd:
		s.owners.End(p, event.Session, now)
		return "", nil
	case beside.PID != 0:
		s.board.ApplyBeside(beside, event, now)
	case event.Kind != model.EventAsk:
		s.board.Apply(event, now)
	}
	if event.Kind != model.EventAsk { // a request is heard as it opens
		s.Work.heardLocked(p, report)
	}
	if event.Ask != nil {
		id, err = s.Requests.openLocked(opening{event: event, sender: model.Sender{Route: report.Route, Beside: beside}}, now)
	}
	r.heardLocked(p, report)
	return id, err
}

// besideLocked returns p's process if it has a session open beside its owner, and otherwise none.
func (r *Reports) besideLocked(p *identity.Process, key model.SessionKey) model.Process {
	if r.service.owners.IsBeside(p, key) {
		return p.Process
	}
	return model.Process{}
}

// heardLocked notes what an admitted report says of its process.
func (r *Reports) heardLocked(p *identity.Process, report bridgeclient.Report) {
	s := r.service
	can, _ := sender.Of(report.Route)
	p.ReportsTurns = p.ReportsTurns || can.ReportsTurns
	p.Pane, p.Worker = cmp.Or(report.Pane, p.Pane), p.Worker || report.Worker
	p.Headless, p.Hooked = p.Headless || !can.InTerminal, p.Hooked || can.InTerminal
	s.Messages.handovers.countLocked(report)
	s.followers.followLocked(p, report.Event.Session, report.Event.Kind == model.EventPrompt && !report.Event.Injected)
}

// Launch makes the caller, or a child of it, a known agent.
func (r *Reports) Launch(ctx context.Context, caller identity.Caller, launch bridgeclient.Launch) (err error) {
	s := r.service
	if err := cmp.Or(caller.Err, checkNamedKey(launch.Session)); err != nil {
		return err
	}
	self := caller.Self()
	described, adopt := s.recognizer.Describe(self), s.owners.AdoptRun
	if launch.Child != 0 {
		if described, err = s.recognizer.Child(self.Process, launch.Child); err != nil {
			return err
		}
		adopt = func(child identity.Description) *identity.Process { return s.owners.AdoptChild(child, self.Process) }
	}
	event := s.followers.addFileFacts(model.Event{Kind: model.EventStart, Session: launch.Session, Facts: model.Facts{Cwd: launch.Cwd}}, s.clock())

	var nested bool
	err = s.try(func(now time.Time) error {
		p := adopt(described)
		p.Program, nested = model.Line(launch.Program), s.owners.IsNested(p)
		if err := s.owners.Launch(p, launch.Session, launch.Pinned, now); err != nil {
			return err
		}
		// An agent with hooks gets its row when they first report.
		if _, hasHooks := agents.Lookup(launch.Session.Agent); hasHooks {
			event.Kind = model.EventInfo
			s.board.Observe(event, now)
			return nil
		}
		s.board.Apply(event, now)
		p.Pane = cmp.Or(launch.Pane, p.Pane)
		s.followers.followLocked(p, launch.Session, false)
		return nil
	})
	if err == nil && launch.Pinned && launch.Child == 0 && launch.Pane.ID != "" && !nested {
		// Without the pin, the session is still placed by its terminal.
		if err := s.Panes.Pin(ctx, caller, bridgeclient.Pin{Session: launch.Session, Pane: launch.Pane}); err != nil {
			s.log.Warn("session not pinned", "error", err)
		}
	}
	return err
}
