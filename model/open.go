package model

import (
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
	// Beside is the agent process that asks, if it has the session open beside its owner.
	Beside Process `json:"beside,omitzero"`
}

// waitingSender is a sender that waits for its request to end.
type waitingSender struct {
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
	Cwd      string    `json:"cwd,omitempty"`
	Opened   time.Time `json:"opened"`
	// Asked is by the sender's clock, for comparing with other events.
	Asked time.Time `json:"asked"`
	// Beside is the agent process that asked, unless that is the session's owner.
	Beside   Process  `json:"beside,omitzero"`
	Warnings Warnings `json:"warnings,omitzero"`
	Digest   string   `json:"digest,omitempty"`
}

type openRequest struct {
	asked
	Prompt    Prompt           `json:"prompt"`
	Senders   []*waitingSender `json:"holders,omitempty"`
	Questions int              `json:"questions,omitempty"`
	Grants    []Grant          `json:"grants,omitempty"`
	CanStop   bool             `json:"can_stop,omitempty"`
	Async     bool             `json:"async,omitempty"`
	// Ambiguous marks a request that cannot be told from another like it.
	Ambiguous bool `json:"ambiguous,omitempty"`
	// Orphaned is when the agent or the asker died.
	Orphaned time.Time `json:"orphaned,omitzero"`
	// Unwatched is when to hand back a hidden prompt if no dashboard has come.
	Unwatched time.Time `json:"unwatched,omitzero"`
	// WithdrawAt is when to withdraw it, now that its turn is over, unless its sender names another cause.
	WithdrawAt time.Time `json:"lapses,omitzero"`
	// Withheld keeps it off its row: see [Rules.Withhold].
	Withheld bool `json:"withheld,omitempty"`

	// unheard says that the bridge was not listening for a time since it was asked, and
	// has yet to see from the registry that the agent still waits. It is not saved.
	unheard bool
	// reserved is set while a decision on it is being committed. It is not saved.
	reserved *reservation
}

type endedRequest struct {
	asked
	Outcome Outcome   `json:"outcome"`
	Stop    bool      `json:"stop,omitempty"`
	At      time.Time `json:"at"`
	// StillAsked says that the agent's permission prompt for it is still up.
	StillAsked bool `json:"awaited,omitempty"`
	// Finished says that the agent has moved past the call.
	Finished bool `json:"finished,omitempty"`
	// Hidden says that the agent's permission prompt could not come up before it ended.
	Hidden bool `json:"hidden,omitempty"`
	// Hooked says that a hook was among its senders, so that no duplicate is still to come.
	Hooked bool `json:"hooked,omitempty"`
}

// answerThere sends the person to the agent's own permission prompt.
func (a asked) answerThere() string {
	if a.Route.can().inEditor {
		return "answer it in its editor"
	}
	return "answer it in its pane"
}

func (a asked) view() Request {
	return Request{
		ID: a.ID, Tool: a.Tool, Summary: a.Summary, Kind: a.Kind, Opened: a.Opened, Cwd: a.Cwd,
		Blocked: a.answerThere(), Subagent: a.Subagent.Label(), Warnings: a.Warnings, Digest: a.Digest,
	}
}

func (r *endedRequest) finish() { r.Finished, r.StillAsked = true, false }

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
	case r.outlivedTurn():
		return "its turn has ended"
	case len(r.Senders) == 0:
		return r.answerThere()
	case !slices.ContainsFunc(r.Senders, func(w *waitingSender) bool { return w.Lost.IsZero() || w.Resuming }):
		return "its sender has gone; " + r.answerThere()
	default:
		return ""
	}
}

// holdsAgent reports whether the agent waits for the request to end.
func (r *openRequest) holdsAgent() bool { return !r.Async }

// blocksInPane reports whether the agent waits for an answer that only its pane can give.
func (r *openRequest) blocksInPane() bool { return r.Prompt == PromptOnly && r.holdsAgent() }

func (r *openRequest) orphaned() bool { return !r.Orphaned.IsZero() }

func (r *openRequest) outlivedTurn() bool { return !r.WithdrawAt.IsZero() }

func (r *openRequest) askerNotice() string {
	for _, w := range r.Senders {
		if w.Asker.PID != 0 {
			return fmt.Sprintf("the process that asked (pid %d) died", w.Asker.PID)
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

func (r *openRequest) rank() int {
	if r.Async {
		return StateWorking.rank()
	}
	return r.state().rank()
}

func (r *openRequest) hasSender(route Route) bool {
	return slices.ContainsFunc(r.Senders, func(w *waitingSender) bool { return w.Route == route })
}

// endIsInferred reports whether the request's end must be worked out from the owner's other events.
func (r *openRequest) endIsInferred() bool { return !r.Route.can().reportEnding && r.isOwners() }
