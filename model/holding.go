package model

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Sender is one party that puts a request. A hook and guard can both put the same one.
type Sender struct {
	// Token is the same each time that this sender comes back for this request.
	Token string `json:"token"`
	Route Route  `json:"route"`
	// Action is a digest of what an approval would let it do. Senders share a request only if theirs are equal.
	Action string `json:"action,omitempty"`
	// Asker is the process that the sender says it asks for, if that is not the agent.
	Asker Process `json:"asker,omitzero"`
}

// holder is a sender that waits for the ending.
type holder struct {
	Sender
	// Lost is when a sender that has dropped its connection counts as gone.
	Lost time.Time `json:"lost,omitzero"`
	// Resuming says that it was the bridge that went away, not the sender.
	Resuming bool `json:"resuming,omitempty"`
}

// asked is what a request keeps from its opening to long after its end.
type asked struct {
	ID       RequestID `json:"id"`
	Tool     string    `json:"tool"`
	Summary  string    `json:"summary"`
	Kind     Kind      `json:"kind"`
	Call     Call      `json:"call"`
	Subagent Subagent  `json:"subagent,omitzero"`
	Route    Route     `json:"route"`
	Opened   time.Time `json:"opened"`
	// Asked is by the sender's clock, for comparing with other events.
	Asked time.Time `json:"asked"`
}

type openRequest struct {
	asked
	Prompt    Prompt    `json:"prompt"`
	Holders   []*holder `json:"holders,omitempty"`
	Questions int       `json:"questions,omitempty"`
	Grants    []Grant   `json:"grants,omitempty"`
	CanStop   bool      `json:"can_stop,omitempty"`
	// Ambiguous marks a request that cannot be told from another like it.
	Ambiguous bool `json:"ambiguous,omitempty"`
	// Orphaned is when the agent or the asker died.
	Orphaned time.Time `json:"orphaned,omitzero"`
	// Unwatched is when to hand back a hidden prompt if no dashboard has come.
	Unwatched time.Time `json:"unwatched,omitzero"`
}

type endedRequest struct {
	asked
	Outcome Outcome   `json:"outcome"`
	Stop    bool      `json:"stop,omitempty"`
	At      time.Time `json:"at"`
	// Awaited says that the agent's own prompt for it is still up.
	Awaited bool `json:"awaited,omitempty"`
	// Finished says that the agent has moved past the call.
	Finished bool `json:"finished,omitempty"`
	// Hooked says that a hook was among its senders.
	Hooked bool `json:"hooked,omitempty"`
}

const answerInPane = "answer it in its pane"

func (a asked) view() Request {
	return Request{ID: a.ID, Tool: a.Tool, Summary: a.Summary, Kind: a.Kind, Opened: a.Opened, Blocked: answerInPane, Subagent: a.Subagent.Label()}
}

func (r *endedRequest) finish() { r.Finished, r.Awaited = true, false }

func (r *openRequest) view() Request {
	request := r.asked.view()
	request.Blocked = r.blocked()
	request.Answerable = request.Blocked == ""
	request.Orphaned = r.orphaned()
	request.Hidden = r.Prompt == PromptHidden
	return request
}

// blocked says why the request cannot be approved, or nothing if it can.
func (r *openRequest) blocked() string {
	switch {
	case r.orphaned():
		return "the process that asked has died"
	case len(r.Holders) == 0:
		return answerInPane
	case !slices.ContainsFunc(r.Holders, func(h *holder) bool { return h.Lost.IsZero() || h.Resuming }):
		return "its sender has gone; " + answerInPane
	default:
		return ""
	}
}

func (r *openRequest) orphaned() bool { return !r.Orphaned.IsZero() }

func (r *openRequest) askerNotice() string {
	for _, h := range r.Holders {
		if h.Asker.PID != 0 {
			return fmt.Sprintf("the process that asked (pid %d) died", h.Asker.PID)
		}
	}
	return ""
}

func (r *openRequest) state() State {
	switch {
	case r.orphaned():
		return StateOrphan
	case r.Kind == KindQuestion:
		return StateQuestion
	case r.Kind == KindPlan:
		return StatePlan
	case r.blocked() != "":
		return StateWaiting
	default:
		return StateApproval
	}
}

func (r *openRequest) heldBy(route Route) bool {
	return slices.ContainsFunc(r.Holders, func(h *holder) bool { return h.Route == route })
}

// inferred reports whether the request's end must be read from other events.
// Every sender but a hook sees the end for itself, and says so.
func (r *openRequest) inferred() bool { return r.Route == RouteHook }

