package lists

import (
	"strconv"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// alerts returns the figures that come before the summary in importance, as many as fit, each with a gap after it.
func (a appearance) alerts(room int) string {
	if a.folded > 0 {
		return ""
	}
	alerts := a.loop(room)
	for i, count := range (page.Layout{Theme: a.theme}).MessageCounts(a.row.Queued) {
		if i == 1 {
			room -= leastWords // only the most urgent count may push the summary out
		}
		if paint.Width(alerts+count)+2 > room {
			break
		}
		alerts += count + "  "
	}
	return alerts
}

// loop counts a call that keeps being made, if that fits with a gap after it. The call need not be the
// summary's, so the count stands among the figures, and has a word that a fold's count lacks.
func (a appearance) loop(room int) string {
	if a.row.Repeats == 0 {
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
