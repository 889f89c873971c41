package lists

import (
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/roster"
)

// section is one list, and the room that it gets in this frame.
type section struct {
	name model.Section
	rows []*roster.Row
	// lines is the room for rows, shown the rows in it, and note the count of the others.
	lines int
	shown []*roster.Row
	note  string
}

// plan is how the lists of one frame share their room. A folded list shows only its title.
type plan struct {
	open, folded []section
	framed       bool
	rowHeight    int
}

// foldToFit folds lists from the bottom, except the selected row's, until each
// open one has a line. It returns the lines that are left over.
func (p *plan) foldToFit(height int, selected *roster.Row) int {
	edges := 1
	if p.framed {
		edges = 2
	}
	spare := func() int { return height - len(p.open)*(edges+1) - min(len(p.folded), 1) }
	for spare() < 0 && len(p.open) > 1 {
		last := len(p.open) - 1
		if selected != nil && p.open[last].name == selected.Section {
			last--
		}
		p.folded = slices.Insert(p.folded, 0, p.open[last])
		p.open = slices.Delete(p.open, last, last+1)
	}
	return spare()
}

// deal gives sessions a second line if all of them can have one, and otherwise
// gives Needs attention two lines for each that another list gets.
func (p *plan) deal(spare int, fill bool) {
	wanted := 0
	for _, s := range p.open {
		wanted += max(2*len(s.rows)-1, 0)
	}
	if p.open[0].name != roster.History && p.framed && wanted <= spare {
		p.rowHeight = 2
	}
	for dealt := true; dealt && spare > 0; {
		dealt = false
		for i := range p.open {
			s, share := &p.open[i], 1
			if s.name == model.SectionAttention {
				share = 2
			}
			if share = min(share, spare, p.rowHeight*len(s.rows)-s.lines); share > 0 {
				s.lines, spare, dealt = s.lines+share, spare-share, true
			}
		}
	}
	if fill && spare > 0 {
		p.open[len(p.open)-1].lines += spare
	}
}
