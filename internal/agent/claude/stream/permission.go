package stream

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/model"
)

const (
	// maxPayload leaves room in a report for a payload in base64 beside its content.
	maxPayload = model.MaxReportBytes / 3
	maxInput   = model.MaxReportBytes - 1<<20
)

// SessionVariable is where the CLI gives an MCP server the id of its session.
const SessionVariable = "CLAUDE_CODE_SESSION_ID"

// Agent is the agent that speaks this protocol. Its program has the same name.
var Agent = claude.Adapter{}.Name()

// Edits says which of its requests take an edit.
var Edits agent.EditTaker = claude.Adapter{}

// Permission is the CLI's question whether it may use a tool. The arguments of
// a permission prompt tool have the same shape.
type Permission struct {
	Tool        string          `json:"tool_name"`
	Input       json.RawMessage `json:"input"`
	Suggestions json.RawMessage `json:"permission_suggestions"`
	ToolUseID   model.ToolUseID `json:"tool_use_id"`
	Subagent    string          `json:"agent_id"`
	// These are the CLI's own words on the call, and on why it asks.
	Description string `json:"description"`
	Reason      string `json:"decision_reason"`
	BlockedPath string `json:"blocked_path"`
}

// DecodePermission reads the arguments of a permission prompt tool.
func DecodePermission(arguments []byte) (Permission, error) {
	var permission Permission
	err := json.Unmarshal(arguments, &permission)
	return permission, err
}

// Ask returns the event that opens this request. payload is the message that it came in.
func (p Permission) Ask(payload []byte) model.Event {
	ask := &model.Ask{Content: model.Content{Tool: p.Tool}, Prompt: model.PromptOversize}
	call := model.Call{Summary: ask.Content.Summary()}
	if len(p.Input) <= maxInput {
		ask.Prompt = model.PromptShown
		ask.Content, call = claude.DescribeAsk(p.Tool, p.Input, p.Suggestions)
		if ask.Content.Kind != model.KindUnknown {
			ask.Content.Description = p.withReasons(ask.Content.Description)
		}
	}
	if len(payload) <= maxPayload {
		ask.Payload = bytes.Clone(bytes.TrimSpace(payload))
	}
	call.ID = p.ToolUseID
	return model.Event{Kind: model.EventAsk, Subagent: model.Subagent{ID: p.Subagent}, Call: call, Ask: ask}
}

// withReasons adds why the CLI asks to a call's description. A hook is not told
// why, and the description is the one part in which two reports of a call may differ.
func (p Permission) withReasons(description string) string {
	var lines []string
	add := func(label, words string) {
		if words = strings.TrimSpace(words); words != "" && !model.IsEnvelope(words) {
			lines = append(lines, label+words)
		}
	}
	add("", cmp.Or(description, agent.Clip(p.Description)))
	add("Asked because: ", agent.Clip(ansi.Strip(p.Reason)))
	add("Blocked path: ", agent.Clip(p.BlockedPath))
	return strings.Join(lines, "\n")
}

// Decision returns what the CLI is told of an ending that is a decision.
func (p Permission) Decision(ending model.Ending) json.RawMessage {
	return claude.Decision(p.Tool, p.Input, p.Suggestions, ending)
}
