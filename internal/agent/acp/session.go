package acp

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// UpdateKind says what a [SessionUpdate] is about.
type UpdateKind string

// The kinds of update that bear on a row.
const (
	MessageChunk UpdateKind = "agent_message_chunk"
	CallStarted  UpdateKind = "tool_call"
	CallChanged  UpdateKind = "tool_call_update"
	PlanChanged  UpdateKind = "plan"
	UsageChanged UpdateKind = "usage_update"
	InfoChanged  UpdateKind = "session_info_update"
)

func (k UpdateKind) isChunk() bool { return strings.HasSuffix(string(k), "_chunk") }

// decoded returns what it can of an object. What is missing, or of another type, is left empty.
func decoded[T any](object json.RawMessage) (value T) {
	_ = agent.DecodeObject(object, &value)
	return value
}

// Folder returns the folder of a session that is being opened. Nothing else
// is read of such a request, whose list of MCP servers can hold secrets.
func (m *Message) Folder() string {
	return agent.CallFolder(decoded[struct{ Cwd string }](m.params).Cwd, "")
}

// CreatedSession returns the id in the response to [NewSession] or [ForkSession].
func (m *Message) CreatedSession() model.SessionID {
	return decoded[struct{ SessionID model.SessionID }](m.result).SessionID
}

// CancelledRequest returns the id that a [CancelRequest] names.
func (m *Message) CancelledRequest() ID {
	return ID(decoded[struct{ RequestID json.RawMessage }](m.params).RequestID)
}

// Question returns what an [Elicit] asks the user.
func (m *Message) Question() string {
	return agent.Words(decoded[struct{ Message string }](m.params).Message)
}

// Prompted returns the event for a [Prompt]. Of a file that goes with it, only the name is kept.
func (m *Message) Prompted() model.Event {
	var words []string
	for _, block := range decoded[struct{ Prompt []struct{ Text, Name string } }](m.params).Prompt {
		if text := cmp.Or(block.Text, filepath.Base(block.Name)); block.Text != "" || block.Name != "" {
			words = append(words, strings.TrimSpace(text))
		}
	}
	return agent.Prompt(strings.Join(words, " "))
}

// TurnEnd returns the event for the response to a [Prompt].
func (m *Message) TurnEnd(lastMessage string) model.Event {
	if m.Failed() {
		return failedTurn(m.failure)
	}
	failed := func(why string) model.Event { return model.Event{Kind: model.EventFailed, Text: why} }
	switch decoded[struct{ StopReason string }](m.result).StopReason {
	case "cancelled":
		return model.Event{Kind: model.EventInterrupted}
	case "max_tokens":
		return failed("the turn reached its limit of tokens")
	case "max_turn_requests":
		return failed("the turn reached its limit of requests to the model")
	case "refusal":
		return failed("the agent refused to go on")
	default:
		return model.Event{Kind: model.EventDone, Text: lastMessage}
	}
}

func failedTurn(failure json.RawMessage) model.Event {
	cause := decoded[struct {
		Code    int
		Message string
		Data    json.RawMessage
	}](failure)
	if cause.Code == codeCancelled {
		return model.Event{Kind: model.EventInterrupted}
	}
	// The message is often only "Internal error".
	text := agent.Failure(cause.Message)
	if details := agent.Fields(cause.Data); len(details) > 0 {
		text += ": " + details[0].Value
	}
	return model.Event{Kind: model.EventFailed, Text: text}
}

// Tasks returns the whole list of a [PlanChanged].
func (m *Message) Tasks() []model.Task {
	tasks := []model.Task{}
	for _, entry := range decoded[struct {
		Entries []struct {
			Content string
			Status  model.TaskStatus
		}
	}](m.update).Entries {
		task := model.Task{Text: agent.Clip(entry.Content), Status: model.TaskPending}
		if entry.Status == model.TaskInProgress || entry.Status == model.TaskCompleted {
			task.Status = entry.Status
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// Usage returns the figures of a [UsageChanged]. A cost in another currency is left out.
func (m *Message) Usage() (contextTokens int, costUSD float64) {
	usage := decoded[struct {
		Used int
		Cost struct {
			Amount   float64
			Currency string
		}
	}](m.update)
	if usage.Cost.Currency == "USD" {
		costUSD = usage.Cost.Amount
	}
	return usage.Used, costUSD
}

// Title returns the session's, from an [InfoChanged].
func (m *Message) Title() string { return agent.Clip(decoded[struct{ Title string }](m.update).Title) }

// maxReplyBytes is more than the bridge keeps of a message.
const maxReplyBytes = 256 << 10

// Reply gathers the chunks of one message. They are decoded only if it turns out to be a turn's last.
type Reply struct {
	escaped []byte
	cut     bool
}

// Add takes a [Message.Chunk].
func (r *Reply) Add(chunk []byte) {
	if len(r.escaped) >= maxReplyBytes {
		r.cut = true
		return
	}
	r.escaped = append(r.escaped, chunk...)
}

// Reset begins another message.
func (r *Reply) Reset() { r.escaped, r.cut = r.escaped[:0], false }

func (r *Reply) String() string {
	text := strings.TrimSpace(string(unquoted([]byte(`"` + string(r.escaped) + `"`))))
	if r.cut {
		text += "\n\n[… the rest is left out]"
	}
	return text
}
