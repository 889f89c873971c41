package review

import (
	"fmt"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// message gathers the comments of some files, in the order that they show. All of it is safe to paste into a terminal.
func message(files []*file) (text string, comments []model.Comment) {
	var out strings.Builder
	out.WriteString("Comments on your changes:")
	for _, f := range files {
		for _, c := range f.comments {
			out.WriteString("\n\n" + model.Line(f.Path))
			if c.Line > 0 {
				fmt.Fprintf(&out, ":%d", c.number)
				if c.Removed {
					out.WriteString(" (a removed line)")
				}
			}
			if code := strings.TrimSpace(c.Code); code != "" {
				out.WriteString("\n> " + model.Line(code))
			}
			out.WriteString("\n" + model.Text(c.Text))
			comments = append(comments, c.Comment)
		}
	}
	return out.String(), comments
}
