package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const permissionRequest = "PermissionRequest"

// hookPayload is what a hook reads. A tool's output is never decoded.
type hookPayload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Mode       string `json:"permission_mode"`
	Title      string `json:"session_title"`
	AgentID    string `json:"agent_id"`
	AgentType  string `json:"agent_type"`

	Tool        string          `json:"tool_name"`
	Input       json.RawMessage `json:"tool_input"`
	ToolUseID   model.ToolUseID `json:"tool_use_id"`
	Suggestions json.RawMessage `json:"permission_suggestions"`

	Source       string           `json:"source"`
	Trigger      string           `json:"trigger"`
	Prompt       string           `json:"prompt"`
	Notification string           `json:"notification_type"`
	Message      string           `json:"message"`
	LastMessage  string           `json:"last_assistant_message"`
	Error        string           `json:"error"`
	ErrorDetails string           `json:"error_details"`
	Background   []backgroundTask `json:"background_tasks"`
}

type backgroundTask struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// Decode implements [agent.Adapter]. A hook's payload has no time, so At is left zero.
func (a Adapter) Decode(call agent.HookCall) (model.Event, agent.Drift, error) {
	var payload hookPayload
	if err := agent.DecodeObject(call.Payload, &payload); err != nil {
		return model.Event{}, agent.Drift{}, fmt.Errorf("read Claude Code's hook payload: %w", err)
	}
	if payload.Session == "" {
		return model.Event{}, agent.Drift{}, fmt.Errorf("read Claude Code's hook payload: %w", agent.ErrNoSession)
	}
	event := payload.event()
	event.Session = a.key(payload.Session)
	event.Text = agent.Clip(event.Text)
	if event.Ask != nil {
		event.Ask.Payload, event.Ask.Content.Cwd = call.Payload, agent.CallFolder(payload.Cwd, "")
	}
	event.Facts.Transcript = payload.Transcript
	if payload.AgentID != "" {
		// A subagent can have a worktree and a mode of its own, which are not the row's.
		event.Subagent = model.Subagent{ID: payload.AgentID, Type: payload.AgentType}
	} else {
		event.Facts.Cwd, event.Facts.Mode, event.Facts.Name = payload.Cwd, payload.Mode, agent.Clip(payload.Title)
	}
	return event, agent.Drift{}, nil
}

func (p *hookPayload) event() model.Event {
	switch p.Event {
	case "SessionStart":
		// A compaction can come in mid-turn, and the turn goes on after it.
		if p.Source != "compact" {
			return model.Event{Kind: model.EventStart}
		}
	case "PreCompact":
		// No Stop follows a manual one, so it would leave the row working.
		if p.Trigger == "auto" {
			return model.Event{Kind: model.EventWorking}
		}
	case "UserPromptSubmit":
		return model.Event{Kind: model.EventPrompt, Text: typedPrompt(p.Prompt), Injected: strings.HasPrefix(p.Prompt, taskNotification)}
	case "PreToolUse":
		return p.toolStart()
	case permissionRequest:
		return p.ask()
	case "PostToolUse":
		return p.toolEnd(model.ResultRan)
	case "PostToolUseFailure", "PermissionDenied":
		return p.toolEnd(model.ResultError)
	case "Notification":
		return p.notification()
	case "Elicitation":
		return model.Event{Kind: model.EventWaiting, Text: p.Message}
	case "ElicitationResult":
		return model.Event{Kind: model.EventResumed}
	case "Stop", "StopFailure":
		return p.stop()
	case "SubagentStop":
		return model.Event{Kind: model.EventSubagentDone}
	case "SessionEnd":
		return model.Event{Kind: model.EventEnd}
	}
	return model.Event{Kind: model.EventInfo}
}

