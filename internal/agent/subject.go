package agent

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

const (
	// A row shows no more of a subject than this, and no one value may take all of it.
	maxSubjectBytes = 200
	maxValueBytes   = 60
)

// pathLabels are the names under which tools take a file or a folder.
var pathLabels = []string{"path", "file_path", "filePath", "filepath", "dir_path"}

// leadLabels name the arguments that say by themselves what a call would do, the most telling first.
var leadLabels = [][]string{
	{"command", "cmd", "sql", "statement", "script"},
	append([]string{"pattern", "query", "url"}, pathLabels...),
}

// Subject says in a few words what a call to any tool would do: its leading
// argument if it has one, and otherwise the start of each.
func Subject(fields []model.Field) string {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f model.Field) bool { return f.Value == "" || model.IsEnvelope(f.Value) })
	for _, labels := range leadLabels {
		if i := slices.IndexFunc(fields, func(f model.Field) bool { return slices.Contains(labels, f.Label) }); i >= 0 {
			return Clip(fields[i].Value)
		}
	}
	if len(fields) > 0 && fields[0].Label == "description" { // as for a subagent's task
		return Clip(fields[0].Value)
	}
	var subject strings.Builder
	for _, field := range fields {
		if subject.Len() >= maxSubjectBytes {
			break
		}
		if subject.Len() > 0 {
			subject.WriteString(", ")
		}
		subject.WriteString(shorten(field.Label, maxValueBytes) + "=" + shorten(field.Value, maxValueBytes))
	}
	return subject.String()
}
