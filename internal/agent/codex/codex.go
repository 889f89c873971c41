// Package codex is the adapter for OpenAI's Codex CLI, through its hooks.
package codex

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const permissionRequest = "PermissionRequest"

// Adapter translates for Codex.
type Adapter struct{}

// Name implements [agent.Adapter].
func (Adapter) Name() model.Agent { return "codex" }

// Recognize implements [agent.Adapter]. Release archives name the program after its platform.
func (Adapter) Recognize(command []string) bool {
	return agent.IsProgram(command, "codex",
		"codex-x86_64-unknown-linux-musl", "codex-aarch64-unknown-linux-musl",
		"codex-x86_64-apple-darwin", "codex-aarch64-apple-darwin")
}

// Traits implements [agent.Adapter]. A /side conversation has a start event,
// and the return from it has none.
func (Adapter) Traits(args []string) agent.Traits {
	return agent.Traits{
		ManySessions: agent.HasArg(args, "app-server", "mcp-server"),
		Daemon:       agent.HasArg(args, "app-server") && slices.ContainsFunc(args, isListenAddress),
		Switches:     true,
		Headless:     agent.HasArg(args, "exec"),
	}
}

// isListenAddress tells the shared daemon from a server that an editor drives through its pipes.
func isListenAddress(arg string) bool {
	return strings.Contains(arg, "unix://") || strings.Contains(arg, "ws://")
}

// payload is what a hook reads. A tool's output is never decoded.
type payload struct {
	Event     string          `json:"hook_event_name"`
	Session   model.SessionID `json:"session_id"`
	Cwd       string          `json:"cwd"`
	Mode      string          `json:"permission_mode"`
	AgentID   string          `json:"agent_id"`
	AgentType string          `json:"agent_type"`

	toolCall

	Source      string `json:"source"`
	Prompt      string `json:"prompt"`
	LastMessage string `json:"last_assistant_message"`
}

func decode(call agent.HookCall) (payload, error) {
	var p payload
	err := agent.DecodeObject(call.Payload, &p)
	if err == nil && (p.Session == "" || isMemoryWorker(p.Cwd)) {
		err = agent.ErrNoSession
	}
	return p, err
}

// isMemoryWorker reports whether a folder is where Codex tidies its own notes,
// in a session that would otherwise take the row of the person's.
func isMemoryWorker(cwd string) bool {
	return strings.HasSuffix(cwd, "/.codex/memories") || strings.HasSuffix(cwd, "/.codex/memories_v2")
}

// Decode implements [agent.Adapter].
func (a Adapter) Decode(call agent.HookCall) (model.Event, agent.Drift, error) {
	p, err := decode(call)
	if err != nil {
		return model.Event{}, agent.Drift{}, fmt.Errorf("read Codex's hook payload: %w", err)
	}
	event := p.event()
	event.Session = model.SessionKey{Agent: a.Name(), ID: p.Session}
	if event.Ask != nil {
		event.Ask.Payload, event.Ask.Content.Cwd = call.Payload, agent.CallFolder(p.Cwd, p.namedFolder())
	}
	if p.AgentID != "" {
		event.Subagent = model.Subagent{ID: p.AgentID, Type: p.AgentType}
	} else {
		event.Facts = model.Facts{Cwd: p.Cwd, Mode: p.Mode}
	}
	return event, agent.Drift{}, nil
}

func (p payload) event() model.Event {
	switch p.Event {
	case "SessionStart":
		if p.Source != "compact" { // the turn goes on after a compaction
			return model.Event{Kind: model.EventStart}
		}
	case "UserPromptSubmit":
		if p.AgentID == "" { // a subagent's prompt is not the person's
			return model.Event{Kind: model.EventPrompt, Text: agent.Clip(p.Prompt)}
		}
	case "PreToolUse":
		event := model.Event{Kind: model.EventToolStart, Call: p.call()}
		// Codex may drop a question without asking it, and always does for a subagent.
		// No hook says so. With no id, the question ends at the next call.
		if p.Tool == questionTool && p.AgentID == "" {
			event.Call.ID = ""
			event.Ask = &model.Ask{Content: p.content(), Prompt: model.PromptOnly}
		}
		return event
	case permissionRequest:
		// Codex opens its permission prompt only once the hook has returned.
		return model.Event{Kind: model.EventAsk, Call: p.call(), Ask: &model.Ask{Content: p.content(), Prompt: model.PromptHidden}}
	case "PostToolUse":
		return model.Event{Kind: model.EventToolEnd, Call: p.call(), Result: model.ResultRan}
	case "Stop":
		return model.Event{Kind: model.EventDone, Text: p.LastMessage}
	case "SubagentStop":
		return model.Event{Kind: model.EventSubagentDone}
	case "Interrupt":
		return model.Event{Kind: model.EventInterrupted}
	case "SessionEnd":
		return model.Event{Kind: model.EventEnd}
	}
	return model.Event{Kind: model.EventInfo}
}

// Reply implements [agent.Adapter]. Codex ignores a reply that has any other
// key, so there is no "always" and no "deny and stop".
func (Adapter) Reply(call agent.HookCall, ending model.Ending) []byte {
	if p, err := decode(call); err != nil || p.Event != permissionRequest || !ending.Outcome.IsDecision() {
		return nil
	}
	decision := []byte(`{"behavior":"allow"}`)
	if ending.Outcome == model.Denied {
		message, _ := json.Marshal(ending.DenialMessage())
		decision = fmt.Appendf(nil, `{"behavior":"deny","message":%s}`, message)
	}
	return fmt.Appendf(nil, `{"hookSpecificOutput":{"hookEventName":%q,"decision":%s}}`, permissionRequest, decision)
}
