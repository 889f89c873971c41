package layout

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

// View fills the room.
func (p *Panels) View(f *screen.Frame, room screen.Area) []string {
	if lines, covered := p.begin(f, room); covered {
		return lines
	}
	stacked := room.Width < sideBySideFrom
	switch _, lower := room.Split(listHeight(room)); {
	case stacked && p.Previewing() && p.selection.Request() != nil && lower.Height < leastDetail+paint.MinBoxHeight:
		return p.side(f, room) // the lists give way, since neither of the two may
	case stacked && !p.Previewing() && p.density.dense():
		return p.dense(f, room)
	default:
		return p.split(f, room, func(side screen.Area) []string { return p.side(f, side) })
	}
}

// ViewBeside draws the lists, with side beside them where there is room and else below.
func (p *Panels) ViewBeside(f *screen.Frame, room screen.Area, side func(screen.Area) []string) []string {
	if lines, covered := p.begin(f, room); covered {
		return lines
	}
	return p.split(f, room, side)
}

// begin starts a drawing, and finishes it if one thing covers the whole room.
func (p *Panels) begin(f *screen.Frame, room screen.Area) (lines []string, covered bool) {
	f.Shown = screen.Shown{Row: p.selection.At.Row, Request: p.selection.At.Request, Zoomed: p.detail.Zoomed}
	if p.selection.Several() {
		f.Shown.Choice = "several"
	} else if p.density.chosen { // the switch may have brought more of a request into view
		f.Shown.Choice = "layout"
	}
	f.OnWheel(room, func(steps int) { p.detail.Scroll.Scroll(steps * screen.WheelLines) })
	p.detail.Drawn = detail.Drawn{}
	// A view of one list is an archive, whose rows never all fit and whose detail is what is read.
	archive := len(p.selection.Sections) == 1
	tall := room.Width >= sideBySideFrom && room.Height >= tallFrom
	p.density.crowded = !archive && !tall && !p.lists.Fit(listHeight(room))
	switch {
	case archive && p.selection.RowAt(0) == nil:
		return p.empty(room), true
	case p.detail.Zoomed && p.underDialog:
		return p.drawDetail(f, room, detail.Shrunk), true // so that a dialog sits just beneath what it is about
	case p.detail.Zoomed, p.underDialog && room.Height < screen.DenseBelow:
		return p.drawDetail(f, room, detail.Framed), true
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

func (p *Panels) split(f *screen.Frame, room screen.Area, side func(screen.Area) []string) []string {
	if room.Width < sideBySideFrom {
		upper, _ := room.Split(listHeight(room))
		lines := p.drawLists(f, upper, false)
		_, lower := room.Split(len(lines))
		return append(lines, side(lower)...)
	}
	left, right := room.SplitAcross(min(room.Width*listPercent/100, maxListWidth))
	return screen.Beside(p.drawLists(f, left, true), side(right))
}

// dense gives the lists all the room that the detail can spare. A request gets enough to be
// approved as it stands, unless that is over half: one so long is opened in full to be read.
func (p *Panels) dense(f *screen.Frame, room screen.Area) []string {
	needs := p.detail.Needs(room.Width)
	least := max(needs, leastDetail)
	if needs > (room.Height+2)/2 || p.detail.Payload {
		least = max(room.Height/3, leastDetail)
	} else if row := p.selection.Row(); needs == 0 && row != nil && row.Finished() {
		least = leastFinished
	}
	upper, _ := room.Split(max(room.Height-least, listHeight(room)))
	lines := p.drawLists(f, upper, false)
	_, lower := room.Split(len(lines))
	return append(lines, p.drawDetail(f, lower, tightest(lower, needs))...)
}

// tightest frames the detail only if that hides none of a request that needs so many lines.
func tightest(room screen.Area, needs int) detail.Style {
	if room.Height < framedFrom || room.Height == needs {
		return detail.Ruled
	}
	return detail.Tight
}

func (p *Panels) drawLists(f *screen.Frame, room screen.Area, fill bool) []string {
	lines := p.lists.View(f, room, lists.Style{Fill: fill, Dense: p.density.dense()})
	if used, _ := room.Split(len(lines)); !p.underDialog {
		f.OnWheel(used, p.selection.Move)
	}
	return lines
}

// side draws the detail, and the preview if that is open. The preview never takes a request's place.
func (p *Panels) side(f *screen.Frame, room screen.Area) []string {
	short, asks := room.Height < 2*screen.DenseBelow, p.selection.Request() != nil
	switch {
	case !p.Previewing(), short && asks && p.underDialog:
		return p.drawDetail(f, room, detail.Framed)
	case short && !asks:
		return p.preview.View(p.env, room)
	case short:
		needs := p.detail.Needs(room.Width)
		upper, lower := room.Split(max(min(needs+1, room.Height/2), min(leastDetail, room.Height)))
		style := detail.Tight
		if upper.Height <= needs {
			style = tightest(upper, needs)
		}
		return append(p.drawDetail(f, upper, style), p.preview.View(p.env, lower)...)
	default:
		upper, lower := room.Split(room.Height * 2 / 5)
		return append(p.drawDetail(f, upper, detail.Framed), p.preview.View(p.env, lower)...)
	}
}

func (p *Panels) drawDetail(f *screen.Frame, room screen.Area, style detail.Style) []string {
	if p.selection.Row() == nil {
		return p.empty(room)
	}
	return p.detail.View(f, room, style)
}

// empty stands in for the detail when nothing is selected, and says what to do next.
func (p *Panels) empty(room screen.Area) []string {
	title, words := p.whenEmpty()
	if live, _, _ := p.env.Store.Count(); live == 0 {
		title, words = "Waiting for the bridge", ""
	} else if p.underDialog && p.selection.RowAt(0) != nil { // the cursor goes to a row only once the dialog has closed
		title, words = "Nothing is selected", ""
	} else if p.env.Store.Rows.Query() != "" {
		title, words = filter.NoMatch(p.env)
	}
	return p.env.Empty(room, title, words)
}
