package lists

import (
	"strconv"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// loop counts a call that keeps being made, if that fits with a gap after it. The call need not be the
// summary's, so the count stands among the figures, and has a word that a fold's count lacks.
func (a appearance) loop(room int) string {
	if a.row.Repeats == 0 || a.folded > 0 {
		return ""
	}
	if count := "loop ×" + strconv.Itoa(a.row.Repeats); paint.Width(count)+2 <= room {
		return a.theme.Bad.Paint(count) + "  "
	}
	return ""
}

// figures returns as many of the row's progress and changes as fit, each with a gap after it. Progress gives way first.
func (a appearance) figures(room int) string {
	if a.folded > 0 {
		return ""
	}
	layout, figures := page.Layout{Theme: a.theme}, ""
	add := func(figure string) {
		if figure != "" && paint.Width(figure+figures)+2 <= room {
			figures = figure + "  " + figures
		}
	}
	if changes := a.row.Changes; changes != nil {
		add(layout.LineCounts(changes.Added, changes.Removed))
	}
	if tasks := a.row.Tasks; tasks != nil && tasks.Total > 0 {
		add(layout.Progress(*tasks))
	}
	return figures
}
