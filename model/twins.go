package model

import (
	"slices"
	"time"
)

// twinOf returns the open request that another sender has put for the same call.
func (e *entry) twinOf(event Event, sender Sender) *openRequest {
	if sender.Route == RouteAgentState {
		return nil
	}
	for _, r := range e.Open {
		// A hook names no call, and the others may name no subagent.
		sameCall := r.Call.Fingerprint == event.Call.Fingerprint && r.Call.Fingerprint != "" &&
			(r.Subagent.ID == event.Subagent.ID || r.Route != sender.Route)
		if r.Call.ID != "" && event.Call.ID != "" {
			sameCall = r.Call.ID == event.Call.ID
		}
		if sameCall && !r.orphaned() && !r.lapsing() && r.canShare(*event.Ask, sender) {
			return r
		}
	}
	return nil
}

// canShare reports whether an answer to the request, as it is shown, would be true for this sender too.
func (r *openRequest) canShare(ask Ask, sender Sender) bool {
	if len(r.Holders) == 0 || ask.Prompt == PromptOnly {
		return true
	}
	grants := ask.Content.Grants
	sameGrants := len(grants) == 0 || len(r.Grants) == 0 || slices.Equal(grants, r.Grants)
	return !r.heldBy(sender.Route) && sender.Action == r.Holders[0].Action && sameGrants
}

// Joined reports whether some other sender than this one says what an open request is.
func (b *Board) Joined(id RequestID, token string) bool {
	_, r := b.find(id)
	return r != nil && len(r.Holders) > 0 && r.Holders[0].Token != token
}

// twinWindow is how far a hook can trail guard in putting the same request.
const twinWindow = 2 * time.Second

func (e *entry) justEndedWithoutHook(event Event, now time.Time) bool {
	for _, r := range e.Ended {
		if !r.Hooked && r.Route != RouteHook && r.Call.Fingerprint == event.Call.Fingerprint &&
			r.Call.Fingerprint != "" && now.Sub(r.At) < twinWindow {
			r.Hooked = true
			return true
		}
	}
	return false
}

// tieToCall finds the call that a request is about, unless there could be two.
func (e *entry) tieToCall(r *openRequest) {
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
		if r.Call.ID == "" && other.Call.ID == "" && other.Call.Fingerprint == r.Call.Fingerprint && other.Subagent.ID == r.Subagent.ID {
			r.Ambiguous, other.Ambiguous = true, true
		}
	}
}

// tieToRequest finds the request that overtook the start of its call, and reports whether there is one.
func (e *entry) tieToRequest(start Event) bool {
	for _, r := range e.Open {
		if (call{Call: r.Call, Subagent: r.Subagent.ID}).is(start) && (r.Call.ID != "" || !r.Ambiguous) {
			r.Call.ID = start.Call.ID
			return true
		}
	}
	return false
}
