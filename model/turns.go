package model

import (
	"slices"
	"strings"
	"time"
)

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
	promptIsUp := event.Kind == EventAtPrompt && !e.state().AtWork() && (foremost == nil || !foremost.Async)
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
