// Package copilot is the adapter for GitHub Copilot CLI. Its permission hook
// runs before its own rules, so it cannot tell whether a person would have been
// asked. We show the permission prompts that really appear, to be answered in its pane.
package copilot

import (
	"cmp"
	"fmt"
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

type payload struct {
	Session       model.SessionID `json:"sessionId"`
	Millis        int64           `json:"timestamp"`
	Cwd           string          `json:"cwd"`
	Prompt        string          `json:"prompt"`
	InitialPrompt string          `json:"initialPrompt"`

	Notification string `json:"notification_type"`
	Message      string `json:"message"`

	Recoverable bool `json:"recoverable"`
	Error       struct {
		Name    string `json:"name"`
		Message string `json:"message"`
	} `json:"error"`
}

// Decode implements [agent.Adapter]. Payloads do not name their event, so the
// hook's first argument does.
func (a Adapter) Decode(call agent.HookCall) (model.Event, agent.Drift, error) {
	var p payload
	err := agent.DecodeObject(call.Payload, &p)
	if err == nil && (p.Session == "" || isSubagent(p.Session)) {
		err = agent.ErrNoSession
	}
	if err != nil {
		return model.Event{}, agent.Drift{}, fmt.Errorf("read Copilot CLI's hook payload: %w", err)
	}
	event := model.Event{Kind: model.EventInfo}
	if len(call.Args) > 0 {
		event = p.event(call.Args[0])
	}
	event.Session = model.SessionKey{Agent: a.Name(), ID: p.Session}
	event.Facts.Cwd = p.Cwd
	// Notifications are not waited for, so one can arrive after its answer.
	if at := time.UnixMilli(p.Millis).UTC(); p.Millis > 0 && at.Year() <= 9999 {
		event.At = at
	}
	if event.Ask != nil {
		event.Ask.Payload, event.Ask.Content.Cwd = call.Payload, agent.CallFolder(p.Cwd, "")
	}
	return event, agent.Drift{}, nil
}

// isSubagent reports whether an id is that of the tool call that began a
// subagent. It names no parent and never ends, so it would be a row of its own for good.
func isSubagent(id model.SessionID) bool {
	return strings.HasPrefix(string(id), "toolu_") || strings.HasPrefix(string(id), "call_")
}

func (p payload) event(name string) model.Event {
	switch name {
	case "sessionStart":
		if p.InitialPrompt != "" { // the turn is under way
			return model.Event{Kind: model.EventWorking}
		}
		return model.Event{Kind: model.EventStart}
	case "userPromptSubmitted":
		return model.Event{Kind: model.EventPrompt, Text: agent.Clip(p.Prompt)}
	case "notification":
		return p.notification()
	case "postToolUse":
		return model.Event{Kind: model.EventToolEnd, Result: model.ResultRan}
	case "postToolUseFailure":
		return model.Event{Kind: model.EventToolEnd, Result: model.ResultError}
	case "agentStop":
		return model.Event{Kind: model.EventDone}
	case "errorOccurred":
		if !p.Recoverable {
			return model.Event{Kind: model.EventFailed, Text: agent.Clip(cmp.Or(p.Error.Message, p.Error.Name))}
		}
	case "sessionEnd":
		return model.Event{Kind: model.EventEnd}
	}
	return model.Event{Kind: model.EventInfo}
}

func (p payload) notification() model.Event {
	content := model.Content{Text: p.Message}
	switch p.Notification {
	case "permission_prompt":
		content.Kind, content.Tool = model.KindApproval, "Permission"
	case "elicitation_dialog":
		content.Kind, content.Tool = model.KindQuestion, "Question"
	default:
		return model.Event{Kind: model.EventInfo}
	}
	return model.Event{Kind: model.EventAsk, Ask: &model.Ask{Content: content.Readable(), Prompt: model.PromptOnly}}
}
