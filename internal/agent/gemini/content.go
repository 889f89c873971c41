package gemini

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const (
	shellTool = "run_shell_command"
	// questionTool and planTool each name both a tool and the confirmation that it raises.
	questionTool = "ask_user"
	planTool     = "exit_plan_mode"
	// sandboxExpansion is the confirmation for a command that needs more than its sandbox allows.
	sandboxExpansion = "sandbox_expansion"
)

// ownTools are the tools that come with Gemini CLI.
var ownTools = []string{
	shellTool, questionTool, planTool, "enter_plan_mode", "read_file", "read_many_files", "write_file", "replace",
	"list_directory", "glob", "grep_search", "search_file_content", "web_fetch", "google_web_search", "write_todos",
	"save_memory", "activate_skill", "invoke_agent", "complete_task", "get_internal_docs", "update_topic",
	"list_mcp_resources", "read_mcp_resource", "list_background_processes", "read_background_output",
	"tracker_create_task", "tracker_update_task", "tracker_get_task", "tracker_list_tasks", "tracker_add_dependency", "tracker_visualize",
}

// content lays out the call that a BeforeTool or an AfterTool is about.
func (p *payload) content() model.Content {
	switch {
	case p.MCP.Server != "":
		return agent.Describe(cmp.Or(p.MCP.Tool, p.Tool), p.Input).Readable()
	case p.Tool == shellTool:
		return agent.DescribeShell("Shell", p.Input).Readable()
	case p.Tool == questionTool:
		return agent.DescribeQuestions(p.Tool, p.Input)
	default:
		return agent.Describe(p.Tool, p.Input).Readable()
	}
}

// call takes the fingerprint that the call's confirmation would have, where there is one, so that the two can be tied.
func (p *payload) call() model.Call {
	call := model.Call{Fingerprint: agent.Fingerprint(p.Tool, p.Input), Summary: p.content().Summary()}
	switch {
	case p.MCP.Server != "":
		call.Fingerprint = confirmation{Type: "mcp", Server: p.MCP.Server, Tool: p.MCP.Tool}.fingerprint()
	case p.Tool == shellTool:
		call.Fingerprint = confirmation{Type: "exec", Command: agent.StringArg(p.Input, "command")}.fingerprint()
	case p.Tool == questionTool: // with no id, another call of its batch would be taken for its answer
		call.ID = model.ToolUseID(call.Fingerprint)
	}
	return call
}

// confirmation is the permission prompt that Gemini CLI is about to show. It has no
// call's id, so the session's next event stands for its answer.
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

// fingerprint is set for the confirmations that leave something of their call out.
func (c confirmation) fingerprint() string {
	if c.Type != "exec" && c.Type != "mcp" {
		return ""
	}
	named, _ := json.Marshal([]string{c.Command, c.Server, c.Tool}) // strings always encode
	return agent.Fingerprint(c.Type, named)
}

// lacksItsSubject reports whether a confirmation of a known type does not name what it is about.
func (c confirmation) lacksItsSubject() bool {
	return (c.Type == "exec" && c.Command == "") || (c.Type == "edit" && c.Path == "") || (c.Type == "mcp" && c.Tool == "")
}

func (c confirmation) content() model.Content {
	switch {
	case c.lacksItsSubject():
		return c.plainContent()
	case c.Type == "exec":
		return model.Content{Tool: "Shell", Command: c.Command}
	case c.Type == "edit":
		return model.Content{Tool: "Edit", Subject: filepath.Base(c.Path), Patch: c.Diff, Paths: []string{c.Path}, Fields: []model.Field{{Label: "file", Value: c.Path}}}
	case c.Type == "mcp":
		return model.Content{Tool: c.Tool, Subject: c.Server, Fields: []model.Field{{Label: "server", Value: c.Server}}}
	case c.Type == planTool:
		return model.Content{Kind: model.KindPlan, Tool: c.Type, Text: c.Title}
	default:
		return c.plainContent()
	}
}

// plainContent lays out a confirmation that has a title, and perhaps some words and addresses.
func (c confirmation) plainContent() model.Content {
	name := strings.TrimPrefix(strings.TrimPrefix(cmp.Or(c.Title, c.Type), "Confirm: "), "Confirm ")
	content := model.Content{Tool: name, Text: c.Prompt}
	if model.IsEnvelope(c.Prompt) { // some tools describe a call by its arguments
		content = agent.Describe(name, json.RawMessage(c.Prompt))
	}
	content.Subject = cmp.Or(strings.Join(c.URLs, ", "), content.Subject)
	for _, url := range c.URLs {
		content.Fields = append(content.Fields, model.Field{Label: "url", Value: url})
	}
	return content
}
