package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// The tools whose whole purpose is to ask the person.
const (
	questionTool = "AskUserQuestion"
	planTool     = "ExitPlanMode"
)

// A layout moves the arguments that it knows into the content. It reports false
// when one that it needs is missing or of another type.
type layout func(*arguments, *model.Content) bool

var layouts = map[string]layout{
	"Bash":         shellLayout,
	"PowerShell":   shellLayout,
	"Monitor":      monitorLayout,
	"Write":        writeLayout,
	"Edit":         editLayout,
	"MultiEdit":    multiEditLayout,
	"NotebookEdit": notebookLayout,
	"Read":         fieldsLayout("file_path"),
	"Glob":         fieldsLayout("pattern"),
	"Grep":         fieldsLayout("pattern"),
	"WebFetch":     fieldsLayout("url"),
	"WebSearch":    fieldsLayout("query"),
	"Skill":        fieldsLayout("skill"),
	"Agent":        fieldsLayout("description"),
	"Task":         fieldsLayout("description"),
	// Claude Code takes these in this order. It ignores a title and a description, so they prove nothing.
	"Workflow":   fieldsLayout("scriptPath", "script", "name"),
	planTool:     planLayout,
	questionTool: questionLayout,
}

// plainTools are the other tools of Claude Code's own. A list of their arguments shows them well enough.
var plainTools = []string{
	"Artifact", "BashOutput", "CronCreate", "CronDelete", "CronList", "EnterPlanMode", "EnterWorktree", "ExitWorktree",
	"KillShell", "ListMcpResourcesTool", "LS", "LSP", "PushNotification", "ReadMcpResourceTool", "RemoteTrigger",
	"ScheduleWakeup", "SendMessage", "SlashCommand", "StructuredOutput", "TaskCreate", "TaskGet", "TaskList", "TaskOutput",
	"TaskStop", "TaskUpdate", "TeamCreate", "TeamDelete", "TodoWrite", "ToolSearch", "WaitForMcpServers",
}

// noteTool notes a tool that is new, or whose input has changed its shape. An MCP server's tools are its own affair.
func noteTool(drift *agent.Drift, tool string, content model.Content) {
	switch {
	case strings.HasPrefix(tool, "mcp__"):
	case layouts[tool] == nil && !slices.Contains(plainTools, tool):
		drift.Note(model.DriftTool, cmp.Or(tool, "(no name)"))
	case content.Kind == model.KindUnknown:
		drift.Note(model.DriftTool, tool+" (input of another shape)")
	}
}

// fieldsLayout shows every argument as a field. The summary names the first of subjects that is given.
func fieldsLayout(subjects ...string) layout {
	return func(args *arguments, content *model.Content) bool {
		for _, key := range subjects {
			if words, _ := peek[string](args, key); !model.IsEnvelope(words) {
				content.Subject = cmp.Or(content.Subject, words)
			}
		}
		return true
	}
}

func shellLayout(args *arguments, content *model.Content) (ok bool) {
	content.Description = args.takeText("description")
	content.Command, ok = take[string](args, "command")
	return ok
}

// monitorLayout is for a tool that either runs a shell command or listens to a WebSocket.
func monitorLayout(args *arguments, content *model.Content) bool {
	if _, runsCommand := args.members["command"]; runsCommand {
		return shellLayout(args, content)
	}
	content.Description, content.Subject = args.takeText("description"), agent.StringArg(args.members["ws"], "url")
	return content.Subject != ""
}

// notebookLayout says which cell changes, and how.
func notebookLayout(args *arguments, content *model.Content) bool {
	path, _ := peek[string](args, "notebook_path")
	mode, _ := peek[string](args, "edit_mode")
	cell, _ := peek[string](args, "cell_id")
	source, _ := peek[string](args, "new_source")
	if cell == "" || mode == "insert" { // the id is then that of the cell before
		cell = "a cell"
	} else {
		cell = "cell " + cell
	}
	content.Subject = fmt.Sprintf("%s %s in %s", cmp.Or(mode, "replace"), cell, filepath.Base(path))
	if line, _, _ := strings.Cut(strings.TrimSpace(source), "\n"); line != "" && mode != "delete" && !model.IsEnvelope(source) {
		content.Subject += ": " + agent.Clip(line)
	}
	return path != ""
}

func writeLayout(args *arguments, content *model.Content) bool {
	body, ok := take[string](args, "content")
	return ok && changeFile(args, content, model.FileChange{Body: &body})
}

func editLayout(args *arguments, content *model.Content) bool {
	edit, ok := takeEdit(args)
	return ok && changeFile(args, content, model.FileChange{Edits: []model.Edit{edit}})
}

func multiEditLayout(args *arguments, content *model.Content) bool {
	var change model.FileChange
	for _, object := range args.takeObjects("edits") {
		edit, ok := takeEdit(object)
		if !ok {
			return false
		}
		change.Edits = append(change.Edits, edit)
	}
	return len(change.Edits) > 0 && changeFile(args, content, change)
}

func takeEdit(args *arguments) (model.Edit, bool) {
	before, hasBefore := take[string](args, "old_string")
	after, hasAfter := take[string](args, "new_string")
	all, _ := take[bool](args, "replace_all")
	return model.Edit{Old: before, New: after, All: all}, hasBefore && hasAfter
}

func changeFile(args *arguments, content *model.Content, change model.FileChange) bool {
	change.Path, _ = take[string](args, "file_path")
	content.File, content.Subject = &change, change.Path
	return change.Path != ""
}

func planLayout(args *arguments, content *model.Content) bool {
	content.Kind = model.KindPlan
	content.Text = args.takeText("plan")
	return true
}

func questionLayout(args *arguments, content *model.Content) bool {
	content.Kind = model.KindQuestion
	for _, object := range args.takeObjects("questions") {
		question := model.Question{Text: object.takeText("question"), Header: object.takeText("header")}
		question.Multiple, _ = take[bool](object, "multiSelect")
		for _, option := range object.takeObjects("options") {
			if label := option.takeText("label"); label != "" {
				question.Options = append(question.Options, model.Option{Label: label, Description: option.takeText("description")})
			}
		}
		content.Questions = append(content.Questions, question)
	}
	isBlank := func(question model.Question) bool { return question.Text == "" }
	return len(content.Questions) > 0 && !slices.ContainsFunc(content.Questions, isBlank)
}
