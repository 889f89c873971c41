package claude

import (
	"encoding/json"
	"slices"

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
	"Write":        writeLayout,
	"Edit":         editLayout,
	"MultiEdit":    multiEditLayout,
	"NotebookEdit": fieldsLayout("notebook_path"),
	"Read":         fieldsLayout("file_path"),
	"Glob":         fieldsLayout("pattern"),
	"Grep":         fieldsLayout("pattern"),
	"WebFetch":     fieldsLayout("url"),
	"WebSearch":    fieldsLayout("query"),
	"Skill":        fieldsLayout("skill"),
	"Agent":        fieldsLayout("description"),
	"Task":         fieldsLayout("description"),
	planTool:       planLayout,
	questionTool:   questionLayout,
}

// pathArguments are the names under which tools, MCP ones too, take a file or a folder.
var pathArguments = []string{"file_path", "notebook_path", "path"}

// DescribeAsk returns a permission request as content. The call's ID is left empty.
func DescribeAsk(tool string, input, suggestions json.RawMessage) (model.Content, model.Call) {
	content := describe(tool, input)
	content.CanStop = true
	for _, offer := range offers(suggestions) {
		content.Grants = append(content.Grants, offer.grant)
	}
	content = content.Readable()
	return content, model.Call{Fingerprint: fingerprint(tool, input), Summary: content.Summary()}
}

func describe(tool string, input json.RawMessage) model.Content {
	args, isObject := readArguments("", input)
	if !isObject {
		return model.Content{Kind: model.KindUnknown, Tool: tool}
	}
	content := model.Content{Kind: model.KindApproval, Tool: tool}
	if arrange, known := layouts[tool]; known && !arrange(args, &content) {
		return model.Content{Kind: model.KindUnknown, Tool: tool}
	}
	for _, key := range pathArguments {
		if path, _ := peek[string](args, key); path != "" {
			content.Paths = append(content.Paths, path)
		}
	}
	content.Fields = args.rest()
	return content
}

// fingerprint leaves out what differs between the events of one call.
func fingerprint(tool string, input json.RawMessage) string {
	switch tool {
	case "Bash", "PowerShell":
		return agent.Fingerprint(tool, input, "description")
	case questionTool:
		return agent.Fingerprint(tool, input, "answers", "annotations")
	default:
		return agent.Fingerprint(tool, input)
	}
}

// fieldsLayout shows every argument as a field, and names one in the summary.
func fieldsLayout(subject string) layout {
	return func(args *arguments, content *model.Content) bool {
		content.Subject, _ = peek[string](args, subject)
		return true
	}
}

func shellLayout(args *arguments, content *model.Content) (ok bool) {
	content.Description = args.takeText("description")
	content.Command, ok = take[string](args, "command")
	return ok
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
