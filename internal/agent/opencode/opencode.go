// Package opencode is the adapter for OpenCode. A plugin inside it, plugin.js,
// calls the hook with messages of our own and passes decisions back.
package opencode

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const (
	askEvent     = "ask"
	questionTool = "question"
	planTool     = "plan_exit"
	// unnamed begins the title that a session has until OpenCode thinks of one.
	unnamed = "New session - "
)

// Adapter translates for OpenCode.
type Adapter struct{}

// Name implements [agent.Adapter].
func (Adapter) Name() model.Agent { return "opencode" }

// Recognize implements [agent.Adapter].
func (Adapter) Recognize(command []string) bool {
	return agent.IsProgram(command, "opencode", ".opencode", "opencode2", "opencode-cli")
}

// Traits implements [agent.Adapter]. Every OpenCode process is a server.
func (Adapter) Traits(args []string) agent.Traits {
	return agent.Traits{ManySessions: true, Headless: len(args) > 0 && args[0] == "run"}
}

// message is what the plugin sends.
type message struct {
	Event      string `json:"event"`
	Generation int    `json:"generation"`
	// Session is the one at the top, when a subagent acts.
	Session  model.SessionID `json:"session"`
	Subagent model.Subagent  `json:"subagent"`
	Cwd      string          `json:"cwd"`
	Title    string          `json:"title"`
	Text     string          `json:"text"`
	// Version is OpenCode's, and Unknown is what the plugin has met since its last message and does not know.
	Version string   `json:"version"`
	Unknown []string `json:"unknown"`

	// Call is the id of a tool call, or of a request: one call can make several.
	Call    model.ToolUseID `json:"call"`
	Tool    string          `json:"tool"`
	Input   json.RawMessage `json:"input"`
	Request request         `json:"request"`
	Failed  bool            `json:"failed"`
	// Own says that the tool is not named as those of an MCP server are.
	Own bool `json:"own"`
	// Elsewhere says that the reply which OpenCode took was not ours.
	Elsewhere bool `json:"elsewhere"`
}

func decode(call agent.HookCall) (message, error) {
	var m message
	err := agent.DecodeObject(call.Payload, &m)
	if err == nil && m.Session == "" {
		err = agent.ErrNoSession
	}
	return m, err
}

// Decode implements [agent.Adapter].
func (a Adapter) Decode(call agent.HookCall) (model.Event, agent.Drift, error) {
	m, err := decode(call)
	if err != nil {
		return model.Event{}, agent.Drift{}, fmt.Errorf("read the message of OpenCode's plugin: %w", err)
	}
	event := m.event()
	event.Session, event.Subagent = model.SessionKey{Agent: a.Name(), ID: m.Session}, m.Subagent
	event.Facts.Cwd = m.Cwd
	if !strings.HasPrefix(m.Title, unnamed) {
		event.Facts.AutoName = agent.Clip(m.Title)
	}
	if event.Ask != nil {
		event.Ask.Payload, event.Ask.Content.Cwd = call.Payload, agent.CallFolder(m.Cwd, m.namedFolder())
	}
	return event, m.drift(event), nil
}

func (m message) event() model.Event {
	switch m.Event {
	case "tool_start":
		content := m.toolContent()
		event := model.Event{Kind: model.EventToolStart, Call: m.call(content.Summary())}
		if m.Tool == questionTool || m.Tool == planTool {
			event.Ask = &model.Ask{Content: content, Prompt: model.PromptOnly}
		}
		return event
	case askEvent:
		content := m.requestContent()
		return model.Event{Kind: model.EventAsk, Call: m.call(content.Summary()), Ask: &model.Ask{Content: content, Prompt: model.PromptShown}}
	case "tool_end", "answered":
		// A rejection is never credited to a person: OpenCode also rejects a session's
		// other requests when one is rejected.
		event := model.Event{Kind: model.EventToolEnd, Call: m.call(""), Result: model.ResultRan, InPane: m.Elsewhere}
		if m.Failed {
			event.Result = model.ResultError
		}
		return event
	case "waiting":
		return model.Event{Kind: model.EventWaiting, Text: "OpenCode did not take the answer"}
	}
	if m.Subagent.ID != "" { // a subagent's turn is not the row's
		return model.Event{Kind: model.EventInfo}
	}
	return m.turnEvent()
}

func (m message) turnEvent() model.Event {
	switch m.Event {
	case "start", "working", "interrupted", "end":
		return model.Event{Kind: model.EventKind(m.Event)}
	case "prompt":
		return agent.Prompt(m.Text)
	case "retry":
		summary := model.Content{Tool: "Retrying", Subject: agent.Failure(m.Text)}.Summary()
		return model.Event{Kind: model.EventWorking, Call: model.Call{Summary: summary}}
	case "done":
		return model.Event{Kind: model.EventDone, Text: m.Text}
	case "failed":
		return model.Event{Kind: model.EventFailed, Text: agent.Failure(m.Text)}
	default:
		return model.Event{Kind: model.EventInfo}
	}
}

// call uses the id as the fingerprint too, so that identical requests are never merged.
func (m message) call(summary string) model.Call {
	return model.Call{ID: m.Call, Fingerprint: string(m.Call), Summary: summary}
}

// Reply implements [agent.Adapter].
func (Adapter) Reply(call agent.HookCall, ending model.Ending) []byte {
	m, err := decode(call)
	switch {
	case err != nil || m.Event != askEvent || !ending.Outcome.IsDecision():
		return nil
	case ending.Outcome == model.Denied:
		denial, _ := json.Marshal(ending.DenialMessage())
		return fmt.Appendf(nil, `{"reply":"reject","message":%s}`, denial)
	case slices.Contains(ending.Grants, 0) && len(m.grants()) > 0:
		return []byte(`{"reply":"always"}`)
	default:
		return []byte(`{"reply":"once"}`)
	}
}
