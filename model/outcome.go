package model

import (
	"fmt"
	"time"
)

// Outcome says how a request ended.
type Outcome string

// The outcomes. Only the first two are decisions.
const (
	Approved          Outcome = "approved"
	Denied            Outcome = "denied"
	AnsweredElsewhere Outcome = "answered_elsewhere" // in the pane, or by the host
	Withdrawn         Outcome = "withdrawn"          // the agent cancelled it or ended the turn
	HandedBack        Outcome = "handed_back"        // left to the agent's permission prompt
	Quarantined       Outcome = "quarantined"
	Expired           Outcome = "expired"
	TransportLost     Outcome = "transport_lost" // the sender or host vanished, and the agent lives
	Orphaned          Outcome = "orphaned"       // the agent died
	Blocked           Outcome = "blocked"        // the agent's auto mode stopped the call, and nobody was asked

	// These are of no request. They record how a session was steered.
	Interrupted Outcome = "interrupted" // an operator interrupted its turn
	Ended       Outcome = "ended"       // an operator ended its process
	Undelivered Outcome = "undelivered" // a message to it is not known to have arrived
)

// Outcomes lists every outcome.
func Outcomes() []Outcome {
	return []Outcome{
		Approved, Denied, AnsweredElsewhere, Withdrawn, HandedBack,
		Quarantined, Expired, TransportLost, Orphaned, Blocked,
		Interrupted, Ended, Undelivered,
	}
}

// IsDecision reports whether the agent is to be told yes or no.
func (o Outcome) IsDecision() bool { return o == Approved || o == Denied }

// IsSteering reports whether the outcome is of no request or call, and says how a session was steered.
func (o Outcome) IsSteering() bool { return o == Interrupted || o == Ended || o == Undelivered }

// Actor is who ended a request.
type Actor string

// The actors.
const (
	ActorUser   Actor = "user"   // a person at a terminal, or on a paired device
	ActorScript Actor = "script" // a command or API call with no terminal
	ActorAgent  Actor = "agent"
	ActorBridge Actor = "bridge"
	ActorReaper Actor = "reaper"
	ActorRule   Actor = "rule" // an entry of rules.toml
)

// Via is the means by which a user or a script acted.
type Via string

// The means.
const (
	ViaDashboard Via = "dashboard"
	ViaCommand   Via = "command"
	ViaAPI       Via = "api"
	ViaWeb       Via = "web" // the phone page
)

// Operator is a user or a script, and the means that it uses.
type Operator struct {
	Actor Actor `json:"actor"`
	Via   Via   `json:"via"`
	// Device names the paired device that a user acts from, with [ViaWeb].
	Device string `json:"device,omitempty"`
}

// Answer is what an operator says to a request.
type Answer struct {
	// Outcome is [Approved], [Denied] or [HandedBack].
	Outcome Outcome `json:"outcome"`
	// Reason goes to the model with a denial.
	Reason string `json:"reason,omitempty"`
	// Stop makes a denial end the turn too.
	Stop bool `json:"stop,omitempty"`
	// Grants are indexes into [Content.Grants], to go with an approval.
	Grants []int `json:"grants,omitempty"`
	// Choices has, for each of [Content.Questions], the labels or free text chosen.
	Choices [][]string `json:"choices,omitempty"`
	// Force approves an unknown request.
	Force bool `json:"force,omitempty"`
}

// Ending is how a request ended, as its sender is told.
type Ending struct {
	Outcome Outcome    `json:"outcome"`
	Actor   Actor      `json:"actor"`
	Via     Via        `json:"via"`
	Device  string     `json:"device,omitempty"`
	Reason  string     `json:"reason"`
	Stop    bool       `json:"stop,omitempty"`
	Grants  []int      `json:"grants,omitempty"`
	Choices [][]string `json:"choices,omitempty"`
	// Rule names in words the rules that decided, and RuleIDs has their ids.
	Rule    string   `json:"rule,omitempty"`
	RuleIDs []RuleID `json:"rule_ids,omitempty"`
	// EditedCommand was approved in place of the command that the agent asked for.
	EditedCommand string `json:"edited_command,omitempty"`
}

// By returns the ending as that operator's doing.
func (e Ending) By(operator Operator) Ending {
	e.Actor, e.Via, e.Device = operator.Actor, operator.Via, operator.Device
	return e
}