// describe is [DescribeAsk], with a file in the session's folder named from there.
func (p *hookPayload) describe() (model.Content, model.Call) {
	content, call := DescribeAsk(p.Tool, p.Input, p.Suggestions)
	call.ID = p.ToolUseID
	if name, within := strings.CutPrefix(content.Subject, p.Cwd+"/"); within && p.Cwd != "" && slices.Contains(content.Paths, content.Subject) {
		content.Subject = name
		call.Summary = content.Summary()
	}
	return content, call
}

func (p *hookPayload) toolStart() model.Event {
	content, call := p.describe()
	event := model.Event{Kind: model.EventToolStart, Call: call}
	if p.Tool == questionTool || p.Tool == planTool {
		event.Ask = &model.Ask{Content: content, Prompt: model.PromptOnly}
	}
	return event
}

func (p *hookPayload) ask() model.Event {
	content, call := p.describe()
	ask := &model.Ask{Content: content, Prompt: model.PromptShown}
	if p.AgentID != "" {
		// A background subagent's permission prompt waits for the hook, and the payload
		// does not say whether this one is in the background.
		ask.Prompt = model.PromptHidden
	}
	return model.Event{Kind: model.EventAsk, Call: call, Ask: ask}
}

func (p *hookPayload) toolEnd(result model.Result) model.Event {
	_, call := p.describe()
	return model.Event{Kind: model.EventToolEnd, Call: call, Result: result}
}

func (p *hookPayload) stop() model.Event {
	switch {
	case p.AgentID != "": // a subagent's turn ended, not the session's
		return model.Event{Kind: model.EventInfo}
	case p.Event == "StopFailure":
		return model.Event{Kind: model.EventFailed, Text: p.failure()}
	default:
		return model.Event{Kind: model.EventDone, Text: p.LastMessage, Background: slices.ContainsFunc(p.Background, runsSubagents)}
	}
}

func (p *hookPayload) notification() model.Event {
	switch cmp.Or(p.Notification, untypedNotification(p.Message)) {
	case "permission_prompt", "elicitation_dialog", "elicitation_url_dialog":
		return model.Event{Kind: model.EventWaiting, Text: p.Message}
	case "elicitation_complete", "elicitation_response":
		return model.Event{Kind: model.EventResumed}
	case "idle_prompt":
		return model.Event{Kind: model.EventAtPrompt}
	default: // agent_needs_input too: the agents view sends it about another session
		return model.Event{Kind: model.EventInfo}
	}
}

// untypedNotification tells the type from the words, for versions that send none.
func untypedNotification(message string) string {
	switch {
	case strings.Contains(message, "needs your permission"):
		return "permission_prompt"
	case strings.Contains(message, "waiting for your input"):
		return "idle_prompt"
	default:
		return ""
	}
}

// failure describes an API error. Its details often quote the API's JSON, which is cut off.
func (p *hookPayload) failure() string {
	cause := strings.ReplaceAll(p.Error, "_", " ")
	parts := []string{withoutJSON(cause), cmp.Or(withoutJSON(p.LastMessage), withoutJSON(p.ErrorDetails))}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func withoutJSON(text string) string {
	if start := strings.IndexByte(text, '{'); start >= 0 && model.IsEnvelope(text[start:]) {
		text = text[:start]
	}
	return strings.TrimRight(text, ": \n")
}

// runsSubagents is false for shells, monitors and teammates, which can stay
// "running" for as long as the session lasts.
func runsSubagents(task backgroundTask) bool {
	return (task.Type == "subagent" || task.Type == "workflow") && (task.Status == "running" || task.Status == "pending")
}

// taskNotification begins the prompt that a background task's end sends, and that no person typed.
const taskNotification = "<task-notification>"

// injectedTags begin the messages that Claude Code sends itself in the user's turn.
var injectedTags = []string{taskNotification, "<system-reminder>", "<command-", "<local-command-", "<bash-", "<ide_"}

// typedPrompt returns a prompt, or nothing if no person wrote it.
func typedPrompt(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if slices.ContainsFunc(injectedTags, func(tag string) bool { return strings.HasPrefix(prompt, tag) }) {
		return ""
	}
	return prompt
}
