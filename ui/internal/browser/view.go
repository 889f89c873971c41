package browser

import (
	"github.com/agenttui/agenttui/ui/internal/browser/detail"
	"github.com/agenttui/agenttui/ui/internal/browser/lists"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/filter"
)

const (
	// sideBySideFrom is the least width at which the detail goes beside the lists.
	sideBySideFrom = 100
	maxListWidth   = 90
	// listPercent is the lists' share of the room, in the roomy layout.
	listPercent = 45
	// leastDetail is a rule, a heading and two lines: enough for a short command and its description.
	leastDetail = 4
	// leastFinished is a rule, a heading, two lines of the last message, the changes and the last call.
	leastFinished = 6
	// framedFrom is the least height at which the dense layout spares a line to frame the detail.
	framedFrom = 8
	// tallFrom is the height from which, beside the detail, the few lines of the lists' frames are not worth winning.
	tallFrom = 28
)

// View implements [screen.Screen].
func (b *Browser) View(f *screen.Frame, room screen.Area) []string {
	if lines, covered := b.begin(f, room); covered {
		return lines
	}
	stacked := room.Width < sideBySideFrom
	switch _, lower := room.Split(listHeight(room)); {
	case stacked && b.previewing() && b.Selection.Request() != nil && lower.Height < leastDetail+paint.MinBoxHeight:
		return b.side(f, room) // the lists give way, since neither of the two may
	case stacked && !b.previewing() && b.density.dense():
		return b.dense(f, room)
	default:
		return b.split(f, room, func(side screen.Area) []string { return b.side(f, side) })
	}
}

// ViewBeside draws the lists, with side beside them where there is room and else below.
func (b *Browser) ViewBeside(f *screen.Frame, room screen.Area, side func(screen.Area) []string) []string {
	if lines, covered := b.begin(f, room); covered {
		return lines
	}
	return b.split(f, room, side)
}

// begin starts a drawing, and finishes it if one thing covers the whole room.
func (b *Browser) begin(f *screen.Frame, room screen.Area) (lines []string, covered bool) {
	f.Shown = screen.Shown{Row: b.Selection.At.Row, Request: b.Selection.At.Request, Zoomed: b.Detail.Zoomed}
	if b.Several() {
		f.Shown.Choice = "several"
	} else if b.density.chosen { // the switch may have brought more of a request into view
		f.Shown.Choice = "layout"
	}
	f.OnWheel(room, func(steps int) { b.Detail.Scroll.Scroll(steps * screen.WheelLines) })
	b.Detail.Drawn = detail.Drawn{}
	// A view of one list is an archive, whose rows never all fit and whose detail is what is read.
	archive := len(b.Selection.Sections) == 1
	tall := room.Width >= sideBySideFrom && room.Height >= tallFrom
	b.density.crowded = !archive && !tall && !b.Lists.Fit(listHeight(room))
	switch {
	case archive && b.Selection.RowAt(0) == nil:
		return b.empty(room), true
	case b.Detail.Zoomed && b.underDialog:
		return b.detail(f, room, detail.Shrunk), true // so that a dialog sits just beneath what it is about
	case b.Detail.Zoomed, b.underDialog && room.Height < screen.DenseBelow:
		return b.detail(f, room, detail.Framed), true
	default:
		return nil, false
	}
}

func listHeight(room screen.Area) int {
	if room.Width >= sideBySideFrom {
		return room.Height
	}
	return room.Height * listPercent / 100
}

func (b *Browser) split(f *screen.Frame, room screen.Area, side func(screen.Area) []string) []string {
	if room.Width < sideBySideFrom {
		upper, _ := room.Split(listHeight(room))
		lines := b.lists(f, upper, false)
		_, lower := room.Split(len(lines))
		return append(lines, side(lower)...)
	}
	left, right := room.SplitAcross(min(room.Width*listPercent/100, maxListWidth))
	return screen.Beside(b.lists(f, left, true), side(right))
}

// dense gives the lists all the room that the detail can spare. A request gets enough to be
// approved as it stands, unless that is over half: one so long is opened in full to be read.
func (b *Browser) dense(f *screen.Frame, room screen.Area) []string {
	needs := b.Detail.Needs(room.Width)
	least := max(needs, leastDetail)
	if needs > (room.Height+2)/2 || b.Detail.Payload {
		least = max(room.Height/3, leastDetail)
	} else if row := b.Selected(); needs == 0 && row != nil && row.Finished() {
		least = leastFinished
	}
	upper, _ := room.Split(max(room.Height-least, listHeight(room)))
	lines := b.lists(f, upper, false)
	_, lower := room.Split(len(lines))
	return append(lines, b.detail(f, lower, tightest(lower, needs))...)
}

// tightest frames the detail only if that hides none of a request that needs so many lines.
func tightest(room screen.Area, needs int) detail.Style {
	if room.Height < framedFrom || room.Height == needs {
		return detail.Ruled
	}
	return detail.Tight
}

func (b *Browser) lists(f *screen.Frame, room screen.Area, fill bool) []string {
	lines := b.Lists.View(f, room, lists.Style{Fill: fill, Dense: b.density.dense()})
	if used, _ := room.Split(len(lines)); !b.underDialog {
		f.OnWheel(used, b.Selection.Move)
	}
	return lines
}

// side draws the detail, and the preview if that is open. The preview never takes a request's place.
func (b *Browser) side(f *screen.Frame, room screen.Area) []string {
	short, asks := room.Height < 2*screen.DenseBelow, b.Selection.Request() != nil
	switch {
	case !b.previewing(), short && asks && b.underDialog:
		return b.detail(f, room, detail.Framed)
	case short && !asks:
		return b.preview.View(b.Env, room)
	case short:
		needs := b.Detail.Needs(room.Width)
		upper, lower := room.Split(max(min(needs+1, room.Height/2), min(leastDetail, room.Height)))
		style := detail.Tight
		if upper.Height <= needs {
			style = tightest(upper, needs)
		}
		return append(b.detail(f, upper, style), b.preview.View(b.Env, lower)...)
	default:
		upper, lower := room.Split(room.Height * 2 / 5)
		return append(b.detail(f, upper, detail.Framed), b.preview.View(b.Env, lower)...)
	}
}

func (b *Browser) detail(f *screen.Frame, room screen.Area, style detail.Style) []string {
	if b.Selected() == nil {
		return b.empty(room)
	}
	return b.Detail.View(f, room, style)
}

// empty stands in for the detail when nothing is selected, and says what to do next.
func (b *Browser) empty(room screen.Area) []string {
	title, words := b.whenEmpty()
	if live, _, _ := b.Env.Store.Count(); live == 0 {
		title, words = "Waiting for the bridge", ""
	} else if b.underDialog && b.Selection.RowAt(0) != nil { // the cursor goes to a row only once the dialog has closed
		title, words = "Nothing is selected", ""
	} else if b.Env.Store.Rows.Query() != "" {
		title, words = filter.NoMatch(b.Env)
	}
	return b.Env.Empty(room, title, words)
}
