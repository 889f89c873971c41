// Package gemini is the adapter for Gemini CLI. Its hooks can show a request
// but not approve it, so requests are answered in its pane.
package gemini

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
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
	Prompt   string          `json:"prompt"`
	Response string          `json:"prompt_response"`

	Tool   string          `json:"tool_name"`
	Input  json.RawMessage `json:"tool_input"`
	Output struct {
		Error *struct{} `json:"error"`
	} `json:"tool_response"`

	Notification string       `json:"notification_type"`
	Details      confirmation `json:"details"`
}

// confirmation is the permission prompt that Gemini CLI is about to show. It names no
// call, so the session's next event stands for its answer.
type confirmation struct {
	Type    string   `json:"type"`
	Title   string   `json:"title"`
	Command string   `json:"command"`
	Path    string   `json:"filePath"`
	Diff    string   `json:"fileDiff"`
	Server  string   `json:"serverName"`
	Tool    string   `json:"toolName"`
	Prompt  string   `json:"prompt"`
	URLs    []string `json:"urls"`
}

// questionTool names both a tool and the confirmation that it raises.
const questionTool = "ask_user"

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
		if p.Details.Type != "exec" {
			event.Ask.Content.Cwd = agent.CallFolder(p.Cwd, "")
		}
	}
	return event, agent.Drift{}, nil
}

func (p payload) event() model.Event {
	switch p.Event {
	case "SessionStart":
		return model.Event{Kind: model.EventStart}
	case "BeforeAgent":
		return model.Event{Kind: model.EventPrompt, Text: agent.Clip(p.Prompt)}
	case "BeforeTool":
		event := model.Event{Kind: model.EventToolStart, Call: p.call()}
		if p.Tool == questionTool { // the notification that follows leaves the questions out
			event.Ask = &model.Ask{Content: p.content(), Prompt: model.PromptOnly}
		}
		return event
	case "AfterTool":
		event := model.Event{Kind: model.EventToolEnd, Call: p.call(), Result: model.ResultRan}
		if p.Output.Error != nil {
			event.Result = model.ResultError
		}
		return event
	case "Notification":
		if p.Notification == "ToolPermission" && p.Details.Type != questionTool {
			return model.Event{Kind: model.EventAsk, Ask: &model.Ask{Content: p.Details.content().Readable(), Prompt: model.PromptOnly}}
		}
	case "AfterAgent":
		if p.Response == noResponse {
			return model.Event{Kind: model.EventDone}
		}
		return model.Event{Kind: model.EventDone, Text: agent.Clip(p.Response)}
	case "SessionEnd":
		return model.Event{Kind: model.EventEnd}
	}
	return model.Event{Kind: model.EventInfo}
}

func (p payload) content() model.Content {
	switch p.Tool {
	case "run_shell_command":
		return agent.DescribeShell("Shell", p.Input).Readable()
	case questionTool:
		return agent.DescribeQuestions(p.Tool, p.Input)
	default:
		return agent.Describe(p.Tool, p.Input).Readable()
	}
}

func (p payload) call() model.Call {
	call := model.Call{Fingerprint: agent.Fingerprint(p.Tool, p.Input), Summary: p.content().Summary()}
	if p.Tool == questionTool { // with no id, another call of its batch would be taken for its answer
		call.ID = model.ToolUseID(call.Fingerprint)
	}
	return call
}

func (c confirmation) content() model.Content {
	switch c.Type {
	case "exec":
		return model.Content{Tool: "Shell", Command: c.Command}
	case "edit":
		return model.Content{Tool: "Edit", Subject: filepath.Base(c.Path), Patch: c.Diff, Paths: []string{c.Path}, Fields: []model.Field{{Label: "file", Value: c.Path}}}
	case "mcp":
		return model.Content{Tool: c.Tool, Subject: c.Server, Fields: []model.Field{{Label: "server", Value: c.Server}}}
	case "exit_plan_mode":
		return model.Content{Kind: model.KindPlan, Tool: c.Type, Text: c.Title}
	default:
		content := model.Content{Tool: cmp.Or(c.Title, c.Type), Text: c.Prompt}
		for _, url := range c.URLs {
			content.Fields = append(content.Fields, model.Field{Label: "url", Value: url})
		}
		return content
	}
}
