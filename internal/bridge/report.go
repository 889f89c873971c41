package bridge

import (
	"cmp"
	"context"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/model"
)

// ReportTurnEnd is [Service.Report] for a hook that can continue the turn. The handover is nil unless messages wait for it.
func (s *Service) ReportTurnEnd(caller identity.Caller, report bridgeclient.Report) (handover *Handover, err error) {
	if err := cmp.Or(s.checkCaller(caller, report.Nonce), checkReport(report)); err != nil {
		return nil, err
	}
	if report.Event.Kind != model.EventDone || report.Event.Ask != nil {
		return nil, Refuse(bridgeclient.CodeBadRequest, "a continuation goes only with the end of a turn")
	}
	err = s.admit(caller, report, func(p *identity.Process, report bridgeclient.Report, now time.Time) error {
		if handover = s.messages.handovers.beginLocked(caller.Self().Process, p, report); handover == nil {
			return s.takeEventLocked(p, report, now)
		}
		handover.applyLocked(now)
		s.work.heardLocked(p, report)
		s.heardLocked(p, report)
		return nil
	})
	return handover, err
}

// Report takes an event whose sender waits for no answer.
func (s *Service) Report(caller identity.Caller, report bridgeclient.Report) error {
	if err := cmp.Or(s.checkCaller(caller, report.Nonce), checkReport(report)); err != nil {
		return err
	}
	if ask := report.Event.Ask; ask != nil && ask.Prompt != model.PromptOnly {
		return Refuse(bridgeclient.CodeBadRequest, "a request that waits for an answer goes to /v1/requests")
	}
	var pending pendingVerdicts
	err := s.admit(caller, report, func(p *identity.Process, report bridgeclient.Report, now time.Time) error {
		id, err := s.applyEventLocked(p, report, now)
		pending = s.judge.pendingLocked(id)
		return err
	})
	pending.await(s.judge.wait)
	return err
}

// takeEventLocked is applyEventLocked for an event whose sender has been let go.
func (s *Service) takeEventLocked(p *identity.Process, report bridgeclient.Report, now time.Time) error {
	_, err := s.applyEventLocked(p, report, now)
	return err
}

// applyEventLocked returns the request that the event opens, if any.
func (s *Service) applyEventLocked(p *identity.Process, report bridgeclient.Report, now time.Time) (id model.RequestID, err error) {
	event := report.Event
	beside := s.besideLocked(p, event.Session)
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
		s.work.heardLocked(p, report)
	}
	if event.Ask != nil {
		id, err = s.openLocked(opening{event: event, sender: model.Sender{Route: report.Route, Beside: beside}}, now)
	}
	s.heardLocked(p, report)
	return id, err
}

// besideLocked returns p's process if it has a session open beside its owner, and otherwise none.
func (s *Service) besideLocked(p *identity.Process, key model.SessionKey) model.Process {
	if s.owners.IsBeside(p, key) {
		return p.Process
	}
	return model.Process{}
}

// heardLocked notes what an admitted report says of its process.
func (s *Service) heardLocked(p *identity.Process, report bridgeclient.Report) {
	can, _ := sender.Of(report.Route)
	p.ReportsTurns = p.ReportsTurns || can.ReportsTurns
	p.Pane, p.Worker = cmp.Or(report.Pane, p.Pane), p.Worker || report.Worker
	p.Headless, p.Hooked = p.Headless || !can.InTerminal, p.Hooked || can.InTerminal
	s.messages.handovers.countLocked(report)
	s.followLocked(p, report.Event.Session, report.Event.Kind == model.EventPrompt && !report.Event.Injected)
}

// followLocked has a live session's pane looked for, and its files read. prompted says that the user has just typed to it.
func (s *Service) followLocked(p *identity.Process, key model.SessionKey, prompted bool) {
	s.followers.observer.NoteProcess(p.Process, key)
	if row, listed := s.board.Row(key); listed && !s.owners.IsBeside(p, key) {
		shown := s.owners.TerminalOf(p)
		// A prompt can come from a timer or a phone, so what shows the person at the desk is that the terminal
		// gave keys. In a pane the bridge types messages too, and only tmux knows whose keys they were.
		if prompted && row.Pane == nil {
			s.followers.alerts.SawKey(shown.Terminal.LastRead())
		}
		where := pane.Session{
			Key: key, Process: shown.Process, Claim: shown.Pane, Worker: shown.Worker,
			Headless: shown.Headless || shown.Traits.Headless, Nested: !shown.Worker && s.owners.IsNested(shown),
		}
		s.followers.follow(where, p, s.board.Facts(key).Transcript, prompted)
	}
}

func (s *Service) refollowLocked(p *identity.Process, key model.SessionKey) {
	s.followLocked(p, key, false)
}

// followJobLocked places a job, if there is one, again: a terminal has parked in it, or has left it.
func (s *Service) followJobLocked(job *identity.Process) {
	if job == nil {
		return
	}
	if owner, alive := s.board.Owner(job.Current); alive && owner.Process == job.Process {
		s.refollowLocked(job, job.Current)
	}
}

// Launch makes the caller, or a child of it, a known agent.
func (s *Service) Launch(ctx context.Context, caller identity.Caller, launch bridgeclient.Launch) (err error) {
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
		s.followLocked(p, launch.Session, false)
		return nil
	})
	if err == nil && launch.Pinned && launch.Child == 0 && launch.Pane.ID != "" && !nested {
		// Without the pin, the session is still placed by its terminal.
		if err := s.Pin(ctx, caller, bridgeclient.Pin{Session: launch.Session, Pane: launch.Pane}); err != nil {
			s.log.Warn("session not pinned", "error", err)
		}
	}
	return err
}
