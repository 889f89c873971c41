package agent

import (
	"cmp"
	"encoding/json"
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
	call.Input = strings.Join(lines, "\n")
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

// Words returns text with the JSON that it begins with, if any, laid out as labelled lines.
func Words(text string) string {
	// A long log of JSON lines is cut long before this, wherever it is shown.
	const maxValues = 500
	var out strings.Builder
	for values := 0; model.IsEnvelope(text); values++ {
		if values == maxValues {
			return out.String() + "[… more data is left out]"
		}
		decoder := json.NewDecoder(strings.NewReader(text))
		var value json.RawMessage
		rest := "[… the rest is broken JSON, and is left out]"
		if decoder.Decode(&value) == nil {
			rest = strings.TrimLeft(text[decoder.InputOffset():], " \r\n")
		} else {
			value = json.RawMessage(text)
		}
		for _, field := range Fields(value) {
			out.WriteString(field.Label + ": " + field.Value + "\n")
		}
		text = rest
	}
	return out.String() + text
}

// Tagged returns what is in the first element with this tag.
func Tagged(text, tag string) string {
	_, inner, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ = strings.Cut(inner, "</"+tag+">")
	return strings.TrimSpace(inner)
}

// Untagged returns what is in the element that text begins with, or else the text.
func Untagged(text string) string {
	tag := OpeningTag(text)
	if tag == "" {
		return text
	}
	_, inner, _ := strings.Cut(text, ">")
	inner, _, _ = strings.Cut(inner, "</"+tag+">")
	return strings.TrimSpace(inner)
}
