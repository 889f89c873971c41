package codex

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// The tools that have a layout of their own, by the names that hooks are given.
const (
	shellTool       = "Bash"
	patchTool       = "apply_patch"
	typingTool      = "write_stdin"
	permissionsTool = "request_permissions"
	questionTool    = "request_user_input"
	// asyncQuestionTool returns at once. Its answer, if one comes, is a later prompt.
	asyncQuestionTool = "request_user_input_async"
)

// knownTools are Codex's own. A list of their arguments shows the ones with no layout well enough.
var knownTools = []string{
	shellTool, patchTool, typingTool, permissionsTool, questionTool, asyncQuestionTool,
	"update_plan", "view_image", "exec", "exec_command", "wait", "web_search", "tool_search",
	"spawn_agent", "send_input", "send_message", "followup_task", "wait_agent", "list_agents", "resume_agent", "close_agent",
	"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource", "get_goal", "create_goal", "update_goal",
}

// toolCall is the part of a hook's payload that is about a tool.
type toolCall struct {
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	ID    model.ToolUseID `json:"tool_use_id"`
}

func (c toolCall) call() model.Call {
	var ignored []string
	if c.Tool == shellTool || c.Tool == patchTool {
		ignored = []string{"description"} // only the permission request has one
	}
	return model.Call{ID: c.ID, Fingerprint: agent.Fingerprint(c.Tool, c.Input, ignored...), Summary: c.content().Summary()}
}

// noteDrift notes a tool that is new, or whose input has changed its shape. An MCP server's tools are its own affair.
func (c toolCall) noteDrift(drift *agent.Drift) {
	if strings.HasPrefix(c.Tool, "mcp__") {
		return
	}
	if !slices.Contains(knownTools, c.Tool) {
		drift.Note(model.DriftTool, cmp.Or(c.Tool, "(no name)"))
		return
	}
	content := c.content()
	isBlank := func(question model.Question) bool { return question.Text == "" }
	asksNothing := content.Kind == model.KindQuestion && (len(content.Questions) == 0 || slices.ContainsFunc(content.Questions, isBlank))
	if content.Kind == model.KindUnknown || asksNothing {
		drift.Note(model.DriftTool, c.Tool+" (input of another shape)")
	}
}

// namedFolder returns the folder that one of Codex's own tools is told to run
// in. An MCP tool's argument of the same name could mean anything.
func (c toolCall) namedFolder() string {
	switch c.Tool {
	case shellTool, patchTool:
		return agent.StringArg(c.Input, "workdir")
	case typingTool:
		return pathOfURL(agent.StringArg(c.Input, "cwd"))
	default:
		return ""
	}
}

func (c toolCall) content() model.Content {
	switch c.Tool {
	case shellTool:
		return c.shell().Readable()
	case patchTool:
		return c.patch().Readable()
	case typingTool:
		return c.typing().Readable()
	case permissionsTool:
		return c.permissions().Readable()
	case questionTool:
		return agent.DescribeQuestions(c.Tool, c.Input)
	case asyncQuestionTool:
		return c.asyncQuestions()
	default:
		return agent.Describe(c.Tool, c.Input).Readable()
	}
}

func (c toolCall) asyncQuestions() model.Content {
	var args struct {
		Questions []struct {
			Title   string   `json:"title"`
			Options []string `json:"options"`
		} `json:"questions"`
	}
	_ = agent.DecodeObject(c.Input, &args) // with none, the tool's name still says that it asks
	content := model.Content{Kind: model.KindQuestion, Tool: c.Tool}
	for _, asked := range args.Questions {
		question := model.Question{Text: asked.Title}
		for _, label := range asked.Options {
			if label != "" {
				question.Options = append(question.Options, model.Option{Label: label})
			}
		}
		content.Questions = append(content.Questions, question)
	}
	return content
}

// maxTargetBytes keeps a network address from pushing the command off the row.
const maxTargetBytes = 100

// shell lays out a command. One that runs already, and has been stopped at the
// network, differs only in its description. The model can write the same words
// there, so the command stays in view.
func (c toolCall) shell() model.Content {
	content := agent.DescribeShell(c.Tool, c.Input)
	target, isNetwork := strings.CutPrefix(content.Description, "network-access ")
	if !isNetwork || len(strings.Fields(target)) != 1 || len(target) > maxTargetBytes {
		return content
	}
	content.Subject = "network access to " + target
	if content.Command != content.Description { // they are alike if Codex cannot tell which command it was
		content.Subject += " for " + agent.Clip(content.Command)
		content.Fields = slices.Insert(content.Fields, 0, model.Field{Label: "command", Value: content.Command})
	}
	content.Command, content.Description = "", ""
	return content
}

// patch lays out a change that comes in the place of a command.
func (c toolCall) patch() model.Content {
	content := agent.DescribeShell(c.Tool, c.Input)
	patch := content.Command
	content.Command = ""
	return agent.WithPatch(content, patch)
}

// typing lays out keys for a command that is running. That may well be a shell,
// so they are shown, and checked, as a command.
func (c toolCall) typing() model.Content {
	var args struct {
		Chars json.RawMessage `json:"chars"`
	}
	var keys string
	if agent.DecodeObject(c.Input, &args) != nil || json.Unmarshal(args.Chars, &keys) != nil {
		return model.Content{Kind: model.KindUnknown, Tool: c.Tool}
	}
	if model.IsEnvelope(keys) {
		return agent.Describe(c.Tool, c.Input)
	}
	// Each of these keys ends a line or throws it away, so what follows is a new command.
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x03", "^C\n", "\x04", "^D\n", "\x15", "^U\n", "\x1a", "^Z\n").Replace(keys)
	content := model.Content{Tool: c.Tool, Description: "Types this into a command that is running", Fields: agent.Fields(c.Input, "chars")}
	switch {
	case keys == "":
		content.Description = "Types nothing, and reads what a running command has printed"
	case strings.TrimSpace(lines) == "":
		content.Subject = strings.TrimSpace(strings.NewReplacer("\n", "Enter ", "\t", "Tab ", " ", "Space ").Replace(lines))
	default:
		content.Command = lines
	}
	return content
}

// permissions lays out a request to widen the sandbox. Its subject is what would
// be granted, since the reason is only the model's word.
func (c toolCall) permissions() model.Content {
	content := model.Content{Tool: c.Tool, Description: agent.StringArg(c.Input, "reason"), Fields: agent.Fields(c.Input)}
	if content.Description != "" {
		content.Fields = agent.Fields(c.Input, "reason")
	}
	var wanted []string
	for _, field := range content.Fields {
		label, isPermission := strings.CutPrefix(field.Label, "permissions.")
		if !isPermission || field.Value == "(none)" || field.Value == "(empty)" {
			continue
		}
		list, _, _ := strings.Cut(label, "[")
		name := label[strings.LastIndexByte(label, '.')+1:]
		switch {
		case label == "network.enabled" && field.Value == "true":
			wanted = append(wanted, "network access")
		case list == "file_system.read" || list == "file_system.write":
			wanted = append(wanted, strings.TrimPrefix(list, "file_system.")+" "+field.Value)
			content.Paths = append(content.Paths, field.Value)
		case list != "file_system.entries":
			wanted = append(wanted, label+"="+field.Value)
		case name == "path":
			content.Paths = append(content.Paths, field.Value)
			fallthrough
		case name != "type":
			wanted = append(wanted, name+"="+field.Value)
		}
	}
	content.Subject = agent.Clip(cmp.Or(strings.Join(wanted, ", "), content.Description))
	return content
}
