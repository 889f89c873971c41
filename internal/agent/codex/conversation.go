package codex

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// conversationLine is a rollout's line, as a conversation needs it. Every message is written
// twice. Only its event is read, since the copy for the model has text that nobody typed.
type conversationLine struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Payload   struct {
		Type    string          `json:"type"`
		Model   string          `json:"model"`
		Message string          `json:"message"`
		Reason  string          `json:"reason"`
		Error   json.RawMessage `json:"error"`
		Review  *review         `json:"review_output"`
		Changes changes         `json:"changes"`
		Item    completedItem   `json:"item"`
		tokenCount
		responseItem
	} `json:"payload"`

	entry agent.Entry
}

// completedItem is how a paginated rollout writes what a legacy one has an event of its own for.
type completedItem struct {
	Type    string          `json:"type"`
	ID      model.ToolUseID `json:"id"`
	Text    string          `json:"text"`
	Content parts           `json:"content"`
	Changes changes         `json:"changes"`
	Review  *review         `json:"review_output"`
}

// parts is a message or a result in pieces.
type parts []struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func (p parts) texts() (texts []string) {
	for _, part := range p {
		if part.Text != "" {
			texts = append(texts, part.Text)
		} else if strings.HasSuffix(part.Type, "image") {
			texts = append(texts, "(image)")
		}
	}
	return texts
}

// DecodeConversation implements [agent.ConversationDecoder].
func (Adapter) DecodeConversation(data []byte, detail agent.Detail) (agent.Entry, bool) {
	var l conversationLine
	if agent.DecodeObject(data, &l) != nil {
		return agent.Entry{}, false
	}
	l.entry.At, _ = time.Parse(time.RFC3339Nano, l.Timestamp)
	switch l.Type {
	case "event_msg":
		l.readEvent()
	case "response_item":
		l.readResponse(detail)
	case "turn_context":
		l.entry.Model = l.Payload.Model
	case "compacted":
		l.entry.Say(model.ItemCompaction, "Compacted")
	default:
		l.expect(l.Type, quietLines)
	}
	return l.entry, true
}

func (l *conversationLine) expect(kind string, known []string) {
	if !slices.Contains(known, kind) {
		l.entry.Unknown = cmp.Or(kind, "(no type)")
	}
}

func (l *conversationLine) readEvent() {
	switch event := &l.Payload; event.Type {
	case "user_message":
		l.readPrompt(event.Message)
	case "agent_message":
		l.entry.Say(model.ItemReply, event.Message)
	case "item_completed":
		l.readItem(event.Item)
	case "patch_apply_end":
		l.readChanges(event.CallID, event.Changes)
	case "exited_review_mode":
		l.readItem(completedItem{Review: event.Review})
	case "task_started":
		l.entry.StartsTurn = true
	case "task_complete":
		if event.Error != nil && string(event.Error) != "null" {
			cause, _ := causeOf(event.Error)
			l.entry.Say(model.ItemError, cmp.Or(cause, "The turn failed"))
		}
	case "turn_aborted":
		if event.Reason == "" || event.Reason == "interrupted" {
			l.entry.Say(model.ItemNote, "Interrupted")
		} else {
			l.entry.Say(model.ItemNote, "The turn was cut short: "+strings.ReplaceAll(event.Reason, "_", " "))
		}
	case "thread_rolled_back":
		l.entry.Say(model.ItemNote, "Went back to an earlier prompt")
	case "token_count":
		l.entry.Tokens, l.entry.Limits = event.tokens(), event.limits()
	default:
		l.expect(event.Type, quietEvents)
	}
}

func (l *conversationLine) readItem(item completedItem) {
	switch item.Type {
	case "UserMessage":
		l.readPrompt(strings.Join(item.Content.texts(), "\n"))
	case "AgentMessage":
		l.entry.Say(model.ItemReply, strings.Join(item.Content.texts(), "\n"))
	case "Plan":
		l.entry.Say(model.ItemPlan, item.Text)
	case "FileChange":
		l.readChanges(item.ID, item.Changes)
	default:
		if item.Review != nil {
			l.entry.Say(model.ItemReply, item.Review.text())
		}
	}
}

func (l *conversationLine) readPrompt(text string) {
	text = strings.TrimSpace(text)
	switch words, typed := agent.TypedWords(text); {
	case strings.HasPrefix(text, stopVetoed): // the model's copy of it is the note
	case strings.HasPrefix(text, planHandedOver):
		_, plan, _ := strings.Cut(text, "\n")
		l.entry.Say(model.ItemPlan, plan)
	case !typed:
		l.entry.Say(model.ItemNote, "Not typed by the user: "+agent.Words(agent.Untagged(text)))
	default:
		l.entry.Say(model.ItemPrompt, typedWords(words))
	}
}

func (l *conversationLine) readChanges(call model.ToolUseID, changed changes) {
	l.entry.Results = []agent.CallResult{{ID: call, Early: true, Changed: changed.patch()}}
}

func (l *conversationLine) readResponse(detail agent.Detail) {
	switch item := &l.Payload; item.Type {
	case "function_call", "custom_tool_call", "local_shell_call", "web_search_call":
		l.entry.Steps = []agent.Step{item.step(item.Type)}
	case "function_call_output", "custom_tool_call_output":
		l.entry.Results = []agent.CallResult{item.result(detail)}
	case "message":
		if item.Role == "user" && len(item.Content) > 0 && strings.HasPrefix(item.Content[0].Text, stopVetoed) {
			l.readHookPrompt(item.Content[0].Text)
		}
	default:
		l.expect(item.Type, quietItems)
	}
}
