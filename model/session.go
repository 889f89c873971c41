package model

import (
	"cmp"
	"slices"
	"time"
)

// Agent names a kind of coding agent, such as "claude".
type Agent string

// SessionID is the agent's own name for a session.
type SessionID string

// SessionKey identifies a row. Ids are unique only within one agent.
type SessionKey struct {
	Agent Agent     `json:"agent"`
	ID    SessionID `json:"id"`
}

// Qualified returns the key as AGENT:ID, which commands take in place of an id.
func (k SessionKey) Qualified() string { return string(k.Agent) + ":" + string(k.ID) }

// Process identifies a process for good: a pid is reused, its start time is not.
type Process struct {
	PID int `json:"pid"`
	// Start is in the system's own unit, and is only ever compared.
	Start uint64 `json:"start"`
}

// Section is the list that a session appears in.
type Section string

// The sections, in the order they are shown.
const (
	SectionAttention  Section = "attention"
	SectionWorking    Section = "working"
	SectionIdle       Section = "idle"
	SectionQuarantine Section = "quarantine"
)

// State is what a session is doing.
type State string

// The states, most urgent first.
const (
	StateApproval    State = "approval"
	StateQuestion    State = "question"
	StatePlan        State = "plan"
	StateWaiting     State = "waiting" // to be answered in its pane
	StateBlocked     State = "blocked" // its agent's auto mode keeps blocking its calls
	StateFailed      State = "failed"
	StateOrphan      State = "orphan" // its process died in mid-turn
	StateDone        State = "done"   // finished, and not yet seen
	StateWorking     State = "working"
	StateIdle        State = "idle"
	StateQuarantined State = "quarantined"
)

var statesByUrgency = []State{
	StateApproval, StateQuestion, StatePlan, StateWaiting, StateBlocked, StateFailed,
	StateOrphan, StateDone, StateWorking, StateIdle, StateQuarantined,
}

// rank puts a state of a later release below all the known ones that need attention.
func (s State) rank() int {
	if known := slices.Index(statesByUrgency, s); known >= 0 {
		return 2 * known
	}
	return StateDone.rank() + 1
}

// AtWork reports whether an agent in this state is in a turn, and waits for nobody.
func (s State) AtWork() bool { return s == StateWorking || s == StateBlocked }

// Section returns the one section that lists sessions in this state.
func (s State) Section() Section {
	switch s {
	case StateWorking:
		return SectionWorking
	case StateIdle:
		return SectionIdle
	case StateQuarantined:
		return SectionQuarantine
	default:
		return SectionAttention
	}
}

// Session is one row. Its text came from an agent: pass it through [Line] or
// [Text] before it reaches a terminal.
type Session struct {
	ID      SessionID `json:"id"`
	Agent   Agent     `json:"agent"`
	Section Section   `json:"section"`
	State   State     `json:"state"`
	// Reason says why the session is an orphan or in quarantine, or what its
	// agent's auto mode has blocked since the last prompt.
	Reason string `json:"reason"`
	// Title is the name that an operator gave the session, or else its project's.
	Title string `json:"title"`
	// Summary is one line on what the session asks, does or last said.
	Summary string `json:"summary"`
	Cwd     string `json:"cwd"`
	Branch  string `json:"branch"`
	PID     int    `json:"pid"`
	Pane    *Pane  `json:"pane"`
	// Requests are the open ones, oldest first.
	Requests []Request `json:"requests"`

	// Last is the ended request that explains the state: the one still in
	// front of a waiting agent, or the one that a quarantined row died with.
	Last *Request `json:"last_request,omitempty"`
	// Worktree names the linked git worktree that Cwd is in.
	Worktree string `json:"worktree,omitempty"`
	// Topic is the session's own title, or else its last prompt.
	Topic string `json:"topic,omitempty"`
	// Message is the last message when done, and the error when failed.
	Message       string `json:"message,omitempty"`
	Mode          string `json:"permission_mode,omitempty"`
	ContextTokens int    `json:"context_tokens,omitempty"`
	Program       string `json:"program,omitempty"`
	Alive         bool   `json:"alive"`
	// Detached marks a session that runs on with no pane showing it.
	Detached bool `json:"detached,omitempty"`
	// Attach is the command that opens a background session in a terminal.
	Attach []string `json:"attach,omitempty"`
	// Hookless marks a session known only from its agent's own files, which
	// can be answered only in its pane.
	Hookless bool `json:"hookless,omitempty"`
	// Refused marks a quarantine entry for a report that was not admitted. Its
	// id is minted, and it can be purged but not restored.
	Refused bool `json:"refused,omitempty"`
	// Entrypoint is the agent's word for what started the session, such as "cli" or "sdk-ts".
	Entrypoint string `json:"entrypoint,omitempty"`
	// MutedBy is the mute that covers the session, if one does. When such a session
	// has finished, failed or died, it keeps that state, but its section is idle.
	MutedBy *Mute `json:"muted_by,omitempty"`
	// Changes are as of the last turn's end, or the last look at them. They are nil where git tells nothing.
	Changes *DiffStat `json:"changes,omitempty"`
	Usage   *Usage    `json:"usage,omitempty"`
	// Tasks is nil unless the agent keeps a task list.
	Tasks *Progress `json:"tasks,omitempty"`
	// Repeats is how often this turn has made one call, if it keeps making it.
	Repeats int `json:"repeats,omitempty"`
	// Revision changes whenever the session's [Conversation] or [Work] has.
	Revision int `json:"revision,omitempty"`
	// Project is the project's name, when Title is not.
	Project string `json:"project,omitempty"`
	// Queued are the messages that the agent is not known to have, oldest first.
	Queued []Message `json:"queued,omitempty"`
	Cannot Cannot    `json:"cannot,omitzero"`
	// Since is when the state began, or when the oldest request was made.
	Since time.Time `json:"since"`
	// Heard is when the session last gave a sign of life.
	Heard time.Time `json:"heard"`
}

// Key returns the session's identity.
func (s Session) Key() SessionKey { return SessionKey{Agent: s.Agent, ID: s.ID} }

// Muted reports whether a mute keeps the session out of the way now. None does
// while its agent waits for the person, or while it is in quarantine.
func (s Session) Muted() bool {
	return s.MutedBy != nil && (s.Section == SectionWorking || s.Section == SectionIdle)
}

// rank puts a muted session that has finished among the idle ones.
func (s Session) rank() int {
	if s.MutedBy != nil && s.Section == SectionIdle {
		return StateIdle.rank()
	}
	return s.State.rank()
}

// CompareSessions orders rows for display: by urgency, then longest wait first.
func CompareSessions(a, b Session) int {
	return cmp.Or(
		cmp.Compare(a.rank(), b.rank()),
		a.Since.Compare(b.Since),
		cmp.Compare(a.Agent, b.Agent),
		cmp.Compare(a.ID, b.ID),
	)
}
