package model

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Apply takes an event that a known session reported. Events that carry a
// request go to [Board.Ask].
func (b *Board) Apply(event Event, now time.Time) {
	if e, ok := b.entries[event.Session]; ok && !e.dead() {
		e.followClock(event, now)
		b.hear(e, event, now)
		b.apply(e, event, now)
	}
}

// Observe takes an event that was read from the agent's own files.
func (b *Board) Observe(event Event, now time.Time) {
	e, ok := b.entries[event.Session]
	if !ok || e.dead() {
		return
	}
	e.followClock(event, now)
	if event.Kind == EventStatus {
		e.Unlisted = false
		// The registry keeps the folder that the session began in, and hooks follow it.
		if e.Reports && e.Facts.Cwd != "" {
			event.Facts = Facts{Name: event.Facts.Name, AutoName: event.Facts.AutoName}
		}
	} else if tokens := event.Facts.ContextTokens; event.Kind != EventInfo || (tokens > 0 && tokens != e.Facts.ContextTokens) {
		e.Heard = now // facts that are only read again, as after a restart, are no sign of life
	}
	if event.Kind == EventInfo {
		e.noteTranscribedCall(event.Call)
	}
	if event.Kind == EventDone && e.Phase != StateWorking {
		event.Kind = EventInfo // a hook has told of it, and the person may have seen it by now
	}
	e.learn(event.Facts)
	b.apply(e, event, now)
}

func (b *Board) hear(e *entry, event Event, now time.Time) {
	e.Unlisted, e.Reports, e.Heard, e.moved = false, true, now, false
	if !event.At.Before(e.TurnEnded) || e.Facts.Cwd == "" {
		e.learn(e.sessionFacts(event))
	}
}

// clockSetBack is how far in the future an earlier event must lie to show that the clock was set back.
const clockSetBack = time.Minute

// followClock forgets times from before the clock was set back. Left as they
// are, they would make every new event look late.
func (e *entry) followClock(event Event, now time.Time) {
	marks := []*time.Time{&e.Active, &e.TurnEnded, &e.Registry.At, &e.Compacting, &e.AutoMode.Prompted}
	if e.Quarantine != nil {
		marks = append(marks, &e.Quarantine.At)
	}
	for _, mark := range marks {
		if mark.Sub(now.Round(0)) > clockSetBack { // Round makes this compare by the wall clock
			*mark = event.At
		}
	}
}

func (b *Board) apply(e *entry, event Event, now time.Time) {
	switch event.Kind {
	case EventPrompt:
		b.prompted(e, event, now)
	case EventWorking:
		b.working(e, event, now)
	case EventCompacting:
		e.beganCompacting(event)
	case EventToolStart:
		b.toolStarted(e, event, now)
	case EventToolEnd:
		b.toolEnded(e, event, now)
	case EventWaiting:
		e.toldWaiting(event, now)
	case EventResumed:
		e.Blocked = nil
	case EventAtPrompt:
		b.cameToRest(e, event, now)
	case EventInterrupted:
		b.interrupted(e, event, now)
	case EventDone, EventFailed:
		b.finished(e, event, now)
	case EventSubagentDone:
		b.subagentFinished(e, event.Subagent.ID, now)
	case EventStatus:
		b.statusChanged(e, event, now)
	case EventEnd:
		b.endAll(e, sessionEnded, now)
		b.leave(e, now)
		return
	default:
	}
	b.touch(e, now)
}

