package model

import (
	"slices"
	"time"
)

// duplicateOf returns the open request for the same tool call, if a hook and another sender both report it.
func (e *entry) duplicateOf(event Event, sender Sender) *openRequest {
	if !sender.Route.can().shareRequest {
		return nil
	}
	for _, r := range e.Open {
		// A hook names no call, and the others may name no subagent.
		sameCall := r.Call.Fingerprint == event.Call.Fingerprint && r.Call.Fingerprint != "" &&
			(r.Subagent.ID == event.Subagent.ID || r.Route != sender.Route)
		if r.Call.ID != "" && event.Call.ID != "" {
			sameCall = r.Call.ID == event.Call.ID
		}
		if sameCall && r.Beside == sender.Beside && !r.orphaned() && !r.outlivedTurn() && r.canShare(*event.Ask, sender) {
			return r
		}
	}
	return nil
}

// canShare reports whether an answer to the request, as it is shown, would be true for this sender too.
func (r *openRequest) canShare(ask Ask, sender Sender) bool {
	if len(r.Senders) == 0 || ask.Prompt == PromptOnly {
		return true
	}
	grants := ask.Content.Grants
	sameGrants := len(grants) == 0 || len(r.Grants) == 0 || slices.Equal(grants, r.Grants)
	return !r.hasSender(sender.Route) && sender.Action == r.Senders[0].Action && sameGrants
}

// Joined reports whether some other sender than this one says what an open request is.
func (b *Board) Joined(id RequestID, token string) bool {
	_, r := b.find(id)
	return r != nil && len(r.Senders) > 0 && r.Senders[0].Token != token
}

// duplicateWindow is how far a hook can trail guard in putting the same request.
const duplicateWindow = 2 * time.Second

func (e *entry) justEndedWithoutHook(event Event, now time.Time) bool {
	for _, r := range e.Ended {
		if !r.Hooked && r.Route.can().reportEnding && r.Call.Fingerprint == event.Call.Fingerprint &&
			r.Call.Fingerprint != "" && now.Sub(r.At) < duplicateWindow {
			r.Hooked = true
			return true
		}
	}
	return false
}

// tieToCall finds the call that a request is about, unless there could be two.
func (e *entry) tieToCall(r *openRequest) {
	if !r.isOwners() {
		return // only the owner's calls are known
	}
	var candidates []*call
	for i := range e.Calls {
		c := &e.Calls[i]
		alike := c.Fingerprint == r.Call.Fingerprint && c.Subagent == r.Subagent.ID && !c.Claimed
		if (r.Call.ID == "" && alike) || (r.Call.ID != "" && c.ID == r.Call.ID) {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 1 {
		r.Call.ID, candidates[0].Claimed = candidates[0].ID, true
	}
	r.Ambiguous = len(candidates) > 1
	for _, other := range e.Open {
		if r.Call.ID == "" && other.isOwners() && other.Call.ID == "" && other.Call.Fingerprint == r.Call.Fingerprint && other.Subagent.ID == r.Subagent.ID {
			r.Ambiguous, other.Ambiguous = true, true
		}
	}
}

// tieToRequest finds the request that overtook the start of its call, and reports whether there is one.
func (e *entry) tieToRequest(start Event) bool {
	for _, r := range e.Open {
		if r.isOwners() && (call{Call: r.Call, Subagent: r.Subagent.ID}).is(start) && (r.Call.ID != "" || !r.Ambiguous) {
			r.Call.ID = start.Call.ID
			return true
		}
	}
	return false
}
