package model

// Work is what a session has been doing: more than its row says, and less than its conversation.
type Work struct {
	// Prompt is the start of what the user last asked for, and Reply of what the agent last said.
	Prompt string `json:"prompt,omitempty"`
	Reply  string `json:"reply,omitempty"`
	// Tasks is the agent's own list. Most sessions have none.
	Tasks []Task `json:"tasks,omitempty"`
	// Calls are the latest tool calls, oldest first, with no input, output or patch.
	Calls []ToolCall `json:"calls,omitempty"`
	// Repeated is the call that [Session.Repeats] counts, in one line.
	Repeated string `json:"repeated,omitempty"`
	// Files are the first of the changed files, with no patches. [Session.Changes] counts them all.
	Files []FileDiff `json:"files,omitempty"`
	// Notes say what could not be read, and whether other sessions share the folder.
	Notes []string `json:"notes,omitempty"`
}

// TaskStatus says how far a task has come.
type TaskStatus string

// The statuses of a task.
const (
	TaskPending    TaskStatus = "pending"
	TaskInProgress TaskStatus = "in_progress"
	TaskCompleted  TaskStatus = "completed"
)

// Task is one entry of an agent's task list.
type Task struct {
	Text   string     `json:"text"`
	Status TaskStatus `json:"status"`
}

// Progress counts an agent's task list.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}
