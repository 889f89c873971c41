package timeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/filter"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

const (
	// sideBySideFrom is the least width at which the detail goes beside the list.
	sideBySideFrom = 110
	// detailFrom is the least height at which there is a detail beneath it.
	detailFrom   = 12
	maxListWidth = 110
	maxNameWidth = 28
	// changesFrom is the least width at which a line has room for its changes.
	changesFrom = 56
	// divider stands among the indexes of entries for the line that parts the new from the earlier.
	divider = -1
)

func (v *view) View(f *screen.Frame, room screen.Area) []string {
	at := v.entries.selected()
	if at != nil {
		f.Shown = screen.Shown{Row: at.row.Ref(), Choice: at.ID}
	}
	head := v.head(room)
	_, room = room.Split(len(head))
	switch {
	case at == nil:
		return append(head, v.empty(room)...)
	case room.Width >= sideBySideFrom:
		left, right := room.SplitAcross(min(room.Width*55/100, maxListWidth))
		return append(head, screen.Beside(v.list(f, left), v.detail.draw(f, right, v.Selected()))...)
	case room.Height < detailFrom:
		return append(head, v.list(f, room)...)
	default:
		upper, lower := room.Split(min(len(v.indexes())+2, (room.Height+1)/2))
		return slices.Concat(head, v.list(f, upper), v.detail.draw(f, lower, v.Selected()))
	}
}

// head is the digest, and why entries may be missing. It leaves most of the room to the list.
func (v *view) head(room screen.Area) []string {
	layout := v.env.Layout(room)
	var lines []string
	if v.sources.anyLoaded() {
		lines = v.digest(room.Width - 2)
	}
	for _, trouble := range v.sources.troubles() {
		lines = append(lines, layout.Warning(trouble)...)
	}
	lines = lines[:min(len(lines), room.Height/3)]
	for i, line := range lines {
		lines[i] = " " + paint.Fit(line, room.Width-1)
	}
	return lines
}

// digest is one line, unless that would cut a count off.
func (v *view) digest(width int) []string {
	theme, since := v.env.Theme, "So far:"
	if looked := v.sources.looked(); !looked.IsZero() {
		since = "Since " + clock(looked, v.env.Loop.Now()) + ":"
	}
	parts := v.entries.digest(theme)
	if len(parts) == 0 {
		parts = []string{theme.Muted.Paint("nothing new")}
	}
	lines := []string{theme.Strong.Paint(since)}
	for i, part := range parts {
		if i < len(parts)-1 {
			part += ","
		}
		if paint.Width(lines[len(lines)-1]+" "+part) > width {
			lines = append(lines, paint.Spaces(len(since)))
		}
		lines[len(lines)-1] += " " + part
	}
	return lines
}

func (v *view) empty(room screen.Area) []string {
	var title, words string
	switch keys := v.env.Keys; {
	case !v.sources.anyLoaded() && len(v.sources.troubles()) > 0:
		title = "No timeline to show"
	case !v.sources.anyLoaded():
		title = "Reading…"
	case v.entries.madeFor.query != "":
		title, words = filter.NoMatch(v.env)
	case v.entries.muted > 0:
		title, words = "Only muted sessions are on the timeline", "Press "+keys.ToPress(showMuted)+" to show them."
	default:
		title, words = "Nothing has happened yet", "Each turn that finishes, fails or dies will be listed here, even once its session has exited. "+
			"So will each call that is blocked, expires or is decided by a rule."
	}
	return v.env.Empty(room, title, words)
}

// indexes returns what each line of the list shows.
func (v *view) indexes() []int {
	indexes := make([]int, 0, len(v.entries.shown)+1)
	for i := range v.entries.shown {
		if i == v.entries.fresh && i > 0 {
			indexes = append(indexes, divider)
		}
		indexes = append(indexes, i)
	}
	return indexes
}

func (v *view) list(f *screen.Frame, room screen.Area) []string {
	theme, indexes := v.env.Theme, v.indexes()
	v.place.At = slices.Index(indexes, v.entries.at)
	shown, hidden := list.Window(&v.place, indexes, max(room.Height-2, 0))
	nameWidth, title := 0, "Earlier"
	for _, i := range shown {
		if i != divider {
			nameWidth = min(max(nameWidth, paint.Width(v.name(v.entries.shown[i]).String())), room.Width/4, maxNameWidth)
		}
	}
	if len(shown) > 0 && shown[0] < v.entries.fresh {
		title = "New"
	}
	lines := make([]string, len(shown))
	for n, i := range shown {
		if i == divider {
			lines[n] = paint.Box{Title: theme.Strong.Paint("Earlier"), Ink: theme.Border, Width: room.Width - 2}.Rule()
			continue
		}
		f.OnClick(screen.Area{X: room.X, Y: room.Y + 1 + n, Width: room.Width, Height: 1}, func() { v.entries.move(i - v.entries.at) })
		lines[n] = v.line(v.entries.shown[i], nameWidth, room.Width-2)
	}
	if v.visible = len(shown); !v.underDialog {
		f.OnWheel(room, v.entries.move)
	}
	return paint.Box{Title: theme.Strong.Paint(title), Note: theme.Muted.Paint(hidden), Ink: theme.Accent, Width: room.Width}.Tight(lines, room.Height)
}

func (v *view) name(e *entry) page.Name { return page.NameOf(e.row, v.entries.qualifiers[e.row.Ref()]) }

func (v *view) line(e *entry, nameWidth, width int) string {
	theme, bar, selected := v.env.Theme, " ", e == v.entries.selected()
	if selected {
		bar = theme.Accent.Paint("▌")
	}
	sign, ink := mark(theme, e.Kind)
	nameInk, words, summary := theme.Strong, what(e.Kind, e.Count), paint.Line(e.Summary())
	var summaryInk paint.Ink
	if e.Muted || e.Kind == model.TimelineAllowed {
		ink, nameInk, summaryInk = theme.Muted, theme.Muted, theme.Muted
	}
	switch {
	case e.Kind == model.TimelineFinished && summary != "": // the sign says it
		words = ""
	case e.Kind == model.TimelineUndelivered: // the words say that it is a message
		summary = strings.TrimPrefix(strings.TrimPrefix(summary, "Message"), ": ")
	case e.Kind == model.TimelineFinished || summary != "":
		summary = cmp.Or(summary, paint.Line(e.Task))
		words = strings.TrimSuffix(words, " in mid-turn")
	}
	if words != "" && summary != "" {
		words += ": "
	}
	tail := theme.Muted.Paint(clock(e.Time, v.env.Loop.Now())) + " "
	if changes := e.Changes; changes != nil && width >= changesFrom {
		tail = page.Layout{Theme: theme}.LineCounts(changes.Added, changes.Removed) + "  " + tail
	}
	left := bar + ink.Paint(sign) + " " + nameInk.Paint(paint.Fit(v.name(e).Within(nameWidth).String(), nameWidth)) + "  " + ink.Paint(words) + summaryInk.Paint(summary)
	if selected {
		return theme.Selected.Under(paint.Spread(left, tail, width))
	}
	return paint.Spread(left, tail, width)
}
