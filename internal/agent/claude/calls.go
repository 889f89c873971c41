package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// toolReport is Claude Code's own account of a call, beside the result that the model is given.
type toolReport struct {
	Path string `json:"filePath"`
	// Kind is "create" for a new file, which has a Content and no hunks.
	Kind    string `json:"type"`
	Content string `json:"content"`
	Hunks   []struct {
		OldStart int      `json:"oldStart"`
		OldLines int      `json:"oldLines"`
		NewStart int      `json:"newStart"`
		NewLines int      `json:"newLines"`
		Lines    []string `json:"lines"`
	} `json:"structuredPatch"`

	Subagent string `json:"agentId"`
	Success  *bool  `json:"success"`
	Task     struct {
		ID string `json:"id"`
	} `json:"task"`
}

func (l *conversationLine) readCall(call block) {
	content := describe(call.Tool, call.Input)
	if content.Kind == model.KindUnknown {
		content = agent.Describe(call.Tool, call.Input)
	}
	if content.Kind == model.KindPlan {
		l.entry.Say(model.ItemPlan, content.Text)
	}
	content.Subject = agent.NameFrom(l.Cwd, content.Subject)
	tasks, subject := taskChange(call)
	content.Subject = cmp.Or(subject, content.Subject)

	step := agent.CallStep(call.ID, content)
	step.Tasks, step.Proposed = tasks, proposed(content)
	step.Delegates = true                            // a skill can run in a subagent too, and only Claude Code writes the report that names one
	if call.Tool == "Agent" || call.Tool == "Task" { // until the result names the subagent, the call stands for it
		step.Call.Subagent = string(call.ID)
	}
	if content.Command != "" { // another description or time limit does not make it another call
		step.Fingerprint = call.Tool + " " + content.Command
	} else {
		step.Fingerprint = agent.Fingerprint(call.Tool, call.Input)
	}
	l.entry.Steps = append(l.entry.Steps, step)
}

func proposed(content model.Content) (patch agent.Patch) {
	switch file := content.File; {
	case file == nil:
	case file.Body != nil:
		patch.AddFile(agent.NoFile, content.Subject, agent.WholeHunk('+', *file.Body))
	default:
		var hunks strings.Builder
		for _, edit := range file.Edits {
			hunks.WriteString(agent.EditHunks(edit))
		}
		patch.AddFile(content.Subject, content.Subject, hunks.String())
	}
	return patch
}

func (l *conversationLine) result(b block, detail agent.Detail) agent.CallResult {
	result := agent.CallResult{
		ID: b.ToolUseID, Result: l.toolEnd(b).Result,
		Changed: l.Report.patch(l.Cwd), Subagent: l.Report.Subagent, Task: l.Report.Task.ID,
	}
	if result.Result == model.ResultRan && l.Report.Success != nil && !*l.Report.Success {
		result.Result = model.ResultError
	}
	if detail == agent.Full {
		result.Output = b.output()
	}
	return result
}

func (r *toolReport) patch(cwd string) (patch agent.Patch) {
	name := agent.NameFrom(cwd, r.Path)
	if r.Kind == "create" {
		patch.AddFile(agent.NoFile, name, agent.WholeHunk('+', r.Content))
	} else if len(r.Hunks) > 0 || r.Kind == "update" {
		var hunks strings.Builder
		for _, hunk := range r.Hunks {
			fmt.Fprintf(&hunks, "@@ -%d,%d +%d,%d @@\n%s\n", hunk.OldStart, hunk.OldLines, hunk.NewStart, hunk.NewLines, strings.Join(hunk.Lines, "\n"))
		}
		patch.AddFile(name, name, hunks.String())
	}
	return patch
}

// output returns all of a tool's result in words.
func (b block) output() string {
	type part struct {
		Type string `json:"type"`
		Text string `json:"text"`
		Tool string `json:"tool_name"`
	}
	parts := make([]part, 1)
	if json.Unmarshal(b.Content, &parts[0].Text) != nil {
		_ = json.Unmarshal(b.Content, &parts) // a result of another shape has no words
	}
	var lines []string
	for _, part := range parts {
		text := withoutReminders(cmp.Or(part.Text, part.Tool))
		if tag := agent.OpeningTag(text); tag == "tool_use_error" || tag == "system-reminder" || tag == "persisted-output" {
			text = agent.Untagged(text)
		}
		if text == "" && part.Type != "" && part.Type != "text" {
			text = "(" + part.Type + ")"
		}
		lines = append(lines, agent.Words(text))
	}
	return strings.Join(lines, "\n")
}