func (b *Board) prompted(e *entry, event Event, now time.Time) {
	// A late prompt is marked as injected too, but it has the user's words.
	byUser := !event.Injected || event.Text != ""
	b.endWhere(e, answeredInPane, now, func(r *openRequest) bool { return r.Async && r.isOwners() && byUser && !event.At.Before(r.Asked) })
	if event.At.Before(e.TurnEnded) {
		e.learn(Facts{LastPrompt: cmp.Or(e.Facts.LastPrompt, event.Text)})
		return
	}
	e.learn(Facts{LastPrompt: event.Text})
	if e.Quarantine != nil && !event.Injected && !event.At.Before(e.Quarantine.At) {
		e.Quarantine = nil
	}
	if byUser {
		e.AutoMode.clearRow(event.At)
	}
	// A message from another agent does not answer an open request.
	if !event.At.Before(e.Active) && (byUser || len(e.Open) == 0) {
		b.closeTurn(e, now, (*openRequest).endsWithMainTurn)
	}
	e.wake(event)
}

// endsWithMainTurn leaves out async requests and a subagent's, which outlive a
// turn, and guard's, whose host can queue a prompt behind them.
func (r *openRequest) endsWithMainTurn() bool {
	return r.endIsInferred() && r.Subagent.ID == "" && !r.Async
}

func (b *Board) working(e *entry, event Event, now time.Time) {
	b.sawProgress(e, event, now)
	e.wake(event)
	e.Calls = slices.DeleteFunc(e.Calls, func(c call) bool { return c.ID == "" })
	if event.Call.Summary != "" {
		e.track(event)
	}
}

func (b *Board) toolStarted(e *entry, event Event, now time.Time) {
	b.sawProgress(e, event, now)
	e.sawNextBatch(event)
	e.wake(event)
	if e.Phase == StateWorking && !event.At.Before(e.TurnEnded) {
		e.track(event)
	}
}

// batchWindow is how far apart the calls of one reply of the model can start.
const batchWindow = 30 * time.Second

// sawNextBatch clears the handed-back prompts of calls that never report their end,
// such as a server that was left running. An agent with a registry says so itself.
func (e *entry) sawNextBatch(start Event) {
	e.finishWhere(func(r *endedRequest) bool {
		return r.StillAsked && r.Hidden && e.Registry.Status == "" && r.Subagent.ID == start.Subagent.ID && start.At.Sub(r.At) > batchWindow
	})
}

func (e *entry) track(event Event) {
	c := call{Call: event.Call, Subagent: event.Subagent.ID}
	c.Summary = cmp.Or(headline(c.Summary), "Working")
	e.keepForPrompt(&c, event.Input)
	if c.ID != "" {
		if slices.ContainsFunc(e.Calls, func(known call) bool { return known.ID == c.ID }) {
			return // a hook that is installed twice says everything twice
		}
		c.Claimed = e.tieToRequest(event)
	}
	if len(e.Calls) == maxTrackedCalls {
		e.Calls = slices.Delete(e.Calls, 0, 1)
	}
	e.Calls = append(e.Calls, c)
}

var (
	answeredInPane = Ending{Outcome: AnsweredElsewhere, Actor: ActorAgent}
	turnEnded      = Ending{Outcome: Withdrawn, Actor: ActorAgent, Reason: "the turn ended"}
	sessionEnded   = Ending{Outcome: Withdrawn, Actor: ActorAgent, Reason: "the session ended"}
	autoBlocked    = Ending{Outcome: Withdrawn, Actor: ActorAgent, Reason: "auto mode blocked the call"}
)

func (b *Board) toolEnded(e *entry, event Event, now time.Time) {
	b.noteResult(e, event, now)
	started := slices.IndexFunc(e.Calls, func(c call) bool { return c.is(event) })
	if started >= 0 {
		e.Calls = slices.Delete(e.Calls, started, started+1)
	}
	isAbout := func(a asked) bool { return a.isOwners() && call{Call: a.Call, Subagent: a.Subagent.ID}.is(event) }
	for _, r := range e.Ended {
		if isAbout(r.asked) {
			b.correct(r, event)
			r.finish()
		}
	}
	ending := answeredInPane
	if event.Result == ResultBlocked {
		ending = autoBlocked
	}
	b.endWhere(e, ending, now, func(r *openRequest) bool {
		// Likeness alone is not enough if the call began as some other request's.
		certain := r.Call.ID != "" || (!r.Ambiguous && !event.At.Before(r.Asked) && (started < 0 || event.Call.ID == ""))
		return r.endIsInferred() && !r.Async && certain && isAbout(r.asked)
	})
	// A transcript repeats, later and without the input, what a hook has said.
	if started >= 0 || event.Call.Fingerprint != "" || event.Call.ID == "" {
		b.sawProgress(e, event, now)
		if e.TurnEnded.IsZero() && e.Phase == StateIdle {
			e.wake(event)
		}
	}
}

