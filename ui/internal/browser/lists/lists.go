// Package lists draws the sections of a view, each as a list of rows.
package lists

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

const (
	// framedFrom is the least height at which lists get frames rather than rules.
	framedFrom = 14
	// mergedFrom is the least width at which a dense list's rule has room for the titles of the folded ones.
	mergedFrom = 72
)

// Lists is how a view's sections are folded and scrolled.
type Lists struct {
	// Visible is the number of rows in the last drawing.
	Visible int

	env      *screen.Env
	selected *selection.Selection
	places   map[model.Section]*list.List
	// tops has the first row in view of each list that is grouped.
	tops     map[model.Section]*int
	idleOpen bool
	painter  painter
}

// New returns the lists of a selection's sections.
func New(env *screen.Env, selected *selection.Selection) *Lists {
	l := &Lists{
		env: env, selected: selected, painter: newPainter(env, &selected.Marks),
		places: map[model.Section]*list.List{}, tops: map[model.Section]*int{},
	}
	for _, section := range selected.Sections {
		l.places[section], l.tops[section] = &list.List{}, new(int)
	}
	return l
}

// Folds reports whether a section is Idle or Muted, which fold and unfold together.
func Folds(section model.Section) bool {
	return section == model.SectionIdle || section == rowset.Muted
}

// IdleFolded reports whether Idle and Muted show only their counts while this row, which may be nil, is selected.
func (l *Lists) IdleFolded(selected *rowset.Row) bool {
	return !l.idleOpen && l.env.Store.Rows.Query() == "" && (selected == nil || !Folds(selected.Section))
}

// ToggleIdle unfolds or folds Idle and Muted.
func (l *Lists) ToggleIdle() {
	row := l.selected.Row()
	if l.idleOpen = l.IdleFolded(row); !l.idleOpen && row != nil && Folds(row.Section) {
		l.selected.At = selection.Cursor{}
	}
}

// Style is how the lists use their room.
type Style struct {
	// Fill takes all of the room, and not only what the rows need.
	Fill bool
	// Dense spends one line on each row and on each title, and none on frames or empty lists.
	Dense bool
}

// Fit reports whether every row of the open lists shows in a height, when they are not dense.
func (l *Lists) Fit(height int) bool {
	edges, folded := 1, 0
	if height >= framedFrom {
		edges = 2
	}
	selected, rows := l.selected.Row(), 0
	for _, name := range l.selected.Sections {
		switch count := len(l.env.Store.Rows.Shown(name)); l.showing(name, count, selected) {
		case asList:
			height, rows = height-edges-max(count, 1)-l.env.Store.Rows.Projects(name), rows+count
		case asTitle:
			folded = 1
		case notAtAll:
		}
	}
	return height >= folded || rows <= 1
}

// View draws the lists.
func (l *Lists) View(f *screen.Frame, room screen.Area, style Style) []string {
	layout := l.arrange(room, style)
	visible := make([]*rowset.Row, 0, room.Height)
	for i := range layout.open {
		section := &layout.open[i]
		l.scroll(section, layout.rowHeight)
		visible = append(visible, section.shown...)
	}
	l.Visible = len(visible)
	l.painter.begin(visible, room.Width-2, layout.rowHeight)

	lines := make([]string, 0, room.Height)
	var titles []string
	for _, section := range layout.folded {
		titles = append(titles, l.title(section, l.env.Theme.Muted))
	}
	for i, section := range layout.open {
		if layout.merged && i == len(layout.open)-1 && len(titles) > 0 {
			section.beside = strings.Join(titles, "  ")
			f.OnClick(screen.Area{X: room.X, Y: room.Y + len(lines), Width: room.Width, Height: 1}, l.ToggleIdle)
		}
		firstRow := screen.Area{X: room.X, Y: room.Y + len(lines) + 1, Width: room.Width, Height: layout.rowHeight}
		lines = append(lines, l.box(f, section, layout.framed, firstRow)...)
	}
	if len(titles) > 0 && !layout.merged {
		f.OnClick(screen.Area{X: room.X, Y: room.Y + len(lines), Width: room.Width, Height: 1}, l.ToggleIdle)
		lines = append(lines, paint.Fit("   "+strings.Join(titles, "   "), room.Width))
	}
	return lines[:min(len(lines), room.Height)]
}

// scroll picks the rows that a list shows. One with room for a single row spends none on a heading.
func (l *Lists) scroll(s *section, rowHeight int) {
	place := l.place(s.name)
	if s.headings == 0 || s.lines <= rowHeight {
		s.headings = 0
		s.shown, s.note = list.Window(place, s.rows, s.lines/rowHeight)
		return
	}
	s.shown, s.note = headed{s.rows, s.lines, rowHeight}.window(l.tops[s.name], min(place.At, len(s.rows)-1))
}

