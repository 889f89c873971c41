package model

import (
	"cmp"
	"time"
)

// Ask opens a request, or joins the sender to the one that is already open for
// the same call. The request may have ended by the time it returns. The id is
// empty if the sender came after that other request had ended.
//
// A sender that comes back for a request that this board never saw passes its old id.
func (b *Board) Ask(event Event, sender Sender, id RequestID, now time.Time) (RequestID, error) {
	e, ok := b.entries[event.Session]
	if !ok || e.dead() || event.Ask == nil {
		return "", failure(ErrInvalid, "an ask needs a live, known session and a request")
	}
	e.followClock(event, now)
	event.Call.Fingerprint = clip(event.Call.Fingerprint, headlineLength)
	r := e.duplicateOf(event, sender)
	if r == nil && len(e.Open) >= MaxOpenRequests {
		return "", failure(ErrLimit, "the limit of %d open requests for a session is reached", MaxOpenRequests)
	}
	if sender.Beside.PID == 0 {
		b.hear(e, event, now)
	}
	if r == nil && !sender.Route.can().reportEnding && e.justEndedWithoutHook(event, now) {
		b.touch(e, now)
		return "", nil
	}
	if r == nil {
		r = b.open(e, event, sender, id, now)
	}
	r.join(event, sender)
	e.completeFromCall(r)
	if ending, ends := b.endsAtOnce(e, r, event); ends {
		b.endUndecided(e, r, ending, now)
	}
	if !r.Withheld { // or else the row changes once, when the request is shown or ends
		b.touch(e, now)
	}
	return r.ID, nil
}

func (b *Board) open(e *entry, event Event, sender Sender, id RequestID, now time.Time) *openRequest {
	route := sender.Route
	if event.Ask.Prompt == PromptOnly && event.Call.ID == "" && sender.Beside.PID == 0 {
		b.sawProgress(e, event, now) // such prompts come one at a time
	}
	// An agent that waits on any sender but a hook has moved on from an earlier try at the call.
	e.finishWhere(func(earlier *endedRequest) bool {
		return earlier.StillAsked && route.can().reportEnding && earlier.Call.Fingerprint == event.Call.Fingerprint
	})
	resumed := id != ""
	if _, taken := b.requests[id]; taken || !resumed {
		id = RequestID("r" + b.rules.Mint())
	}
	r := &openRequest{
		asked: asked{
			ID: id, Route: route, Beside: sender.Beside, Opened: now, Asked: event.At, Cwd: cmp.Or(clip(event.Facts.Cwd, maxPathLength), e.Facts.Cwd),
			Call:     Call{ID: event.Call.ID, Fingerprint: event.Call.Fingerprint},
			Subagent: Subagent{ID: event.Subagent.ID, Type: headline(event.Subagent.Type)},
		},
		Prompt: PromptOnly, Async: event.Ask.Async && event.Ask.Prompt == PromptOnly, Withheld: b.rules.Withhold, unheard: resumed,
	}
	e.tieToCall(r)
	e.Open = append(e.Open, r)
	b.requests[id] = e
	if !r.isOwners() {
		return r
	}
	e.Blocked = nil
	e.AutoMode.movePastAll() // the agent has gone back to asking
	if event.Ask.Content.Readable().Kind == KindUnknown {
		e.keepRest() // what cannot be read is no proof of a turn
	} else {
		e.wake(event)
	}
	return r
}

// join adds a sender. The first that waits says what the request is.
func (r *openRequest) join(event Event, sender Sender) {
	if len(r.Senders) == 0 {
		content := event.Ask.Content.Readable()
		r.Tool, r.Summary, r.Kind = headline(content.Tool), content.Summary(), content.Kind
		r.Questions, r.Grants, r.CanStop = len(content.Questions), content.Grants, content.CanStop
	}
	r.Call.ID = cmp.Or(r.Call.ID, event.Call.ID)
	r.Cwd = cmp.Or(clip(event.Ask.Content.Cwd, maxPathLength), r.Cwd)
	if event.Ask.Prompt == PromptOnly {
		return
	}
	r.Async = false // somebody waits for it after all
	if r.Prompt != PromptShown {
		r.Prompt = event.Ask.Prompt
	}
	if sender.Route.can().reportEnding {
		r.Route = sender.Route
	}
	r.Senders = append(r.Senders, &waitingSender{Sender: sender})
}

func (b *Board) endsAtOnce(e *entry, r *openRequest, event Event) (Ending, bool) {
	switch {
	case e.Quarantine != nil:
		return e.Quarantine.ending(), true
	case r.endIsInferred() && event.Subagent.ID == "" && event.At.Before(e.TurnEnded):
		return Ending{Outcome: Withdrawn, Actor: ActorAgent, Reason: "the turn had ended"}, true
	case e.answeredWhileUnheard(r):
		return answeredInPane, true
	case r.Prompt == PromptOversize:
		return Ending{Outcome: HandedBack, Actor: ActorBridge, Reason: "it is too large to show whole"}, true
	case r.Prompt == PromptHidden && !b.watched && !r.Withheld:
		return noDashboard, true
	default:
		return Ending{}, false
	}
}

var noDashboard = Ending{Outcome: HandedBack, Actor: ActorBridge, Reason: "no dashboard was watching"}

// SetWatched says whether anyone can answer, as at an open dashboard. A request
// that hides the agent's permission prompt is held only while someone can.
func (b *Board) SetWatched(watched bool, now time.Time) {
	b.watched = watched
	for _, e := range b.entries {
		for _, r := range e.Open {
			r.Unwatched = time.Time{}
		}
		if !watched {
			b.handBackHidden(e, noDashboard, now)
		}
	}
}

func (b *Board) handBackHidden(e *entry, ending Ending, now time.Time) {
	b.endWhere(e, ending, now, func(r *openRequest) bool { return r.Prompt == PromptHidden && !r.orphaned() && !r.Withheld })
}

// causeWindow is how long to wait, after a sender vanishes, for the reason to show.
const causeWindow = time.Second

// SetConnected says that a sender has come back for its open request, or has
// dropped its connection.
func (b *Board) SetConnected(id RequestID, token string, connected bool, now time.Time) {
	e, r := b.find(id)
	if r == nil {
		return
	}
	for _, w := range r.Senders {
		if w.Token == token {
			w.Lost, w.Resuming = now.Add(causeWindow), false
			if connected {
				w.Lost = time.Time{}
			}
		}
	}
	if !connected || !r.Withheld {
		b.touch(e, now)
	}
}

// Expiry returns when an open request's time limit passes, and whether it
// hides the agent's permission prompt until then.
func (b *Board) Expiry(id RequestID) (at time.Time, hidden bool) {
	_, r := b.find(id)
	if r == nil {
		return time.Time{}, false
	}
	return b.expiry(r), r.Prompt == PromptHidden
}

func (b *Board) expiry(r *openRequest) time.Time {
	switch r.Prompt {
	case PromptOnly:
		return time.Time{}
	case PromptHidden:
		return r.Opened.Add(min(b.rules.HiddenPromptTimeout, b.rules.RequestTimeout))
	default:
		return r.Opened.Add(b.rules.RequestTimeout)
	}
}

func (b *Board) find(id RequestID) (*entry, *openRequest) {
	if e, ok := b.requests[id]; ok {
		for _, r := range e.Open {
			if r.ID == id {
				return e, r
			}
		}
	}
	return nil, nil
}
