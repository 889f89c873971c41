package model

import (
	"cmp"
	"slices"
	"time"
)

var (
	answeredInPane = Ending{Outcome: AnsweredElsewhere, Actor: ActorAgent}
	turnEnded      = Ending{Outcome: Withdrawn, Actor: ActorAgent, Reason: "the turn ended"}
	sessionEnded   = Ending{Outcome: Withdrawn, Actor: ActorAgent, Reason: "the session ended"}
	autoBlocked    = Ending{Outcome: Withdrawn, Actor: ActorAgent, Reason: "auto mode blocked the call"}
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
