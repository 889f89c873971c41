// Package steer is what a scenario says to the processes that it steers: the
// stand-in for Claude Code, and the launcher. Each dials a socket of the scene,
// serves net/rpc on that connection, and exits when it closes.
package steer

import (
	"encoding/json"
	"time"
)

// Variables that the stand-in reads.
const (
	// EnvSocket names the socket to dial.
	EnvSocket = "STANDIN_SOCKET"
	// EnvVersion is the version to claim, and to behave as.
	EnvVersion = "STANDIN_VERSION"
	// EnvHosted, when set, has the daemon host even a foreground session.
	EnvHosted = "STANDIN_HOSTED"
)

// What the stand-in reports of each reply. A tool call is a reply of its own.
const (
	Model = "claude-standin-1"
	// InputTokens includes CachedTokens.
	InputTokens  = 31000
	CachedTokens = 30000
	OutputTokens = 20
)

// None is the argument or the reply of a call that has none.
type None struct{}

// Status is everything that a stand-in can say of itself.
type Status struct {
	PID        int
	Args       []string
	Session    string
	Cwd        string
	Transcript string
	// Prompts are those submitted so far, and Draft is what is typed but not submitted.
	Prompts []string
	Draft   string
	Hooks   []HookRun
	// Feedback is what Stop hooks have continued turns with.
	Feedback []string
}

// HookRun is one run of one hook command.
type HookRun struct {
	Event string
	// Call is the tool call that it is about, if any.
	Call string
	// PID leads the process group of the hook and its shell.
	PID    int
	Exited bool
	// Code is the exit status, or -1 after a signal.
	Code           int
	Stdout, Stderr string
	Took           time.Duration
}

// Use is a tool call to make.
type Use struct {
	Tool  string
	Input json.RawMessage
	// Ask says that the call needs permission.
	Ask         bool
	Suggestions json.RawMessage
	// Subagent is the id of the subagent that calls, if one does.
	Subagent string
	// Slow keeps the tool running until it is told to finish.
	Slow bool
	// IgnoreAllow leaves the prompt up whatever a hook allows.
	IgnoreAllow bool
	// Real has Write, Edit, TaskCreate, TaskUpdate or Agent do its work, and give that tool's own result.
	Real bool
}

// Reply is something that the model says, in a subagent if one is named.
type Reply struct {
	Text, Subagent string
}

// Phase is how far a tool call has come.
type Phase string

// The phases.
const (
	Hidden      Phase = "hidden"    // its prompt shows only once the hooks return
	Prompting   Phase = "prompting" // its prompt is up in the terminal
	Running     Phase = "running"
	Ran         Phase = "ran"
	Failed      Phase = "failed"
	Denied      Phase = "denied"  // by a hook
	Refused     Phase = "refused" // in the terminal
	Interrupted Phase = "interrupted"
)

// Call is the state of a tool call.
type Call struct {
	Phase Phase
	// Input is what the tool ran with, which an approval can have replaced. It is empty until then, since it can be megabytes.
	Input json.RawMessage
	// Decision is what a PermissionRequest hook said, whether or not it counted.
	Decision *Decision
	// Hooks are its PermissionRequest hooks.
	Hooks []HookRun
}

// Decision is a hook's answer to a PermissionRequest.
type Decision struct {
	Behavior           string            `json:"behavior"`
	Message            string            `json:"message"`
	Interrupt          bool              `json:"interrupt"`
	UpdatedInput       json.RawMessage   `json:"updatedInput"`
	UpdatedPermissions []json.RawMessage `json:"updatedPermissions"`
}

// Answer is a person's yes or no in the terminal.
type Answer struct {
	Call string
	Yes  bool
}

// Result ends a running tool. It failed if Error is set.
type Result struct {
	Call, Output, Error string
	// Subagent is the one that an Agent call started.
	Subagent string
}

// Task is a subagent or a shell that works beside the main thread.
type Task struct {
	// Type is "subagent" or "shell", and Name the kind of subagent.
	Type, Name string
	// Prompt, if any, begins a subagent's transcript.
	Prompt string
	// Background tasks outlast the turn, and their prompts wait for the hooks.
	Background bool
}

// Switch puts another session in the same process.
type Switch struct {
	// Source is "clear", "resume", "fork" or "compact".
	Source string
	// Session is the one to resume.
	Session string
}

// Payload is any bytes, to be given to the hooks of an event.
type Payload struct {
	Event string
	Body  []byte
}

// Launch is a process for the launcher to start, in a session of its own.
type Launch struct {
	Path      string
	Argv, Env []string
	Dir       string
	// Streams are the files for standard input, output and error.
	Streams [3]string
}

// Output is what a finished command left.
type Output struct {
	// Code is the exit status, or -1 after a signal.
	Code           int
	Stdout, Stderr string
}
