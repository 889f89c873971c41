// Package gemini is the adapter for Gemini CLI. Its hooks can show a request
// but not approve it, so requests are answered in its pane.
package gemini

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// Adapter translates for Gemini CLI.
type Adapter struct{}

// Name implements [agent.Adapter].
func (Adapter) Name() model.Agent { return "gemini" }

// Recognize implements [agent.Adapter].
func (Adapter) Recognize(command []string) bool {
	return agent.IsProgram(command, "gemini") ||
		agent.IsScriptOf(command, "@google/gemini-cli", "dist/index.js", "bundle/gemini.js")
}

// Traits implements [agent.Adapter]. /resume changes the session and fires no hook.
func (Adapter) Traits(args []string) agent.Traits {
	return agent.Traits{
		ManySessions: agent.HasArg(args, "--acp", "--experimental-acp"),
		Switches:     true,
		Headless:     agent.HasArg(args, "-p", "--prompt"),
	}
}

// Reply implements [agent.Adapter]. Gemini CLI takes no decision from a hook.
func (Adapter) Reply(agent.HookCall, model.Ending) []byte { return nil }

type payload struct {
	Event    string          `json:"hook_event_name"`
	Session  model.SessionID `json:"session_id"`
	Cwd      string          `json:"cwd"`
	Time     string          `json:"timestamp"`
	Source   string          `json:"source"`
	Reason   string          `json:"reason"`
	Prompt   string          `json:"prompt"`
	Response string          `json:"prompt_response"`

	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	MCP   struct {
		Server string `json:"server_name"`
		Tool   string `json:"tool_name"`
	} `json:"mcp_context"`
	Output struct {
		Error *struct{} `json:"error"`
	} `json:"tool_response"`

	Notification string       `json:"notification_type"`
	Details      confirmation `json:"details"`

	drift agent.Drift
}

// noResponse stands for the reply of a turn that was cancelled, failed or said nothing.
const noResponse = "[no response text]"

// Decode implements [agent.Adapter].
func (a Adapter) Decode(call agent.HookCall) (model.Event, agent.Drift, error) {
	var p payload
	err := agent.DecodeObject(call.Payload, &p)
	if err == nil && p.Session == "" {
		err = agent.ErrNoSession
	}
	if err != nil {
		return model.Event{}, agent.Drift{}, fmt.Errorf("read Gemini CLI's hook payload: %w", err)
	}
	event := p.event()
	event.Session = model.SessionKey{Agent: a.Name(), ID: p.Session}
	event.Facts.Cwd = p.Cwd
	// The hooks of a batch of calls run side by side, and so start in any order.
	if at, err := time.Parse(time.RFC3339Nano, p.Time); err == nil && at.Location() == time.UTC {
		event.At = at
	}
	if event.Ask != nil {
		event.Ask.Payload = call.Payload
		// A command can have a dir_path of its own, which its confirmation leaves out.
		if p.Details.Type != "exec" && p.Details.Type != sandboxExpansion {
			event.Ask.Content.Cwd = agent.CallFolder(p.Cwd, "")
		}
	}
	return event, p.drift, nil
}

func (p *payload) event() model.Event {
	switch p.Event {
	case "SessionStart":
		p.expect("source", p.Source, "startup", "resume", "clear")
		return model.Event{Kind: model.EventStart}
	case "BeforeAgent":
		return agent.Prompt(p.Prompt)
	case "BeforeTool":
		return p.toolStart()
	case "AfterTool":
		event := model.Event{Kind: model.EventToolEnd, Call: p.call(), Result: model.ResultRan}
		if p.Output.Error != nil {
			event.Result = model.ResultError
		}
		return event
	case "Notification":
		return p.notification()
	case "AfterAgent":
		if p.Response == noResponse {
			return model.Event{Kind: model.EventDone}
		}
		return model.Event{Kind: model.EventDone, Text: p.Response}
	case "SessionEnd":
		p.expect("reason", p.Reason, "exit", "clear", "logout", "prompt_input_exit", "other")
		return model.Event{Kind: model.EventEnd}
	case "PreCompress": // it fires before the check of whether to compress, even on a first turn
	case "BeforeModel", "AfterModel", "BeforeToolSelection":
	default:
		p.drift.Note(model.DriftEvent, cmp.Or(p.Event, "(no name)"))
	}
	return model.Event{Kind: model.EventInfo}
}

// expect notes a field as drift if it has none of these values.
func (p *payload) expect(field, value string, known ...string) {
	if !slices.Contains(known, value) {
		p.drift.NoteValue(model.DriftEvent, p.Event+" "+field, value)
	}
}

func (p *payload) toolStart() model.Event {
	event, content := model.Event{Kind: model.EventToolStart, Call: p.call()}, p.content()
	switch {
	case p.MCP.Server != "": // a server's tools are its own affair
		event.Input = &model.Content{Cwd: agent.CallFolder(p.Cwd, "")}
	case !slices.Contains(ownTools, p.Tool):
		p.drift.Note(model.DriftTool, cmp.Or(p.Tool, "(no name)"))
	case content.Kind == model.KindUnknown || (p.Tool == questionTool && len(content.Questions) == 0):
		p.drift.Note(model.DriftTool, p.Tool+" (input of another shape)")
	case p.Tool == shellTool:
		event.Input = &model.Content{Cwd: agent.CallFolder(p.Cwd, agent.StringArg(p.Input, "dir_path"))}
	}
	if p.Tool == questionTool && p.MCP.Server == "" { // the notification that follows leaves the questions out
		event.Ask = &model.Ask{Content: content, Prompt: model.PromptOnly}
	}
	return event
}

func (p *payload) notification() model.Event {
	p.expect("notification_type", cmp.Or(p.Notification, "(none)"), "ToolPermission")
	if p.Notification != "ToolPermission" || p.Details.Type == questionTool {
		return model.Event{Kind: model.EventInfo}
	}
	// Whatever its details are, a permission prompt is up.
	p.expect("details.type", cmp.Or(p.Details.Type, "(none)"), "exec", "edit", "mcp", "info", planTool, sandboxExpansion)
	if p.Details.lacksItsSubject() {
		p.drift.Note(model.DriftEvent, p.Event+" details.type="+p.Details.Type+" (of another shape)")
	}
	ask := &model.Ask{Content: p.Details.content().Readable(), Prompt: model.PromptOnly}
	return model.Event{Kind: model.EventAsk, Call: model.Call{Fingerprint: p.Details.fingerprint()}, Ask: ask}
}