// is reports whether an event is about this call: by id if both have one, else by likeness.
func (c call) is(event Event) bool {
	if c.ID != "" && event.Call.ID != "" {
		return c.ID == event.Call.ID
	}
	return c.Fingerprint != "" && c.Fingerprint == event.Call.Fingerprint && c.Subagent == event.Subagent.ID
}

// correct notes when a call's result shows that it was an answer in the pane, and not our decision, that took effect.
func (b *Board) correct(r *endedRequest, event Event) {
	if !r.Outcome.IsDecision() || r.Route.can().reportEnding || r.Call.ID == "" {
		return
	}
	var text string
	switch {
	case r.Outcome == Denied && event.Result == ResultRan:
		text = "the tool ran: the pane answered first"
	case r.Outcome == Approved && event.Result == ResultRefused:
		text = "the transcript shows it refused or interrupted in the pane"
	case !r.Stop && (event.InPane || event.Result == ResultRefused):
		text = "the pane answered first"
	default:
		return
	}
	b.changes.Corrections = append(b.changes.Corrections, Correction{Request: r.ID, Text: text})
}

// sawProgress clears the prompts that name no call: for those, the only sign of
// an answer is that the agent does something else.
func (b *Board) sawProgress(e *entry, event Event, now time.Time) {
	movedPast := func(a asked) bool {
		return a.isOwners() && a.Call.ID == "" && a.Subagent.ID == event.Subagent.ID && !event.At.Before(a.Asked)
	}
	b.endWhere(e, answeredInPane, now, func(r *openRequest) bool { return r.blocksInPane() && movedPast(r.asked) })
	e.finishWhere(func(r *endedRequest) bool { return r.StillAsked && movedPast(r.asked) })
	if e.Blocked != nil && e.Registry.Status != StatusWaiting && !event.At.Before(e.Blocked.At) {
		e.Blocked = nil
	}
}

// noticeDelay is how long after a prompt an agent may still send word of it.
const noticeDelay = 10 * time.Second

func (e *entry) toldWaiting(event Event, now time.Time) {
	if len(e.Open) > 0 || e.stillAsked() != nil || event.At.Before(e.TurnEnded) || event.At.Before(e.Active) {
		return
	}
	last := e.lastEnded()
	if last == nil || now.Sub(last.At) > noticeDelay || e.Active.After(last.At) {
		e.Blocked = &block{Text: headline(event.Text), At: event.At}
		return
	}
	// It is about the last request: either it is stale, or our decision did not take.
	movedOn := e.Registry.Status == StatusBusy && e.Registry.At.After(last.Asked)
	last.StillAsked = !last.Finished && !movedOn && !event.At.Before(last.At)
}

func (b *Board) finished(e *entry, event Event, now time.Time) {
	if event.At.Before(e.Active) && !e.Background {
		return
	}
	// A hook and the agent's files both tell of a failure, and the person may have seen it by now.
	if event.Kind == EventFailed && e.Failed && !e.midTurn() && event.At.Sub(e.TurnEnded) < noticeDelay {
		if !strings.Contains(e.Message, event.Text) {
			e.setMessage(event.Text)
		}
		return
	}
	// An agent at rest makes calls of its own to the model, and reports their failures too.
	if event.Kind == EventFailed && e.Registry.Status == StatusIdle && !e.midTurn() && !e.TurnEnded.IsZero() && event.At.Sub(e.TurnEnded) > noticeDelay {
		return
	}
	if event.Background {
		b.closeTurn(e, now, (*openRequest).endsWithMainTurn)
		e.Phase, e.Background, e.Rest = StateWorking, true, nil
		return
	}
	b.endTurn(e, StateDone, event, now)
	if event.Kind == EventFailed {
		e.Phase, e.Failed = StateFailed, true
	}
	if event.Text != "" {
		e.setMessage(event.Text)
	}
}

