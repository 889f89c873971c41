package conversation

import (
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/items"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// laidRow is a row's lines. The first own of them are its own, and any other is the blank one after it.
type laidRow struct {
	lines   []string
	own     int
	matches []int
}

// Len implements [scroll.Items].
func (l *listing) Len() int { return len(l.rows) }

// Lines implements [scroll.Items].
func (l *listing) Lines(row int) []string { return l.row(row).lines }

func (l *listing) row(index int) laidRow {
	laid, known := l.laid[index]
	if !known {
		if laid, known = l.earlier[index]; !known {
			laid = l.layOut(index)
		}
		l.laid[index] = laid
	}
	return laid
}

func (l *listing) layOut(index int) (laid laidRow) {
	row, layout := l.rows[index], l.layout
	layout.TurnOver, layout.NameWidth = layout.TurnOver || index < l.lastPrompt, l.nameWidth
	if l.isAsked(row) {
		laid.lines = l.asked.lines(layout, l.feed.Height())
	} else {
		laid.lines = layout.Row(row)
	}
	if laid.own = len(laid.lines); l.query != nil {
		laid.matches = l.query.Mark(laid.lines, l.layout.Match)
	}
	// The blank line is the upper row's, so that an older page moves no line of the rows after it.
	if index+1 < len(l.rows) && l.layout.Apart(row, l.rows[index+1]) {
		laid.lines = append(laid.lines, "")
	}
	return laid
}

func (l *listing) forgetLines() { l.laid, l.earlier = map[int]laidRow{}, map[int]laidRow{} }

// show returns the lines in view, and lets go of those that the last frame did not need.
func (l *listing) show(layout items.Layout, height int) []scroll.Place {
	l.laid, l.earlier = l.earlier, l.laid
	clear(l.laid)
	if layout != l.layout || l.asked != nil && height != l.feed.Height() {
		l.layout = layout
		l.forgetLines()
	}
	places := l.feed.Show(height)
	if l.feed.EndShows() {
		l.unseen = 0
	}
	return places
}
