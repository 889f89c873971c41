package resume

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

const (
	// ageWidth fits "running", which stands in place of an age.
	ageWidth, agentWidth = 7, 8
	// agentsFrom and branchesFrom are the widths from which a line has room for those too.
	agentsFrom, branchesFrom = 64, 100
	// leastSlots is how many sessions stay in view, however much there is to say beneath them.
	leastSlots = 3
)

func (p *picker) View(f *screen.Frame, room screen.Area) []string {
	l, inner := p.env.Layout(room), max(room.Height-2, 0)
	lines, about := []string{p.searchLine(l)}, p.about(l)
	about = about[:min(len(about), max(inner-1-leastSlots, 0))]
	p.slots = max(inner-1-len(about), 1)

	shown, note := list.Window(&p.place, p.matches, p.slots)
	first := max(p.place.At-slices.Index(shown, p.selected()), 0)
	for i, session := range shown {
		lines = append(lines, p.line(l, session))
		f.OnClick(screen.Area{X: room.X, Y: room.Y + 2 + i, Width: room.Width, Height: 1}, func() { p.move(first + i - p.place.At) })
	}
	if len(shown) == 0 {
		lines = append(lines, p.whenEmpty(l)...)
	} else {
		lines = slices.Concat(lines, make([]string, p.slots-len(shown)), about)
		f.Shown.Row, f.Legible = rowset.ID{Session: p.selected().Key()}, inner > 1
	}
	f.OnWheel(room, p.move)
	box := paint.Box{Title: l.Strong.Paint("Resume") + l.Muted.Paint(p.count()), Note: l.Muted.Paint(note), Ink: l.Accent, Width: room.Width}
	return box.Around(lines, room.Height)
}

func (p *picker) count() string {
	switch {
	case len(p.all) == 0:
		return ""
	case len(p.matches) == len(p.all):
		return fmt.Sprintf(" (%d)", len(p.all))
	default:
		return fmt.Sprintf(" (%d of %d)", len(p.matches), len(p.all))
	}
}

func (p *picker) searchLine(l page.Layout) string {
	const mark = "/ "
	lines, cursorLine := p.query.Lines(l.Theme, max(l.Width-len(mark), 1))
	line := l.Key.Paint(mark) + lines[cursorLine]
	if p.query.Text() == "" {
		line += l.Muted.Paint("Type to search")
	}
	return line
}

func (p *picker) whenEmpty(l page.Layout) []string {
	switch {
	case p.failure != "":
		return l.Warning(p.failure)
	case !p.loaded:
		return l.Prose("Looking for past sessions…", l.Muted)
	case len(p.all) == 0:
		return l.Prose("There is no past session on this machine.", l.Muted)
	default:
		return l.Prose("No session matches.", l.Muted)
	}
}

func (p *picker) line(l page.Layout, session *model.PastSession) string {
	current := session == p.selected()
	left := page.Pointer(l.Theme, current) + l.Strong.Paint(paint.Fit(paint.Line(session.Title), min(l.Width/4, 20))) + "  " + paint.Line(session.Topic)
	var right string
	if l.Width >= branchesFrom {
		right += paint.Cut(paint.Line(session.Branch), l.Width/5) + "  "
	}
	if l.Width >= agentsFrom {
		right += paint.Fit(paint.Line(string(session.Agent)), agentWidth) + " "
	}
	age, ink := "running", l.Good
	if !p.runs(session) {
		age, ink = page.Age(p.env.Loop.Age(session.Active)), l.Muted
	}
	line := paint.Spread(left, " "+l.Muted.Paint(right)+paint.Spaces(ageWidth-len(age))+ink.Paint(age), l.Width)
	if current {
		return l.Selected.Under(line)
	}
	return line
}

// about is what goes beneath the list: where the selected session works, or why it did not resume.
func (p *picker) about(l page.Layout) []string {
	session := p.selected()
	switch {
	case session == nil:
		return nil
	case p.failure != "":
		return append([]string{""}, l.Warning(p.failure)...)
	case p.resuming:
		return []string{"", l.Muted.Paint("Opening…"), ""}
	}
	return []string{
		"",
		paint.CutStart(paint.Line(cmp.Or(session.Cwd, "(folder unknown)")), l.Width),
		l.Muted.Paint(paint.Dotted(paint.Line(session.Branch), paint.Line(session.Key().Qualified()))),
	}
}
