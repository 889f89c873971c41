package model

import (
	"cmp"
	"slices"
	"time"
)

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

// keepForPrompt marks a call whose start says more than its permission prompt will.
// A prompt cannot tell apart two calls with one fingerprint, so neither is kept if they differ.
func (e *entry) keepForPrompt(c *call, input *Content) {
	if input == nil || c.Fingerprint == "" {
		return
	}
	c.ForPrompt, c.Cwd = true, clip(input.Cwd, maxPathLength)
	if !slices.ContainsFunc(e.Calls, func(other call) bool { return other.Fingerprint == c.Fingerprint && other != *c }) {
		return
	}
	c.ForPrompt = false
	for i := range e.Calls {
		if e.Calls[i].Fingerprint == c.Fingerprint {
			e.Calls[i].ForPrompt = false
		}
	}
}

// completeFromCall gives a prompt the summary and the folder of the call that it is about.
func (e *entry) completeFromCall(r *openRequest) {
	i := slices.IndexFunc(e.Calls, func(c call) bool { return c.ForPrompt && c.Fingerprint == r.Call.Fingerprint })
	if i >= 0 && r.Prompt == PromptOnly {
		r.Summary, r.Cwd = e.Calls[i].Summary, cmp.Or(e.Calls[i].Cwd, r.Cwd)
	}
}
