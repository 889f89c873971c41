package model

import (
	"cmp"
	"time"
)

// EventKind says what happened in a session.
type EventKind string

// The kinds of event. One that is not listed is a sign of life and no more.
const (
	// EventStart begins a session in a process, or moves it to that process.
	EventStart  EventKind = "start"
	EventPrompt EventKind = "prompt"
	// EventWorking says that the session is busy, with no tool to name.
	EventWorking   EventKind = "working"
	EventToolStart EventKind = "tool_start"
	EventToolEnd   EventKind = "tool_end"
	// EventCompacting says that the agent shortens its context unasked, in a turn or between turns.
	EventCompacting EventKind = "compacting"
	// EventAsk opens a request.
	EventAsk EventKind = "ask"
	// EventWaiting says that a permission prompt is up in the pane, without its content.
	EventWaiting EventKind = "waiting"
	// EventResumed says that such a prompt has been answered.
	EventResumed EventKind = "resumed"
	// EventAtPrompt says that the agent has sat at its input line for a while.
	EventAtPrompt    EventKind = "at_prompt"
	EventDone        EventKind = "done"
	EventFailed      EventKind = "failed"
	EventInterrupted EventKind = "interrupted"
	EventEnd         EventKind = "end"
	// EventSubagentDone says that the event's subagent has finished.
	EventSubagentDone EventKind = "subagent_done"
	// EventStatus carries what the agent's own registry says.
	EventStatus EventKind = "status"
	// EventInfo carries only facts, such as a title.
	EventInfo EventKind = "info"
)

// Event is one thing that happened in a session, in terms common to all agents.
type Event struct {
	Kind    EventKind  `json:"kind"`
	Session SessionKey `json:"session"`
	// At is when it happened, which can be well before it arrives.
	At    time.Time `json:"at,omitzero"`
	Facts Facts     `json:"facts,omitzero"`
	// Subagent is set when a subagent acts, rather than the main thread.
	Subagent Subagent `json:"subagent,omitzero"`
	// Text is the prompt, the last message, the error, what is waited for, or why a call was blocked.
	Text string `json:"text,omitempty"`
	// Injected, with prompt, says that nobody typed it: the agent or another one sent it.
	Injected bool `json:"injected,omitempty"`
	// Call goes with tool_start, tool_end and ask. With info, it is one that a transcript names.
	Call Call `json:"call,omitzero"`
	// Ask goes with ask, and with the tool_start of a tool that is itself a
	// prompt, such as a question.
	Ask *Ask `json:"ask,omitempty"`
	// Result goes with tool_end.
	Result Result `json:"result,omitempty"`
	// Input goes with [ResultBlocked], and is the call that was blocked. It is not an
	// Ask, since an older bridge would open a request for that. With tool_start, it says
	// that the call's permission prompt will leave out its summary or its Cwd.
	Input *Content `json:"input,omitempty"`
	// InPane, with tool_end, says that the agent credits the answer to its permission prompt.
	InPane bool `json:"in_pane,omitempty"`
	// Background, with done, says that subagents are still at work.
	Background bool `json:"background,omitempty"`
	// Status goes with status.
	Status Status `json:"status,omitempty"`
}

// Facts describe a session. An empty one leaves what was known before, and
// negative ContextTokens say that the figure is no longer known.
type Facts struct {
	Cwd           string `json:"cwd,omitempty"`
	Project       string `json:"project,omitempty"`
	Branch        string `json:"branch,omitempty"`
	Worktree      string `json:"worktree,omitempty"`
	Transcript    string `json:"transcript,omitempty"`
	Mode          string `json:"mode,omitempty"`
	ContextTokens int    `json:"context_tokens,omitempty"`
	// Name is the title that the person gave. It wins over AutoName, the
	// agent's own, which wins over LastPrompt.
	Name       string `json:"name,omitempty"`
	AutoName   string `json:"auto_name,omitempty"`
	LastPrompt string `json:"last_prompt,omitempty"`
}

// Subagent identifies a helper that runs inside a session.
type Subagent struct {
	ID   string `json:"id"`
	Type string `json:"type,omitempty"`
}

// Label names a subagent in a row or a record. The main thread has none.
func (s Subagent) Label() string {
	if s == (Subagent{}) {
		return ""
	}
	return cmp.Or(headline(s.Type), "subagent")
}

// Call identifies a tool call.
type Call struct {
	ID ToolUseID `json:"id,omitempty"`
	// Fingerprint is equal for calls with the same tool and input. It ties a
	// request that has no ID to the call that it is about.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Summary is the call's [Content.Summary].
	Summary string `json:"summary,omitempty"`
}

// Ask is a request as its sender puts it.
type Ask struct {
	Content Content `json:"content"`
	Prompt  Prompt  `json:"prompt"`
	// Async, with [PromptOnly], says that the agent works on without the answer. The request
	// stays open past its call and past a turn that finishes, until the user's next prompt.
	Async bool `json:"async,omitempty"`
	// Payload is the agent's own message, opaque from here on.
	Payload []byte `json:"payload,omitempty"`
}

// Prompt says what the agent's permission prompt does while a request is held, which
// decides how long it may be held.
type Prompt string

// The kinds of permission prompt.
const (
	// PromptShown is up too, or there is none but ours: hold until the time limit.
	PromptShown Prompt = "shown"
	// PromptHidden waits for us: hold briefly, and only while a dashboard watches.
	PromptHidden Prompt = "hidden"
	// PromptOnly is the only place to answer: show the request, and hold nobody.
	PromptOnly Prompt = "only"
	// PromptOversize is for a request too large to send whole, which is handed back at once.
	PromptOversize Prompt = "oversize"
)

// Result is how a tool call ended.
type Result string

// The results.
const (
	ResultRan     Result = "ran"
	ResultError   Result = "error"   // it failed, or a rule or a hook stopped it
	ResultRefused Result = "refused" // the agent puts a refusal in the user's name
	ResultBlocked Result = "blocked" // the agent's auto mode would not let it run
)

// Status is a session's state by its agent's own registry.
type Status string

// The statuses.
const (
	StatusBusy    Status = "busy"
	StatusIdle    Status = "idle"
	StatusWaiting Status = "waiting"
)
