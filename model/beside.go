package model

import (
	"fmt"
	"slices"
	"time"
)

// A session can be open in several processes. Its row follows the turn of its
// owner, and of the others it has only their requests.

func (a asked) isOwners() bool { return a.Beside == Process{} }

// ApplyBeside takes an event from a process that has a session open beside its
// owner. It can end that process's requests, and changes nothing else.
func (b *Board) ApplyBeside(process Process, event Event, now time.Time) {
	e, ok := b.entries[event.Session]
	if !ok {
		return
	}
	ending, covers := turnEnded, func(asked) bool { return true }
	switch {
	case event.Kind == EventToolEnd:
		ending, covers = answeredInPane, func(a asked) bool { return call{Call: a.Call, Subagent: a.Subagent.ID}.is(event) }
	case event.Kind == EventSubagentDone:
		covers = func(a asked) bool { return a.Subagent.ID != "" && a.Subagent.ID == event.Subagent.ID }
	case event.Kind == EventDone, event.Kind == EventFailed, event.Kind == EventInterrupted, event.Status == StatusIdle:
		covers = func(a asked) bool { return a.Subagent.ID == "" } // a subagent can outlive the turn
	case event.Kind == EventPrompt && !event.Injected:
		ending, covers = answeredInPane, func(a asked) bool { return a.Subagent.ID == "" }
	case event.Kind != EventEnd:
		return
	}
	matches := func(a asked) bool { return a.Beside == process && !event.At.Before(a.Asked) && covers(a) }
	b.endWhere(e, ending, now, func(r *openRequest) bool {
		outlasts := r.Route.can().reportEnding || r.Async && event.Kind != EventPrompt
		return matches(r.asked) && (event.Kind == EventEnd || !outlasts)
	})
	e.finishWhere(func(r *endedRequest) bool { return matches(r.asked) })
	b.touch(e, now)
}

// exitedBeside ends what a process asked beside a session's owner. The session is no orphan for that.
func (b *Board) exitedBeside(e *entry, process Process, now time.Time) {
	for _, r := range slices.Clone(e.Open) {
		if r.Beside == process {
			reason := fmt.Sprintf("the process that asked (pid %d) died", process.PID)
			b.endUndecided(e, r, Ending{Outcome: Orphaned, Actor: ActorReaper, Reason: reason}, now)
		}
	}
	for _, r := range e.Ended {
		if r.Beside == process && !r.Finished {
			r.finish()
			b.touch(e, now)
		}
	}
}

// takeOver makes what a process asked beside the last owner its own.
func (e *entry) takeOver(process Process) {
	for _, r := range e.Open {
		if r.Beside == process {
			if r.Beside = (Process{}); r.holdsAgent() {
				e.Phase = StateWorking
			}
		}
	}
	for _, r := range e.Ended {
		if r.Beside == process {
			r.Beside = Process{}
		}
	}
}