// place returns a section's list with its cursor on the selected row, or at the top if that is elsewhere.
func (l *Lists) place(section model.Section) *list.List {
	place := l.places[section]
	place.At = 0
	if row := l.selected.Row(); row != nil && row.Section == section {
		place.At, _ = l.env.Store.Rows.Index(row)
	}
	return place
}

// showing is how much of a section is drawn.
type showing int

const (
	notAtAll showing = iota
	asTitle
	asList
)

func (l *Lists) showing(name model.Section, rows int, selected *rowset.Row) showing {
	switch {
	case name == rowset.Other && rows == 0, name == rowset.Muted && rows == 0 && len(l.env.Store.Mutes()) == 0:
		return notAtAll
	case Folds(name) && (l.IdleFolded(selected) || rows == 0):
		return asTitle
	default:
		return asList
	}
}

func (l *Lists) arrange(room screen.Area, style Style) arrangement {
	layout := arrangement{framed: room.Height >= framedFrom && !style.Dense, merged: style.Dense && room.Width >= mergedFrom, rowHeight: 1}
	selected := l.selected.Row()
	// An empty list can shrink to its title only beside one that stays open.
	anyRow := slices.ContainsFunc(l.selected.Sections, func(name model.Section) bool {
		rows := len(l.env.Store.Rows.Shown(name))
		return rows > 0 && l.showing(name, rows, selected) == asList
	})
	for _, name := range l.selected.Sections {
		s := section{name: name, rows: l.env.Store.Rows.Shown(name), headings: l.env.Store.Rows.Projects(name), lines: 1}
		switch how := l.showing(name, len(s.rows), selected); {
		case how == notAtAll:
		case how == asTitle, style.Dense && len(s.rows) == 0 && anyRow:
			layout.folded = append(layout.folded, s)
		default:
			layout.open = append(layout.open, s)
		}
	}
	layout.shareLines(layout.foldToFit(room.Height, selected), style.Fill)
	return layout
}

func (l *Lists) title(s section, ink paint.Ink) string {
	words := strings.ToUpper(string(s.name[:1])) + string(s.name[1:])
	if s.name == model.SectionAttention {
		if words = "Needs attention"; len(s.rows) > 0 {
			ink = l.env.Theme.Urgent
		}
	}
	return ink.Paint(fmt.Sprintf("%s (%d)", words, l.count(s)))
}

// count returns how many rows a list stands for, which is more than its lines if some are folded.
func (l *Lists) count(s section) (rows int) {
	if s.name != model.SectionAttention {
		return len(s.rows)
	}
	if l.env.Store.Rows.Query() == "" {
		return l.env.Store.Rows.Total(s.name)
	}
	for _, row := range s.rows {
		rows += len(row.OnLine())
	}
	return rows
}

// box draws one list. at is where its first row goes.
func (l *Lists) box(f *screen.Frame, s section, framed bool, at screen.Area) []string {
	theme, selected := l.env.Theme, l.selected.Row()
	if hidden := l.env.Store.Rows.Total(s.name) - l.count(s); hidden > 0 {
		s.note = paint.Dotted(s.note, fmt.Sprintf("%d filtered out", hidden))
	}
	box := paint.Box{Title: l.title(s, theme.Strong), Note: paint.Dotted(theme.Muted.Paint(s.note), s.beside), Ink: theme.Border, Width: at.Width}
	if selected != nil && selected.Section == s.name {
		box.Ink = theme.Accent
	}

	lines := make([]string, 0, s.lines)
	for i, row := range s.shown {
		if s.headings > 0 && startsProject(s.shown, i) {
			lines = append(lines, l.heading(row, at.Width-2))
			at.Y++
		}
		lines = append(lines, l.painter.lines(row, selected != nil && row == selected.Line())...)
		f.OnClick(at, func() { l.selected.Choose(row) })
		at.Y += at.Height
	}
	if len(s.shown) == 0 {
		lines = append(lines, paint.Fit(theme.Muted.Paint(" none"), at.Width-2))
	}
	if framed {
		return box.Tight(lines, s.lines+2)
	}
	ruled := append(make([]string, 0, s.lines+1), box.Rule())
	for _, line := range lines {
		ruled = append(ruled, " "+line+" ")
	}
	for len(ruled) <= s.lines {
		ruled = append(ruled, paint.Spaces(at.Width))
	}
	return ruled
}
