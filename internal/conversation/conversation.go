// Package conversation reads what was said and done in a session, from its
// agent's transcript or else from what its hooks gave.
package conversation

import (
	"path/filepath"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

// Summary is what a whole conversation comes to.
type Summary struct {
	// Prompt, Reply, Repeated, Tasks and Calls are those of [model.Work], and Repeats that of [model.Session].
	Prompt, Reply, Repeated string
	Tasks                   []model.Task
	Calls                   []model.ToolCall
	Repeats                 int
	// Usage is nil, and Limits empty, until the agent has reported them.
	Usage  *model.Usage
	Limits []model.PlanLimit
}

// Transcript is one session's transcript. It keeps no file open.
type Transcript struct {
	decoder agent.ConversationDecoder
	path    string
	size    pageSize
	// read is how far Update has come, and what it has found. Page does not use it.
	read progress
}

// Open returns a transcript, or false if the agent's cannot be read. It does not touch the disk.
func Open(name model.Agent, path string) (*Transcript, bool) {
	decoder, ok := agents.Ability[agent.ConversationDecoder](name)
	if !ok || !filepath.IsAbs(path) {
		return nil, false
	}
	return &Transcript{decoder: decoder, path: path, size: usualPage()}, true
}