// Ask opens a request, or joins the sender to the one that is already open for
// the same call. The request may have ended by the time it returns. The id is
// empty if the sender came after that other request had ended.
//
// A sender that comes back for a request that this board never saw passes its old id.
func (b *Board) Ask(event Event, sender Sender, id RequestID, now time.Time) (RequestID, error) {
	e, ok := b.entries[event.Session]
	if !ok || e.dead() || event.Ask == nil {
		return "", refuse(ErrInvalid, "an ask needs a live, seated session and a request")
	}
	event.Call.Fingerprint = clip(event.Call.Fingerprint, headlineLength)
	r := e.twinOf(event, sender)
	if r == nil && len(e.Open) >= MaxOpenRequests {
		return "", refuse(ErrLimit, "the limit of %d open requests for a session is reached", MaxOpenRequests)
	}
	b.hear(e, event, now)
	defer b.touch(e, now)
	if r == nil && sender.Route == RouteHook && e.justEndedWithoutHook(event, now) {
		return "", nil
	}
	if r == nil {
		r = b.open(e, event, sender.Route, id, now)
	}
	r.join(event, sender)
	if ending, ends := b.endsAtOnce(e, r, event); ends {
		b.endUndecided(e, r, ending, now)
	}
	return r.ID, nil
}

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
		if sameCall && !r.orphaned() && r.canShare(*event.Ask, sender) {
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

func (b *Board) open(e *entry, event Event, route Route, id RequestID, now time.Time) *openRequest {
	if event.Ask.Prompt == PromptOnly && event.Call.ID == "" {
		b.sawProgress(e, event, now) // such prompts come one at a time
	}
	// An agent that waits on any sender but a hook has moved on from an earlier try at the call.
	for _, earlier := range e.Ended {
		if earlier.Awaited && route != RouteHook && earlier.Call.Fingerprint == event.Call.Fingerprint {
			earlier.finish()
		}
	}
	if _, taken := b.requests[id]; taken || id == "" {
		id = RequestID("r" + b.rules.Mint())
	}
	r := &openRequest{
		asked: asked{
			ID: id, Route: route, Opened: now, Asked: event.At,
			Call:     Call{ID: event.Call.ID, Fingerprint: event.Call.Fingerprint},
			Subagent: Subagent{ID: event.Subagent.ID, Type: headline(event.Subagent.Type)},
		},
		Prompt: PromptOnly,
	}
	e.tieToCall(r)
	e.Open = append(e.Open, r)
	e.Blocked = nil
	b.requests[id] = e
	e.wake(event)
	return r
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

// join adds a sender. The first that waits says what the request is.
func (r *openRequest) join(event Event, sender Sender) {
	if len(r.Holders) == 0 {
		content := event.Ask.Content.Readable()
		r.Tool, r.Summary, r.Kind = headline(content.Tool), content.Summary(), content.Kind
		r.Questions, r.Grants, r.CanStop = len(content.Questions), content.Grants, content.CanStop
	}
	r.Call.ID = cmp.Or(r.Call.ID, event.Call.ID)
	if event.Ask.Prompt == PromptOnly {
		return
	}
	if r.Prompt != PromptShown {
		r.Prompt = event.Ask.Prompt
	}
	if sender.Route != RouteHook {
		r.Route = sender.Route
	}
	r.Holders = append(r.Holders, &holder{Sender: sender})
}

func (b *Board) endsAtOnce(e *entry, r *openRequest, event Event) (Ending, bool) {
	switch {
	case e.Quarantine != nil:
		return e.Quarantine.ending(), true
	case r.inferred() && event.Subagent.ID == "" && isLate(event.At, e.TurnEnded):
		return Ending{Outcome: Withdrawn, Actor: ActorAgent, Reason: "the turn had ended"}, true
	case r.Prompt == PromptOversize:
		return Ending{Outcome: HandedBack, Actor: ActorBridge, Reason: "it is too large to show whole"}, true
	case r.Prompt == PromptHidden && !b.watched:
		return noDashboard, true
	default:
		return Ending{}, false
	}
}

var noDashboard = Ending{Outcome: HandedBack, Actor: ActorBridge, Reason: "no dashboard was watching"}

// SetWatched says whether any dashboard is open. A request that hides the
// agent's own prompt is held only while one is.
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
	b.endWhere(e, ending, now, func(r *openRequest) bool { return r.Prompt == PromptHidden && !r.orphaned() })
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
	for _, h := range r.Holders {
		if h.Token == token {
			h.Lost, h.Resuming = now.Add(causeWindow), false
			if connected {
				h.Lost = time.Time{}
			}
		}
	}
	b.touch(e, now)
}

// Expiry returns when an open request's time limit passes, and whether it
// hides the agent's own prompt until then.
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
