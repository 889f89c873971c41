package model

import "time"

// RequestID is minted by the bridge for each request.
type RequestID string

// ToolUseID is the agent's own id for one tool call.
type ToolUseID string

// Request is the short form of something that a session asks, as rows carry
// it. The whole of it is a [Detail].
type Request struct {
	ID      RequestID `json:"id"`
	Tool    string    `json:"tool"`
	Summary string    `json:"summary"`
	// Answerable says whether it can be approved from here; if not, Blocked says why.
	Answerable bool   `json:"answerable"`
	Blocked    string `json:"blocked,omitempty"`
	// Orphaned marks a request whose process died. It can still be denied.
	Orphaned bool `json:"orphaned,omitempty"`
	Kind     Kind `json:"kind"`
	// Subagent labels the subagent that asks, if one does.
	Subagent string `json:"subagent,omitempty"`
	// Hidden says that the agent shows no permission prompt while we hold this.
	Hidden bool      `json:"hidden,omitempty"`
	Opened time.Time `json:"opened"`
	// Cwd is the folder that the call would run in, which may not be the session's.
	Cwd string `json:"cwd,omitempty"`
	// Warnings are hints. Their absence does not mean that a request is safe.
	Warnings Warnings `json:"warnings"`
	// Digest is the same for requests that would do the same, each in its own folder.
	// It is empty if the bridge is older, or has yet to check the request for warnings.
	Digest string `json:"digest,omitempty"`
}

// Detail is everything needed to judge a request.
type Detail struct {
	ID      RequestID `json:"id"`
	Content Content   `json:"content"`
	// Diff is a unified diff of the change against the file on disk, and
	// DiffNote says why it is missing or lacks context.
	Diff     string `json:"diff,omitempty"`
	DiffNote string `json:"diff_note,omitempty"`
	// Warnings are hints. Their absence does not mean that a request is safe.
	Warnings []string `json:"warnings,omitempty"`
	// Payload is what the agent sent, for "Show details" only.
	Payload []byte `json:"payload,omitempty"`
}
