package model

import "time"

// rest is how a session stood between turns. It is kept while something happens
// that may prove to be no turn, so that the row can go back to just what it was.
type rest struct {
	Phase State     `json:"phase"`
	Since time.Time `json:"since"`
	// Message is set only while the entry itself has none.
	Message string `json:"message,omitempty"`
}

func (e *entry) keepRest() {
	if e.Phase != StateWorking && (e.Rest == nil || e.Rest.Phase != e.Phase) {
		e.Rest = &rest{Phase: e.Phase, Since: e.Since}
	}
}

// since is when the row's state began, leaving out what interrupted a rest.
func (e *entry) since() time.Time {
	if e.Rest != nil && e.Rest.Phase == e.Shown {
		return e.Rest.Since
	}
	return e.Since
}

// wake marks the session as working, unless the event belongs to a turn that is over.
func (e *entry) wake(event Event) {
	turnIsOver := e.Phase != StateWorking && !e.TurnEnded.IsZero()
	switch {
	case event.At.Before(e.TurnEnded) || (turnIsOver && event.Subagent.ID != ""):
		return
	case event.Kind != EventStatus:
		e.Rest, e.Compacting, e.Failed = nil, time.Time{}, false
	case !e.Compacting.IsZero():
		return
	case e.Phase != StateWorking:
		e.keepRest()
		e.Rest.Message = e.Message
	}
	e.Phase, e.Message = StateWorking, ""
	if !event.At.Before(e.Active) {
		e.Active = event.At
	}
}

// compactionLag is how long after the registry turns busy a hook may say that the cause is a compaction.
const compactionLag = 5 * time.Second

// beganCompacting keeps a session at rest while it compacts itself, though its registry says busy.
func (e *entry) beganCompacting(event Event) {
	if e.Phase == StateWorking && e.Rest != nil && event.At.Sub(e.Active) < compactionLag {
		e.Phase, e.Message, e.Rest.Message = e.Rest.Phase, e.Rest.Message, ""
	}
	if e.Phase != StateWorking {
		e.Compacting = event.At
	}
}
