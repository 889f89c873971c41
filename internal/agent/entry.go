package agent

import (
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
)

// Detail says how much of a transcript's line is wanted.
type Detail int

// The levels of detail.
const (
	// Brief lets a decoder leave out what tools printed, which is most of a transcript.
	Brief Detail = iota
	Full
)

// Entry is what one line of a transcript adds to a conversation. Its text is not cut.
type Entry struct {
	At      time.Time
	Steps   []Step
	Results []CallResult
	// ID names the line, and Parent the one that it follows on from, where an agent says so.
	ID, Parent string
	// StartsTurn is false for a message that arrives in mid-turn.
	StartsTurn bool
	// BySubagent marks a subagent's line, which older versions write in the session's own file.
	BySubagent bool
	Model      string
	Tokens     *Tokens
	// Limits were reported at At, and do not say so themselves.
	Limits []model.PlanLimit
	// Unknown names the line's kind, if the decoder does not know it.
	Unknown string
}

// Say adds a step of words, unless there are none.
func (e *Entry) Say(kind model.ItemKind, text string) {
	if kind != model.ItemPrompt { // what the user wrote stays as it is
		text = Words(text)
	}
	if text = strings.TrimSpace(text); text != "" {
		e.Steps = append(e.Steps, Step{Kind: kind, Text: text})
	}
}

// Step is one item of a conversation, without what later lines add to it.
type Step struct {
	Kind model.ItemKind
	Text string

	// Call and the fields below it go with [model.ItemTool].
	Call model.ToolCall
	// Fingerprint is equal for calls that do the same. It is empty for one that only waits, and so is meant to repeat.
	Fingerprint string
	// Proposed is the change that the call asks for.
	Proposed Patch
	Tasks    *TaskChange
	// StatesExit says that a call which ran says so in its result, so any other result is a failure.
	StatesExit bool
	// Delegates says that the call can start a subagent. Another call's result may only seem to name one.
	Delegates bool
}

// CallResult is what came of a call. It can be written before the call.
type CallResult struct {
	ID model.ToolUseID
	// Result is empty if the line does not say how the call ended.
	Result model.Result
	Output string
	// Changed is what the call did change.
	Changed Patch
	// Early marks a line that has only Changed, and comes before the result itself.
	Early bool
	// Subagent is the one that the call started, and Task the one that it created.
	Subagent, Task string
}

// Tokens is one figure of a session's usage. The usage is the sum of the last figure under each Key.
type Tokens struct {
	// Key names what is counted, such as one reply. A figure with none is always added.
	Key string
	// Input includes Cached.
	Input, Cached, Output int
}

// TaskAction is what a call does to the agent's task list.
type TaskAction int

// The actions.
const (
	ReplaceTasks TaskAction = iota
	// CreateTask takes the task's id from [CallResult.Task].
	CreateTask
	UpdateTask
	DeleteTask
)

// TaskChange applies once its call has run, or at once if AtOnce says so.
type TaskChange struct {
	Action TaskAction
	AtOnce bool
	// List goes with ReplaceTasks, and the rest with the other actions. An update leaves what is empty in Task.
	List []model.Task
	ID   string
	Task model.Task
}

// TaskStatus reads a status. One that is not known counts as pending.
func TaskStatus(word string) model.TaskStatus {
	if status := model.TaskStatus(word); status == model.TaskInProgress || status == model.TaskCompleted {
		return status
	}
	return model.TaskPending
}