// subagentFinished drops what a subagent had in progress. A refusal in the pane ends its call with no hook.
func (b *Board) subagentFinished(e *entry, subagent string, now time.Time) {
	if subagent == "" {
		return
	}
	b.endWhere(e, turnEnded, now, func(r *openRequest) bool { return r.endIsInferred() && r.Subagent.ID == subagent })
	e.forgetThread(subagent)
	e.AutoMode.movePast(func(c blockedCall) bool { return c.Subagent == subagent })
}

func (b *Board) interrupted(e *entry, event Event, now time.Time) {
	// With no hooks, the registry may already have taken the interrupt for a finish.
	if !event.At.Before(e.Active.Truncate(time.Millisecond)) && (e.midTurn() || !e.Reports) && !e.awaitsReceipt() {
		b.endTurn(e, StateIdle, event, now)
	}
}

// cameToRest ends a turn whose end no hook reported.
func (b *Board) cameToRest(e *entry, event Event, now time.Time) {
	if !event.At.Before(e.Compacting) {
		e.Compacting = time.Time{}
	}
	foremost := e.foremost()
	promptIsUp := event.Kind == EventAtPrompt && e.state() != StateWorking && e.state() != StateBlocked && (foremost == nil || !foremost.Async)
	if !e.midTurn() || e.Background || promptIsUp || e.awaitsReceipt() || event.At.Before(e.Active) {
		return
	}
	if e.Reports {
		b.endTurn(e, StateIdle, event, now)
	} else {
		b.endTurn(e, StateDone, event, now)
	}
}

// awaitsReceipt reports whether a sender that will itself say how its request ends still waits.
func (e *entry) awaitsReceipt() bool {
	return slices.ContainsFunc(e.Open, func(r *openRequest) bool { return r.isOwners() && !r.endIsInferred() })
}

func (b *Board) endTurn(e *entry, phase State, event Event, now time.Time) {
	// A hook that still waits shows that its subagent lives on, unless the
	// turn has finished and the prompt could have been answered in the pane.
	b.closeTurn(e, now, func(r *openRequest) bool {
		if r.Async {
			return event.Kind == EventFailed || event.Kind == EventInterrupted
		}
		waits := r.Subagent.ID != "" && len(r.Senders) > 0 && r.lost().IsZero()
		return !waits || (event.Kind == EventDone && r.Prompt != PromptHidden)
	})
	e.forgetTurn()
	e.Phase, e.Rest, e.Failed = phase, nil, false
	if !event.At.Before(e.TurnEnded) {
		e.TurnEnded = event.At
	}
}

// receiptWindow is how long guard gets to say how a request ended, once its turn has.
// Guard does not keep the agent waiting for a slow bridge, so the turn's end can arrive first.
const receiptWindow = 5 * time.Second

// closeTurn ends the matching requests, and forgets what the main thread was doing.
func (b *Board) closeTurn(e *entry, now time.Time, matches func(*openRequest) bool) {
	b.endWhere(e, answeredInPane, now, func(r *openRequest) bool { return r.isOwners() && r.blocksInPane() && matches(r) })
	for _, r := range slices.Clone(e.Open) {
		switch {
		case !r.isOwners() || !matches(r) || r.outlivedTurn():
		case r.Route.can().reportAfterTurn:
			r.WithdrawAt = now.Add(receiptWindow)
		default:
			b.endUndecided(e, r, turnEnded, now)
		}
	}
	e.forgetThread("")
	e.Blocked, e.Background = nil, false
}
