// Package copilot is the adapter for GitHub Copilot CLI. Its permission hook
// runs before its own rules, so it cannot tell whether a person would have been
// asked. We show the permission prompts that really appear, to be answered in its pane.
package copilot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// Adapter translates for Copilot CLI.
type Adapter struct{}

// Name implements [agent.Adapter].
func (Adapter) Name() model.Agent { return "copilot" }

// Recognize implements [agent.Adapter].
func (Adapter) Recognize(command []string) bool {
	return agent.IsProgram(command, "copilot") || agent.IsScriptOf(command, "@github/copilot", "index.js")
}

// Traits implements [agent.Adapter]. Any process counts as running many
// sessions, since a new one's first prompt comes before its start event.
func (Adapter) Traits(args []string) agent.Traits {
	return agent.Traits{ManySessions: true, Headless: agent.HasArg(args, "-p", "--prompt")}
}

// Reply implements [agent.Adapter]. None of our hooks decides anything.
func (Adapter) Reply(agent.HookCall, model.Ending) []byte { return nil }

// payload has both casings. A hook that is set under a PascalCase name gets the one in snake case.
type payload struct {
	Event         string          `json:"hook_event_name"`
	Session       model.SessionID `json:"sessionId"`
	SnakeSession  model.SessionID `json:"session_id"`
	Time          json.RawMessage `json:"timestamp"`
	Cwd           string          `json:"cwd"`
	Source        string          `json:"source"`
	Reason        string          `json:"reason"`
	StopReason    string          `json:"stopReason"`
	SnakeStop     string          `json:"stop_reason"`
	Prompt        string          `json:"prompt"`
	InitialPrompt string          `json:"initialPrompt"`
	SnakeInitial  string          `json:"initial_prompt"`

	Tool       string          `json:"toolName"`
	SnakeTool  string          `json:"tool_name"`
	Input      json.RawMessage `json:"toolArgs"`
	SnakeInput json.RawMessage `json:"tool_input"`

	Notification string `json:"notification_type"`
	Title        string `json:"title"`
	Message      string `json:"message"`

	Recoverable json.RawMessage `json:"recoverable"`
	Error       json.RawMessage `json:"error"`

	drift agent.Drift
}

// Decode implements [agent.Adapter]. Payloads in camel case do not name their
// event, so the hook's first argument does.
func (a Adapter) Decode(call agent.HookCall) (model.Event, agent.Drift, error) {
	var p payload
	err := agent.DecodeObject(call.Payload, &p)
	session := cmp.Or(p.Session, p.SnakeSession)
	if err == nil && (session == "" || isSubagent(session)) {
		err = agent.ErrNoSession
	}
	if err != nil {
		return model.Event{}, agent.Drift{}, fmt.Errorf("read Copilot CLI's hook payload: %w", err)
	}
	if len(call.Args) > 0 {
		p.Event = call.Args[0]
	}
	event := p.event()
	// Notifications are not waited for, so one can arrive after its answer.
	event.Session, event.At = model.SessionKey{Agent: a.Name(), ID: session}, p.at()
	event.Facts.Cwd = p.Cwd
	if event.Ask != nil {
		event.Ask.Payload, event.Ask.Content.Cwd = call.Payload, agent.CallFolder(p.Cwd, "")
	}
	return event, p.drift, nil
}

// at reads a time in milliseconds or in ISO 8601. It is zero for anything else.
func (p *payload) at() time.Time {
	var at time.Time
	var millis int64
	if json.Unmarshal(p.Time, &millis) == nil {
		at = time.UnixMilli(millis)
	} else if json.Unmarshal(p.Time, &at) != nil {
		return time.Time{}
	}
	// A count of seconds would fall in 1970, and make every event look late.
	if at = at.UTC(); at.Year() < 2000 || at.Year() > 9999 {
		return time.Time{}
	}
	return at
}

// isSubagent reports whether an id is that of the tool call that began a
// subagent. It names no parent and never ends, so it would be a row of its own for good.
func isSubagent(id model.SessionID) bool {
	return strings.HasPrefix(string(id), "toolu_") || strings.HasPrefix(string(id), "call_")
}

