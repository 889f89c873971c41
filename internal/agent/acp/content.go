package acp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// folderArguments are the names under which agents' shell tools take a folder.
var folderArguments = []string{"workdir", "cwd", "dir_path", "directory"}

// part is one entry of a call's content.
type part struct {
	Type    string
	Content struct {
		Type, Text, URI string
		Resource        struct{ URI, Text string }
	}
	// These are of a diff. OldText is empty for a whole new body, and can otherwise be all of the file or a piece.
	Path, OldText, NewText string
}

// describe lays out a call of a session that works in cwd. The protocol says
// nothing of rawInput's shape, so only the usual names in it are given a meaning.
func (c ToolCall) describe(cwd string) model.Content {
	content := agent.Describe(c.tool(), c.input)
	content.Cwd = cwd
	// Some agents call a command that only reads a "read". It is still a command.
	if c.kind == "execute" || c.hasKnownKind() && slices.ContainsFunc(content.Fields, isCommand) {
		c.kind, content = "execute", c.describeShell(cwd)
	}
	content.Unclear = c.whyUnclear(content.Fields)
	diffed := c.addParts(&content)
	if c.kind != "execute" { // a command says for itself what it acts on
		content.Fields = append(content.Fields, otherPlaces(c.places(), diffed, content.Fields)...)
	}
	content.Paths = appendNew(nil, slices.Concat(content.Paths, diffed, c.places())...)
	content.Subject = cmp.Or(c.subject(content.Paths), content.Subject)
	if title := agent.Words(c.title); content.Description == "" && title != content.Command {
		content.Description = title
	}
	switch {
	case c.kind == "switch_mode" && content.Text != "":
		content.Kind, content.Subject, content.Fields = model.KindPlan, "", withoutValues(content.Fields, content.Text)
	case content.Subject == "" && content.Command == "" && content.Text == "" && len(content.Paths) == 0:
		content.Kind = model.KindUnknown
	}
	return content
}

func isCommand(field model.Field) bool {
	label, _, _ := strings.Cut(field.Label, "[")
	return label == "command" || label == "cmd"
}

// describeShell gives a command only if the agent has given it as one string. Any
// other form stays among the fields, where it gets its warnings and no rule allows it.
func (c ToolCall) describeShell(cwd string) model.Content {
	content := model.Content{Kind: model.KindApproval, Tool: "Shell", Cwd: cwd}
	var shown []string
	take := func(name string) string {
		value := agent.StringArg(c.input, name)
		if value != "" {
			shown = append(shown, name)
		}
		return value
	}
	content.Command, content.Description = take("command"), take("description")
	for _, name := range folderArguments {
		if folder := take(name); folder != "" {
			if content.Cwd = folder; !strings.HasPrefix(folder, "~") {
				content.Cwd = agent.CallFolder(cwd, folder)
			}
			break
		}
	}
	content.Fields = agent.Fields(c.input, shown...)
	content.Subject = agent.Subject(content.Fields)
	if content.Command == "" && c.title != "" && !slices.ContainsFunc(content.Fields, isCommand) {
		content.Description = strings.TrimSpace(content.Description + "\nThe agent gives only this title, which may not be the exact command.")
		content.Fields = append(content.Fields, model.Field{Label: "command", Value: agent.Words(c.title)})
	}
	return content
}

// otherPlaces returns a field for each location that no diff or argument names, or it would be approved unseen.
func otherPlaces(places, diffed []string, arguments []model.Field) (fields []model.Field) {
	shown := map[string]bool{}
	for _, path := range diffed {
		shown[path] = true
	}
	for _, argument := range arguments {
		shown[argument.Value] = true
	}
	for _, place := range places {
		if !shown[place] {
			fields = append(fields, model.Field{Label: "location", Value: place})
		}
	}
	return fields
}

// addParts adds the call's text and its diffs, and returns the files of those.
func (c ToolCall) addParts(content *model.Content) (diffed []string) {
	var diffs []part
	var texts []string
	for _, p := range c.parts() {
		if p.isDiff() {
			diffs, diffed = append(diffs, p), append(diffed, p.Path)
			content.Fields = withoutValues(content.Fields, p.OldText, p.NewText)
		} else if text := p.words(); text != "" && text != content.Description {
			texts = append(texts, text)
		}
	}
	content.Text = strings.Join(texts, "\n\n")
	if len(diffs) == 1 { // the bridge shows it against the file on disk
		content.File = diffs[0].change()
		return diffed
	}
	var patches strings.Builder
	for _, diff := range diffs {
		var patch agent.Patch // one for each file, since a patch leaves out the files past its limit
		patch.AddFile(diff.Path, diff.Path, agent.EditHunks(model.Edit{Old: diff.OldText, New: diff.NewText}))
		patches.WriteString(patch.Text)
	}
	content.Patch = patches.String()
	return diffed
}

func (c ToolCall) parts() (parts []part) {
	_ = json.Unmarshal(c.content, &parts) // a call need have none
	return parts
}

func (c ToolCall) diffs() []part {
	return slices.DeleteFunc(c.parts(), func(p part) bool { return !p.isDiff() })
}

func (p part) isDiff() bool { return p.Type == "diff" && p.Path != "" }

// words names a part that it cannot show. A terminal is where the output will go, and so has nothing to approve.
func (p part) words() string {
	block := p.Content
	text := strings.TrimSpace(cmp.Or(block.URI, block.Resource.URI) + "\n\n" + agent.Words(cmp.Or(block.Text, block.Resource.Text)))
	if text != "" || p.Type == "terminal" || block.Type == "text" {
		return text
	}
	return "(A part that only the editor can show: " + agent.Clip(cmp.Or(block.Type, p.Type)) + ")"
}

func (p part) change() *model.FileChange {
	if p.OldText == "" {
		return &model.FileChange{Path: p.Path, Body: &p.NewText}
	}
	return &model.FileChange{Path: p.Path, Edits: []model.Edit{{Old: p.OldText, New: p.NewText}}}
}

// withoutValues leaves out the arguments that only repeat what is shown elsewhere. A command stays, since rules read it.
func withoutValues(fields []model.Field, shown ...string) []model.Field {
	return slices.DeleteFunc(fields, func(field model.Field) bool {
		return field.Value != "" && !isCommand(field) && slices.Contains(shown, field.Value)
	})
}
