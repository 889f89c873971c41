package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/roster"
)

// framedFrom is the least height at which lists get frames rather than rules.
const framedFrom = 14

var sectionTitles = map[model.Section]string{
	model.SectionAttention:  "Needs attention",
	model.SectionWorking:    "Working",
	model.SectionIdle:       "Idle",
	model.SectionQuarantine: "Quarantine",
	roster.History:          "History",
}

// list is one section, and the room that it gets in this frame.
type list struct {
	section model.Section
	rows    []*roster.Row
	// lines is the room for rows. With none, the list is folded to its title.
	lines int
}

// listPlan is how the lists of one frame share their room.
type listPlan struct {
	open, folded []list
	framed       bool
	rowHeight    int
}

// lists draws the view's sections. With fill they take all of room; without,
// only what they need of it.
func (d *dashboard) lists(room area, fill bool) []string {
	plan := d.planLists(room.height, fill)
	windows := make([][]*roster.Row, len(plan.open))
	for i, l := range plan.open {
		windows[i] = d.window(l, l.lines/plan.rowHeight)
	}
	visible := slices.Concat(windows...)
	columns := d.measure(visible, room.width-2, plan.rowHeight)
	d.drawn.listRows = len(visible)

	var lines []string
	for i, l := range plan.open {
		at := area{room.x, room.y + len(lines) + 1, room.width, plan.rowHeight}
		lines = append(lines, d.listBox(l, windows[i], plan.framed, columns, at)...)
	}
	if len(plan.folded) > 0 {
		var titles []string
		for _, l := range plan.folded {
			titles = append(titles, d.sectionTitle(l, d.theme.Muted))
		}
		d.drawn.targets = append(d.drawn.targets, target{area{room.x, room.y + len(lines), room.width, 1}, d.toggleIdle})
		lines = append(lines, paint.Fit("   "+strings.Join(titles, "   "), room.width))
	}
	lines = lines[:min(len(lines), room.height)]
	d.drawn.lists = area{room.x, room.y, room.width, len(lines)}
	return lines
}

// planLists opens as many lists as fit, and deals the spare lines out among them.
func (d *dashboard) planLists(height int, fill bool) listPlan {
	plan := listPlan{framed: height >= framedFrom, rowHeight: 1}
	edges := 1
	if plan.framed {
		edges = 2
	}
	selected := d.selected()
	for _, section := range sectionsOf[d.view] {
		l := list{section, d.rows.Shown(section), 1}
		if section == model.SectionIdle && (d.idleFolded(selected) || len(l.rows) == 0) {
			plan.folded = append(plan.folded, l)
		} else {
			plan.open = append(plan.open, l)
		}
	}
	spare := func() int { return height - len(plan.open)*(edges+1) - min(len(plan.folded), 1) }
	for spare() < 0 && len(plan.open) > 1 {
		last := len(plan.open) - 1
		if selected != nil && plan.open[last].section == selected.Section {
			last--
		}
		plan.folded = slices.Insert(plan.folded, 0, plan.open[last])
		plan.open = slices.Delete(plan.open, last, last+1)
	}
	plan.deal(spare(), fill, d.view != viewHistory)
	return plan
}

// deal gives rows a second line if all of them can have one, and otherwise
// gives Needs attention two lines for each that another list gets.
func (p *listPlan) deal(spare int, fill, secondLines bool) {
	wanted := 0
	for _, l := range p.open {
		wanted += max(2*len(l.rows)-1, 0)
	}
	if secondLines && p.framed && wanted <= spare {
		p.rowHeight = 2
	}
	for dealt := true; dealt && spare > 0; {
		dealt = false
		for i := range p.open {
			l, share := &p.open[i], 1
			if l.section == model.SectionAttention {
				share = 2
			}
			if share = min(share, spare, p.rowHeight*len(l.rows)-l.lines); share > 0 {
				l.lines, spare, dealt = l.lines+share, spare-share, true
			}
		}
	}
	if fill && spare > 0 {
		p.open[len(p.open)-1].lines += spare
	}
}

// window returns the rows that show, scrolled no further than keeps the selection in view.
func (d *dashboard) window(l list, slots int) []*roster.Row {
	offset := d.offsets[l.section]
	if row := d.selected(); row != nil && row.Section == l.section {
		at, _ := d.rows.Index(row)
		offset = min(max(offset, at-slots+1), at)
	} else {
		offset = 0
	}
	offset = max(min(offset, len(l.rows)-slots), 0)
	d.offsets[l.section] = offset
	return l.rows[offset:min(offset+slots, len(l.rows))]
}

func (d *dashboard) sectionTitle(l list, ink paint.Ink) string {
	if l.section == model.SectionAttention && len(l.rows) > 0 {
		ink = d.theme.Urgent
	}
	return ink.Paint(fmt.Sprintf("%s (%d)", sectionTitles[l.section], len(l.rows)))
}

// listBox draws one list. at is where its first row goes.
func (d *dashboard) listBox(l list, rows []*roster.Row, framed bool, columns columns, at area) []string {
	offset, selected := d.offsets[l.section], d.selected()
	box := paint.Box{Title: d.sectionTitle(l, d.theme.Strong), Ink: d.theme.Border, Width: at.width}
	box.Note = moreNote(offset, len(l.rows)-offset-len(rows))
	if hidden := d.rows.Total(l.section) - len(l.rows); hidden > 0 {
		box.Note = paint.Dotted(box.Note, fmt.Sprintf("%d filtered out", hidden))
	}
	box.Note = d.theme.Muted.Paint(box.Note)
	if selected != nil && selected.Section == l.section {
		box.Ink = d.theme.Accent
	}

	lines := make([]string, 0, l.lines)
	for _, row := range rows {
		lines = append(lines, d.rowLines(row, row == selected, columns)...)
		d.drawn.targets = append(d.drawn.targets, target{at, func() { d.choose(row) }})
		at.y += at.height
	}
	if len(rows) == 0 {
		lines = append(lines, paint.Fit(d.theme.Muted.Paint(" none"), at.width-2))
	}
	if framed {
		return box.Tight(lines, l.lines+2)
	}
	ruled := append(make([]string, 0, l.lines+1), box.Rule())
	for _, line := range lines {
		ruled = append(ruled, " "+line+" ")
	}
	for len(ruled) <= l.lines {
		ruled = append(ruled, paint.Spaces(at.width))
	}
	return ruled
}

// moreNote counts what is scrolled out of view.
func moreNote(above, below int) string {
	switch {
	case above > 0 && below > 0:
		return fmt.Sprintf("↑ %d ↓ %d more", above, below)
	case above > 0:
		return fmt.Sprintf("↑ %d more", above)
	case below > 0:
		return fmt.Sprintf("↓ %d more", below)
	default:
		return ""
	}
}