func (p *payload) event() model.Event {
	switch p.Event {
	case "sessionStart", "SessionStart":
		p.expect("source", p.Source, "startup", "resume", "new")
		if p.InitialPrompt != "" || p.SnakeInitial != "" { // the turn is under way
			return model.Event{Kind: model.EventWorking}
		}
		return model.Event{Kind: model.EventStart}
	case "userPromptSubmitted", "UserPromptSubmit":
		return agent.Prompt(p.Prompt)
	case "notification", "Notification":
		return p.notification()
	case "postToolUse", "PostToolUse":
		return model.Event{Kind: model.EventToolEnd, Call: p.call(), Result: model.ResultRan}
	case "postToolUseFailure", "PostToolUseFailure":
		return model.Event{Kind: model.EventToolEnd, Call: p.call(), Result: model.ResultError}
	case "agentStop", "Stop":
		p.expect("stopReason", cmp.Or(p.StopReason, p.SnakeStop), "end_turn")
		return model.Event{Kind: model.EventDone}
	case "errorOccurred", "ErrorOccurred":
		switch string(p.Recoverable) {
		case "", "false":
			return model.Event{Kind: model.EventFailed, Text: p.failure()}
		case "true":
		default:
			p.drift.Note(model.DriftEvent, p.Event+" recoverable (of another shape)")
		}
	case "sessionEnd", "SessionEnd":
		p.expect("reason", p.Reason, "complete", "error", "abort", "timeout", "user_exit")
		return model.Event{Kind: model.EventEnd}
	case "preToolUse", "PreToolUse", "permissionRequest", "PermissionRequest", "preCompact", "PreCompact",
		"subagentStart", "SubagentStart", "subagentStop", "SubagentStop", "userPromptTransformed":
	default:
		p.drift.Note(model.DriftEvent, cmp.Or(p.Event, "(no name)"))
	}
	return model.Event{Kind: model.EventInfo}
}

// call names a call that has ended. It has no id, and no fingerprint, since a permission prompt has none to tie it to.
func (p *payload) call() model.Call {
	tool, input := cmp.Or(p.Tool, p.SnakeTool), p.Input
	if tool == "" {
		return model.Call{}
	}
	if input == nil {
		input = p.SnakeInput
	}
	var quoted string
	if json.Unmarshal(input, &quoted) == nil && model.IsEnvelope(quoted) {
		input = json.RawMessage(quoted)
	}
	return model.Call{Summary: agent.Describe(tool, input).Summary()}
}

// expect notes a field as drift if it has none of these values.
func (p *payload) expect(field, value string, known ...string) {
	if !slices.Contains(known, value) {
		p.drift.NoteValue(model.DriftEvent, p.Event+" "+field, value)
	}
}

// failure puts an error into words, whether it comes as an object or as text.
func (p *payload) failure() string {
	var cause struct {
		Name    string `json:"name"`
		Message string `json:"message"`
	}
	if agent.DecodeObject(p.Error, &cause) != nil {
		_ = json.Unmarshal(p.Error, &cause.Message) // the turn has failed, with or without a cause
	}
	return cmp.Or(agent.Failure(cause.Message), cause.Name)
}

func (p *payload) notification() model.Event {
	content := model.Content{Text: cmp.Or(p.Message, p.Title)}
	switch p.Notification {
	case "permission_prompt":
		content.Kind, content.Tool = model.KindApproval, "Permission"
	case "elicitation_dialog":
		content.Kind, content.Tool = model.KindQuestion, "Question"
	default:
		p.expect("notification_type", cmp.Or(p.Notification, "(none)"), "shell_completed", "shell_detached_completed", "agent_completed", "agent_idle")
		return model.Event{Kind: model.EventInfo}
	}
	return model.Event{Kind: model.EventAsk, Ask: &model.Ask{Content: content.Readable(), Prompt: model.PromptOnly}}
}
