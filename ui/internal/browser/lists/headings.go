package lists

import (
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// headed is a list that gives a line to each project's heading. The first row in
// view always has one, so a row is never shown without its project.
type headed struct {
	rows             []*rowset.Row
	lines, rowHeight int
}

func startsProject(rows []*rowset.Row, i int) bool {
	return i == 0 || rowset.ProjectOf(rows[i-1]) != rowset.ProjectOf(rows[i])
}

// reach returns the farthest row that is in view together with one, going by step. It reads only those.
func (h headed) reach(from, step int) int {
	for used := 1 + h.rowHeight; ; from += step {
		next := from + step
		if next < 0 || next >= len(h.rows) {
			return from
		}
		if used += h.rowHeight; startsProject(h.rows, max(from, next)) {
			used++
		}
		if used > h.lines {
			return from
		}
	}
}

// window is list.Window for a list with headings. top is its first row in view, in the last drawing and then in this.
func (h headed) window(top *int, cursor int) (shown []*rowset.Row, note string) {
	*top = min(max(*top, h.reach(cursor, -1)), cursor, h.reach(len(h.rows)-1, -1))
	shown = h.rows[*top : h.reach(*top, 1)+1]
	return shown, scroll.Window{Above: *top, Below: len(h.rows) - *top - len(shown)}.Note()
}

func (l *Lists) heading(row *rowset.Row, width int) string {
	theme, project := l.env.Theme, rowset.ProjectOf(row)
	name := theme.Accent.Paint(paint.Line(project.Name))
	if project.Machine != "" {
		name = theme.Variable.Paint(paint.Line(project.Machine)+":") + name
	}
	return paint.Fit(" "+name+theme.Muted.Paint("/"), width)
}
