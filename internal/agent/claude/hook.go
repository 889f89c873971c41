package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	Reason       string           `json:"reason"`
	Prompt       string           `json:"prompt"`
	Notification string           `json:"notification_type"`
	Message      string           `json:"message"`
	LastMessage  string           `json:"last_assistant_message"`
	Error        json.RawMessage  `json:"error"`
	ErrorDetails json.RawMessage  `json:"error_details"`
	Background   []backgroundTask `json:"background_tasks"`

	// Claude Code sends none of these.
	CursorVersion  json.RawMessage `json:"cursor_version"`
	WorkspaceRoots json.RawMessage `json:"workspace_roots"`
	Timestamp      json.RawMessage `json:"timestamp"`

	drift agent.Drift
}

type backgroundTask struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// Decode implements [agent.Adapter]. A hook's payload has no time, so At is left zero.
func (a Adapter) Decode(call agent.HookCall) (model.Event, agent.Drift, error) {
	var payload hookPayload
	err := agent.DecodeObject(call.Payload, &payload)
	switch {
	case err != nil:
	case a.isForeign(&payload):
		err = agent.ErrForeign
	case payload.Session == "":
		err = agent.ErrNoSession
	}
	if err != nil {
		return model.Event{}, agent.Drift{}, fmt.Errorf("read Claude Code's hook payload: %w", err)
	}
	event := payload.event()
	event.Session = a.key(payload.Session)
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
	return event, payload.drift, nil
}

// isForeign reports whether the payload is from another agent that reads Claude Code's
// settings. Cursor names itself, and starts its events in lower case. Copilot adds a time.
func (a Adapter) isForeign(p *hookPayload) bool {
	if p.CursorVersion != nil {
		return true
	}
	// A later Claude Code could gain one of the marks below, and must not then go unheard.
	if _, isClaudes := a.ConfigDirOf(p.Transcript); isClaudes {
		return false
	}
	first, _ := utf8.DecodeRuneInString(p.Event)
	return unicode.IsLower(first) || p.WorkspaceRoots != nil || (p.Timestamp != nil && p.Mode == "")
}

// signOfLife is for a payload that changes no state.
var signOfLife = model.Event{Kind: model.EventInfo}

func (p *hookPayload) event() model.Event {
	switch p.Event {
	case "SessionStart", "UserPromptSubmit", "PreCompact", "Stop", "StopFailure", "SessionEnd":
		if p.AgentID != "" {
			return signOfLife // it is a subagent that begins or ends, and not the session
		}
		return p.turnEvent()
	case "PreToolUse":
		return p.toolStart()
	case permissionRequest:
		return p.ask()
	case "PermissionDenied":
		return p.blocked()
	case "PostToolUse":
		return p.toolEnd(model.ResultRan)
	case "PostToolUseFailure":
		return p.toolEnd(model.ResultError)
	case "Notification":
		return p.notification()
	case "Elicitation":
		return model.Event{Kind: model.EventWaiting, Text: p.Message}
	case "ElicitationResult":
		return model.Event{Kind: model.EventResumed}
	case "SubagentStop":
		return model.Event{Kind: model.EventSubagentDone}
	case "SubagentStart", "TeammateIdle", "PostCompact":
	default:
		p.drift.Note(model.DriftEvent, cmp.Or(p.Event, "(no name)"))
	}
	return signOfLife
}

// turnEvent is for the events that begin or end a session, or a turn of its main thread.
func (p *hookPayload) turnEvent() model.Event {
	switch p.Event {
	case "SessionStart":
		p.isKnown("source", p.Source, "startup", "resume", "clear", "compact", "fork")
		if p.Source == "compact" {
			return signOfLife // a compaction can come in mid-turn, and the turn goes on after it
		}
		return model.Event{Kind: model.EventStart}
	case "UserPromptSubmit":
		return p.prompt()
	case "PreCompact":
		// No Stop follows a compaction between turns, so none may set the row working.
		if p.isKnown("trigger", p.Trigger, "manual", "auto") && p.Trigger == "auto" {
			return model.Event{Kind: model.EventCompacting}
		}
		return signOfLife
	case "SessionEnd":
		p.isKnown("reason", p.Reason, "clear", "resume", "logout", "prompt_input_exit", "bypass_permissions_disabled", "other")
		return model.Event{Kind: model.EventEnd}
	default:
		return p.stop()
	}
}

