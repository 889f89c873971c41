package lists

import (
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// section is one list, and the room that it gets in this frame.
type section struct {
	name model.Section
	rows []*rowset.Row
	// headings counts its projects, if it is grouped.
	headings int
	// lines is the room for rows, shown the rows in it, and note the count of the others.
	lines int
	shown []*rowset.Row
	note  string
	// beside is the titles of the folded lists, where they have no line of their own.
	beside string
}

// arrangement is how the lists of one frame share their room. A folded list shows only its title.
type arrangement struct {
	open, folded []section
	// merged says that the folded lists' titles go in the last open one's rule.
	framed, merged bool
	rowHeight      int
}

// foldToFit folds lists from the bottom, except the selected row's, until each
// open one has a line. It returns the lines that are left over.
func (a *arrangement) foldToFit(height int, selected *rowset.Row) int {
	edges := 1
	if a.framed {
		edges = 2
	}
	foldedLines := 1
	if a.merged {
		foldedLines = 0
	}
	spare := func() int { return height - len(a.open)*(edges+1) - min(len(a.folded), foldedLines) }
	for spare() < 0 && len(a.open) > 1 {
		last := len(a.open) - 1
		if selected != nil && a.open[last].name == selected.Section {
			last--
		}
		a.folded = slices.Insert(a.folded, 0, a.open[last])
		a.open = slices.Delete(a.open, last, last+1)
	}
	return spare()
}

// shareLines gives sessions a second line if all of them can have one, and otherwise
// gives Needs attention two lines for each that another list gets.
func (a *arrangement) shareLines(spare int, fill bool) {
	wanted := 0
	for _, s := range a.open {
		wanted += max(2*len(s.rows)+s.headings-1, 0)
	}
	if a.open[0].name != rowset.History && a.framed && wanted <= spare {
		a.rowHeight = 2
	}
	for given := true; given && spare > 0; {
		given = false
		for i := range a.open {
			s, share := &a.open[i], 1
			if s.name == model.SectionAttention {
				share = 2
			}
			if share = min(share, spare, a.rowHeight*len(s.rows)+s.headings-s.lines); share > 0 {
				s.lines, spare, given = s.lines+share, spare-share, true
			}
		}
	}
	if fill && spare > 0 {
		a.open[len(a.open)-1].lines += spare
	}
}
