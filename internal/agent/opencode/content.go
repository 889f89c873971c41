package opencode

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// request is OpenCode's own permission request. Each pair of fields has the
// name that version 1 gives a thing, then version 2's.
type request struct {
	Permission string          `json:"permission"`
	Action     string          `json:"action"`
	Patterns   []string        `json:"patterns"`
	Resources  []string        `json:"resources"`
	Always     []string        `json:"always"`
	Save       []string        `json:"save"`
	Message    string          `json:"message"`
	Metadata   json.RawMessage `json:"metadata"`
}

func (r request) action() string { return cmp.Or(r.Permission, r.Action) }

func (r request) resources() []string { return slices.Concat(r.Patterns, r.Resources) }

// diff returns the change that an edit would make, to one file or several.
func (r request) diff() string {
	var metadata struct {
		Diff  string `json:"diff"`
		Files []struct {
			Patch string `json:"patch"`
		} `json:"files"`
	}
	_ = agent.DecodeObject(r.Metadata, &metadata) // most requests have neither
	var patches strings.Builder
	for _, file := range metadata.Files {
		patches.WriteString(file.Patch)
	}
	return cmp.Or(metadata.Diff, patches.String())
}

func isShell(name string) bool { return name == "bash" || name == "shell" }

// namedFolder returns the folder that a shell command is told to run in.
func (m message) namedFolder() string {
	if !isShell(m.Tool) {
		return ""
	}
	return agent.StringArg(m.Input, "workdir")
}

func (m message) toolContent() model.Content {
	switch {
	case isShell(m.Tool):
		return agent.DescribeShell(m.Tool, m.Input).Readable()
	case m.Tool == questionTool:
		return agent.DescribeQuestions(m.Tool, m.Input)
	case m.Tool == planTool: // it has no arguments: the plan is in a file
		return model.Content{Kind: model.KindPlan, Tool: m.Tool, Text: "The plan is ready"}
	}
	content := agent.Describe(m.Tool, m.Input)
	if patch := agent.StringArg(m.Input, "patchText"); patch != "" {
		content = agent.WithPatch(content, patch)
	}
	return content.Readable()
}

// requestContent shows the request together with the call that made it: a
// request has only the pieces of a command that no rule allows yet.
func (m message) requestContent() model.Content {
	action, resources := m.Request.action(), m.Request.resources()
	content := m.callContent()
	var shown []string
	if content.Patch != "" {
		shown = []string{"diff"}
		if m.Tool != "" { // with no call, only the list of files tells of a move
			shown = append(shown, "files")
		}
	}
	if action == "edit" || action == "read" || action == "external_directory" {
		content.Paths = append(content.Paths, resources...)
	}
	extra := agent.Fields(m.Request.Metadata, shown...)
	for _, resource := range slices.DeleteFunc(resources, func(resource string) bool { return resource == "*" }) {
		content.Subject = cmp.Or(content.Subject, resource)
		extra = append(extra, model.Field{Label: "asks for", Value: resource})
	}
	content.Subject = cmp.Or(content.Subject, agent.Subject(extra))
	for _, field := range extra {
		if field.Value != content.Command && !slices.Contains(content.Fields, field) {
			content.Fields = append(content.Fields, field)
		}
	}
	content.Description = cmp.Or(content.Description, m.Request.Message)
	content.Grants = m.grants()
	return content.Readable()
}

// callContent lays out the call that made a request.
func (m message) callContent() model.Content {
	action, diff := m.Request.action(), m.Request.diff()
	content := agent.Describe(action, m.Input)
	switch patch := agent.StringArg(m.Input, "patchText"); {
	case isShell(m.Tool) && agent.StringArg(m.Input, "command") != "":
		return agent.DescribeShell(action, m.Input)
	case isShell(action):
		content.Command = cmp.Or(agent.StringArg(m.Request.Metadata, "command"), strings.Join(m.Request.resources(), "\n"))
	case action == "external_directory" && m.Tool == "":
		content.Command = agent.StringArg(m.Request.Metadata, "command")
	case action == "edit" && patch != "": // OpenCode's diff of it leaves out where a file moves to
		return agent.WithPatch(agent.Describe(action, m.Input, "patchText"), patch)
	case action == "edit" && diff != "":
		content = agent.Describe(action, m.Input, "oldString", "newString", "content")
		content.Patch = diff
	}
	if m.Tool == "" {
		content.Fields = append(content.Fields, model.Field{Label: "arguments", Value: "(not known: OpenCode did not report the call)"})
	} else if m.Tool != action { // external_directory alone does not tell a read from a write
		content.Fields = append(content.Fields, model.Field{Label: "tool", Value: m.Tool})
	}
	return content
}

// grants is OpenCode's "always", which covers all of its patterns or none.
func (m message) grants() []model.Grant {
	patterns := slices.Concat(m.Request.Always, m.Request.Save)
	if len(patterns) == 0 {
		return nil
	}
	stored := "OpenCode's saved approvals for this project"
	if m.Generation == 1 {
		stored = "OpenCode's memory, until it restarts"
	}
	return []model.Grant{{Allows: m.Request.action() + ": " + strings.Join(patterns, ", "), Stored: stored}}
}