// DenialMessage is what the model reads with a denial. It names who denied.
func (e Ending) DenialMessage() string {
	var message string
	switch e.Actor {
	case ActorUser:
		message = "Denied by the user in agenttui"
	case ActorReaper:
		message = "Denied automatically by agenttui's reaper"
	case ActorRule:
		message = "Denied automatically by a rule in agenttui"
	default:
		message = "Denied by a script through agenttui"
	}
	if e.Reason == "" {
		return message + "."
	}
	return message + ": " + e.Reason
}

// FailureMessage is the error for an agent that has no other prompt to fall
// back on. It is empty for outcomes that are not failures.
func (e Ending) FailureMessage() string {
	const failed = "permission request failed: "
	switch e.Outcome {
	case Quarantined:
		return failed + "session quarantined"
	case Expired:
		return failed + "timed out"
	case TransportLost:
		return failed + "transport closed"
	case HandedBack:
		return failed + "no prompt to hand it back to"
	default:
		return ""
	}
}

// HostAct is what guard saw its host do about a request.
type HostAct string

// The host's acts.
const (
	HostAllowed     HostAct = "allowed"
	HostDenied      HostAct = "denied"
	HostInterrupted HostAct = "interrupted"
	HostFailed      HostAct = "failed" // it answered with an error
	HostLost        HostAct = "lost"
)

// Receipt is a sender's last word on its request.
type Receipt struct {
	// Delivered confirms that the decision was written out to the agent.
	Delivered bool `json:"delivered,omitempty"`
	// Outcome ends the request if it is still open. It is [AnsweredElsewhere],
	// [Withdrawn], [Expired] or [TransportLost]: a sender never decides.
	Outcome Outcome `json:"outcome,omitempty"`
	// Host is added to the record, however the request ended.
	Host HostAct `json:"host_act,omitempty"`
}

// Ending returns what the receipt makes of an open request. It has no actor if
// the outcome is not a sender's to give.
func (r Receipt) Ending() Ending {
	ending := Ending{Outcome: r.Outcome}
	switch r.Outcome {
	case AnsweredElsewhere, Withdrawn:
		ending.Actor = ActorAgent
	case Expired, TransportLost:
		ending.Actor = ActorBridge
	default:
	}
	if r.Host == HostLost {
		ending.Reason = "the host was lost"
	}
	return ending
}

// Record is the history of one ended request, of one call that was [Blocked], or of how a session was steered.
type Record struct {
	Time    time.Time `json:"time"`
	Agent   Agent     `json:"agent"`
	Session SessionID `json:"session"`
	Request RequestID `json:"request"`
	Tool    string    `json:"tool"`
	Summary string    `json:"summary"`
	Ending
	// Delivered means that the sender confirmed writing the decision out.
	Delivered bool      `json:"delivered"`
	Route     Route     `json:"route"`
	Title     string    `json:"title,omitempty"`
	Subagent  string    `json:"subagent,omitempty"`
	ToolUseID ToolUseID `json:"tool_use_id,omitempty"`
	// Project is the project's name, when Title is one that an operator gave the session.
	Project string `json:"project,omitempty"`
	// Cwd is the folder that the call was to run in, and Branch the session's branch at the time.
	Cwd    string `json:"cwd,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Granted are the standing permissions that went with an approval.
	Granted []Grant `json:"granted,omitempty"`
	Host    HostAct `json:"host_act,omitempty"`
	// Correction says so when the decision proved not to be what took effect.
	Correction string `json:"correction,omitempty"`
	// Input is what was decided on. It is filled in only when asked for, and by a
	// [Board] for a blocked call, which has no request to keep it.
	Input *Content `json:"input,omitempty"`
}

// HistoryFilter selects records. The zero value selects all of them.
type HistoryFilter struct {
	// Session is a session id or the start of one.
	Session   SessionID `json:"session,omitempty"`
	Outcomes  []Outcome `json:"outcomes,omitempty"`
	Since     time.Time `json:"since,omitzero"`
	ToolUseID ToolUseID `json:"tool_use_id,omitempty"`
	// WithoutRules leaves out what rules decided.
	WithoutRules bool `json:"without_rules,omitempty"`
	// Last keeps only that many of the newest.
	Last int `json:"last,omitempty"`
	// Full fills in [Record.Input].
	Full bool `json:"full,omitempty"`
}

// EndedError reports an answer that came after the request had ended.
type EndedError struct {
	Request RequestID
	Ending  Ending
}

func (e *EndedError) Error() string {
	text := fmt.Sprintf("request %s has already ended: %s by %s", e.Request, e.Ending.Outcome, e.Ending.Actor)
	if e.Ending.Device != "" {
		text += " on " + Line(e.Ending.Device)
	}
	return text
}