// isKnown reports whether a field is absent or has one of these values, and notes it as drift if not.
func (p *hookPayload) isKnown(field, value string, known ...string) bool {
	if value == "" || slices.Contains(known, value) {
		return true
	}
	p.drift.NoteValue(model.DriftEvent, p.Event+" "+field, value)
	return false
}

func (p *hookPayload) prompt() model.Event {
	p.isKnown("permission_mode", p.Mode, "default", "plan", "acceptEdits", "auto", "dontAsk", "bypassPermissions")
	p.isKnown("source", p.Source, "user", "sdk", "system", "loop_wakeup", "schedule_wakeup", "poll_event")
	text, typed := TypedPrompt(p.Prompt)
	// An editor passes on what the person types with the source sdk.
	if !typed || !slices.Contains([]string{"", "user", "sdk"}, p.Source) {
		return model.Event{Kind: model.EventPrompt, Injected: true}
	}
	return model.Event{Kind: model.EventPrompt, Text: agent.Clip(text)}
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
	noteTool(&p.drift, p.Tool, content)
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

func (p *hookPayload) blocked() model.Event {
	content, call := p.describe()
	content.Cwd, content.CanStop = agent.CallFolder(p.Cwd, ""), false
	return model.Event{Kind: model.EventToolEnd, Call: call, Result: model.ResultBlocked, Text: p.Reason, Input: &content}
}

func (p *hookPayload) stop() model.Event {
	// A version with no StopFailure gives the error as the last message of a Stop.
	if p.Event == "StopFailure" || (strings.HasPrefix(p.LastMessage, "API Error: ") && agent.Failure(p.LastMessage) != strings.TrimSpace(p.LastMessage)) {
		return model.Event{Kind: model.EventFailed, Text: p.failure()}
	}
	return model.Event{Kind: model.EventDone, Text: p.LastMessage, Background: slices.ContainsFunc(p.Background, p.runsSubagents)}
}

// runsSubagents is false for shells, monitors and teammates, which can stay
// "running" for as long as the session lasts.
func (p *hookPayload) runsSubagents(task backgroundTask) bool {
	p.isKnown("background_tasks.type", task.Type, "subagent", "workflow", "shell", "monitor", "teammate")
	p.isKnown("background_tasks.status", task.Status, "running", "pending", "completed", "failed", "stopped", "killed")
	return (task.Type == "subagent" || task.Type == "workflow") && (task.Status == "running" || task.Status == "pending")
}

// failure describes an API error. Its cause may be in any of three fields, as words or as the API's JSON.
func (p *hookPayload) failure() string {
	short, long := agent.Failure(textOrJSON(p.ErrorDetails)), agent.Failure(p.LastMessage)
	if len(short) > len(long) {
		short, long = long, short // a long one goes last, where it cannot push the other off the row
	}
	parts := []string{strings.ReplaceAll(agent.Failure(textOrJSON(p.Error)), "_", " "), short, long}
	if strings.Contains(long, short) {
		parts[1] = ""
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// textOrJSON returns a string's text, and any other value as it was written.
func textOrJSON(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

func (p *hookPayload) notification() model.Event {
	switch kind := cmp.Or(p.Notification, untypedNotification(p.Message)); kind {
	case "permission_prompt", "elicitation_dialog", "elicitation_url_dialog":
		return model.Event{Kind: model.EventWaiting, Text: p.Message}
	case "elicitation_complete", "elicitation_response":
		return model.Event{Kind: model.EventResumed}
	case "idle_prompt":
		if p.AgentID == "" {
			return model.Event{Kind: model.EventAtPrompt}
		}
	default: // the agents view sends the last two about another session
		p.isKnown("notification_type", kind, "auth_success", "agent_needs_input", "agent_completed")
	}
	return signOfLife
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
