package opencode

import (
	"cmp"
	"slices"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// events are all that the plugin sends.
var events = []string{
	"start", "prompt", "working", "retry", "done", "failed", "interrupted", "end",
	"tool_start", "tool_end", askEvent, "answered", "waiting",
}

// ownTools are the tools that come with either generation. Those with an
// underscore are left out, as they cannot be told from an MCP server's.
var ownTools = []string{
	"bash", "shell", "read", "write", "edit", "multiedit", "patch", "glob", "grep", "list", "lsp", "task", "subagent", "skill",
	"webfetch", "websearch", "codesearch", "todowrite", "todoread", "batch", "execute", "invalid", questionTool,
}

// drift returns what the plugin did not know, and what we do not know of the message that became this event.
func (m message) drift(event model.Event) agent.Drift {
	drift := agent.Drift{Version: m.Version}
	switch {
	case !slices.Contains(events, m.Event):
		drift.Note(model.DriftEvent, cmp.Or(m.Event, "(no name)"))
	case event.Kind == model.EventAsk && m.Request.action() == "":
		drift.Note(model.DriftEvent, "permission.asked (of another shape)")
	case event.Kind != model.EventToolStart:
	case m.Own && !slices.Contains(ownTools, m.Tool):
		drift.Note(model.DriftTool, cmp.Or(m.Tool, "(no name)"))
	case isShell(m.Tool) && agent.StringArg(m.Input, "command") == "", m.Tool == questionTool && len(event.Ask.Content.Questions) == 0:
		drift.Note(model.DriftTool, m.Tool+" (input of another shape)")
	}
	for _, name := range m.Unknown {
		drift.Note(model.DriftEvent, cmp.Or(name, "(no name)"))
	}
	return drift
}
