package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// CallStep returns the step for a call. Its Input has whatever its one line leaves out, but for a change to a file.
func CallStep(id model.ToolUseID, content model.Content) Step {
	content = content.Readable()
	name := model.Content{Tool: cmp.Or(content.Tool, "Tool")}.Summary()
	lead := cmp.Or(content.Command, content.Subject, content.Description)
	if len(content.Questions) > 0 {
		lead = content.Questions[0].Text
	}
	text := model.Content{Tool: name, Subject: lead}.Summary()
	call := model.ToolCall{ID: id, Name: name, Subject: strings.TrimPrefix(strings.TrimPrefix(text, name), ": ")}

	lines := []string{content.Command, content.Description}
	for _, question := range content.Questions {
		lines = append(lines, question.Text)
		for _, option := range question.Options {
			lines = append(lines, strings.TrimSuffix("- "+option.Label+": "+option.Description, ": "))
		}
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" || line == call.Subject })
	for _, field := range content.Fields {
		if field.Value != call.Subject {
			lines = append(lines, field.Label+": "+field.Value)
		}
	}
	call.Input = Words(strings.Join(lines, "\n"))
	return Step{Kind: model.ItemTool, Text: text, Call: call}
}

// TasksSubject says how far a whole task list has come.
func TasksSubject(tasks []model.Task) string {
	done := 0
	for _, task := range tasks {
		if task.Status == model.TaskCompleted {
			done++
		}
	}
	return fmt.Sprintf("%d of %d done", done, len(tasks))
}
