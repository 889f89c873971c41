// Package conversation reads what was said and done in a session, from its
// agent's transcript or else from what its hooks gave.
package conversation

import "github.com/agenttui/agenttui/model"

// Summary is what a whole conversation comes to.
type Summary struct {
	// Prompt, Reply, Tasks and Calls are those of [model.Work], and Repeats that of [model.Session].
	Prompt, Reply string
	Tasks         []model.Task
	Calls         []model.ToolCall
	Repeats       int
	// Usage is nil, and Limits empty, until the agent has reported them.
	Usage  *model.Usage
	Limits []model.PlanLimit
}

// Transcript is one session's transcript. It keeps no file open.
type Transcript struct{} // PLACEHOLDER

// Open returns a transcript, or false if the agent's cannot be read. It does not touch the disk.
func Open(model.Agent, string) (*Transcript, bool) { return nil, false }

// Page reads one page, at a cost that does not depend on the file's size. It is safe for concurrent
// use, also beside Update. It fails, in words for a person, if the file is missing, compressed or no regular file.
func (*Transcript) Page(model.ConversationQuery) (model.Conversation, error) {
	return model.Conversation{}, nil
}

// Update reads a bounded piece of what has been added, subagents' files included. changed
// says that the conversation has grown, and more that Update should be called again.
func (*Transcript) Update() (changed, more bool, err error) { return false, false, nil }

// Summary is as of the last Update, and must not be called during one. The caller may keep it.
func (*Transcript) Summary() Summary { return Summary{} }

// Log is the end of a conversation as hooks told it, in bounded memory. The
// zero value is ready. It does no I/O, and is not safe for concurrent use.
type Log struct{}

// Add takes an event, and reports whether the conversation changed.
func (*Log) Add(model.Event) bool { return false }

// Page returns one page. A cursor that is not its own gives the newest page, with Reset.
func (*Log) Page(model.ConversationQuery) model.Conversation { return model.Conversation{} }

// Summary returns what the log comes to. The caller may keep it.
func (*Log) Summary() Summary { return Summary{} }
