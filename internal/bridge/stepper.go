package bridge

import (
	"time"

	"github.com/agenttui/agenttui/model"
)

// Stepper drives a service one step at a time, for a replay. Each method stands
// in for something that a live service notices by itself, and returns when that is done.
type Stepper struct{ service *Service }

// NewStepper stops a new service from following files, panes and exits, from running git, and from raising alerts.
func NewStepper(s *Service) Stepper {
	s.followers.close()
	s.Work.tracker.Close()
	s.update(func(time.Time) {
		s.exits.onExit = func(model.Process) {}
		s.Reports.secondLooks = nil         // no registry entry is on its way
		s.Requests.judge.wait = time.Minute // a step must not end early on a busy machine
		s.Requests.judge.alwaysWithhold = true
	})
	return Stepper{s}
}

// Advance acts on the time limits that have passed, and returns when the next one will, or zero.
func (t Stepper) Advance() (next time.Time) {
	t.service.update(func(now time.Time) { next = t.service.board.Advance(now) })
	return next
}

// Snapshot is [Rows.Snapshot] with no wait for the journal.
func (t Stepper) Snapshot() (snapshot model.Snapshot) {
	s := t.service
	s.update(func(time.Time) { snapshot = model.Snapshot{Refused: s.Status.refused, Sessions: s.board.Rows()} })
	return snapshot
}

// Listed takes in a process's entry in the registries of the service's own environment.
func (t Stepper) Listed(process model.Process) {
	listing, listed := t.service.followers.observer.Listing(process)
	if listed {
		fileSink(t).Listed(process, listing)
	}
}

// Transcribed takes in the events of a line in the transcript of a session, or of a subagent of it.
func (t Stepper) Transcribed(key model.SessionKey, subagent string, events []model.Event) {
	if subagent != "" {
		key.ID += subagentMark + model.SessionID(subagent)
	}
	fileSink(t).Transcribed(key, events)
}

// Exited takes in a process's exit.
func (t Stepper) Exited(process model.Process) { t.service.exits.exited(process) }

// RequestOf returns the id of a waiter's request.
func (Stepper) RequestOf(w *Waiter) model.RequestID { return w.id }

// Drop says that a waiter's sender has gone.
func (t Stepper) Drop(w *Waiter) {
	t.service.update(func(now time.Time) { w.countConnectionLocked(-1, now) })
}
