package model

import (
	"slices"
	"time"
)

// statusChanged follows the agent's own registry, which alone tells of an Esc
// or of an answer given in the pane.
func (b *Board) statusChanged(e *entry, event Event, now time.Time) {
	before := e.Registry
	if event.Status == "" || event.At.Before(before.At) || (event.Status == before.Status && event.At.Equal(before.At)) {
		return
	}
	e.Registry = registry{Status: event.Status, At: event.At}
	if event.At.After(e.Heard) || !e.Reports {
		e.Heard = event.At
	}
	if event.Status == StatusWaiting || before.Status == StatusWaiting {
		for _, r := range e.Open {
			r.unheard = false
		}
	}
	// The first status of a new owner may be older than the last owner's turn, and is true all the same.
	if e.moved && event.Status != StatusIdle && event.At.Before(e.TurnEnded) {
		e.TurnEnded = event.At
	}
	e.moved = false
	stale := event.At.Before(e.TurnEnded)

	switch event.Status {
	case StatusIdle:
		if before.Status == StatusWaiting && e.Background {
			b.leftPrompt(e, before.At, event.At, now) // a subagent's, so the main thread is idle again
		}
		b.cameToRest(e, event, now)
	case StatusWaiting:
		// Just after a decision the status may only be lagging, so the recheck decides.
		if !stale && len(e.Open) == 0 && e.stillAsked() == nil && e.Recheck.IsZero() {
			e.Blocked = &block{Text: labelled("Waiting in its pane", event.Text), At: event.At}
			e.wake(event)
		}
	case StatusBusy:
		if before.Status == StatusWaiting {
			b.leftPrompt(e, before.At, event.At, now)
		}
		// Busy twice over means that the wait in between was missed.
		b.endWhere(e, answeredInPane, now, e.answeredWhileUnheard)
		e.finishWhere(func(r *endedRequest) bool { return r.StillAsked && !r.Hidden && e.busySince(r.asked) })
		if !stale && before.Status != StatusBusy && e.Phase != StateWorking {
			e.wake(event)
		}
	}
}

// answeredWhileUnheard reports whether the agent left a request's permission prompt
// while no bridge was listening: it has turned busy since it asked, with no other request to explain that.
func (e *entry) answeredWhileUnheard(r *openRequest) bool {
	return r.unheard && len(e.Open) == 1 && r.endIsInferred() && r.Prompt == PromptShown && e.busySince(r.asked)
}

// busySince reports whether the registry turned busy after the main thread asked.
func (e *entry) busySince(a asked) bool {
	return a.isOwners() && a.Subagent.ID == "" && e.Registry.Status == StatusBusy && e.Registry.At.After(a.Asked)
}

// leftPrompt handles an agent that was at a permission prompt from since until left.
func (b *Board) leftPrompt(e *entry, since, left, now time.Time) {
	e.Blocked = nil
	explained := false
	for _, r := range e.Ended {
		if r.StillAsked && r.isOwners() && !left.Before(r.Asked.Truncate(time.Millisecond)) {
			r.finish()
		}
		explained = explained || (r.Outcome.IsDecision() && r.At.After(since) && left.Sub(r.At) < recheckAfter)
	}
	shown := slices.DeleteFunc(slices.Clone(e.Open), func(r *openRequest) bool {
		return !r.isOwners() || r.Prompt == PromptHidden || left.Before(r.Asked)
	})
	// With several prompts up, the status does not say which was answered.
	if len(shown) == 1 && shown[0].endIsInferred() && !explained {
		b.endUndecided(e, shown[0], answeredInPane, now)
	}
}

// recheck brings a row back when the agent still waits after our decision.
func (e *entry) recheck() {
	e.Recheck = time.Time{}
	if e.Registry.Status != StatusWaiting || len(e.Open) > 0 || e.stillAsked() != nil || e.Phase != StateWorking {
		return
	}
	if last := e.lastEnded(); last != nil && !last.Finished {
		last.StillAsked = true
	} else if last == nil || e.Registry.At.After(last.At) {
		e.Blocked = &block{At: e.Registry.At}
	}
}
