package detail

import (
	"cmp"
	"slices"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Style is how the panel uses its room.
type Style int

// The styles.
const (
	Framed Style = iota
	// Shrunk is framed, and takes only the lines that it needs.
	Shrunk
	// Tight is framed, with no blank lines.
	Tight
	// Ruled is tight, with one rule in place of the frame.
	Ruled
)

func (p *Panel) surroundings(room screen.Area, style Style) surroundings {
	layout := p.env.Layout(room)
	layout.Squeeze, layout.Dense = p.Zoomed, layout.Dense || style >= Tight
	return surroundings{layout, p.env, p.selected.Row(), p.Content()}
}

// Needs returns the height at which a [Ruled] panel shows the whole of the open request, or 0 if none is selected.
func (p *Panel) Needs(width int) int {
	if p.selected.Request() == nil {
		return 0
	}
	s := p.surroundings(screen.Area{Width: width}, Ruled)
	head, _ := p.head(s).Len()
	text, _ := p.text(s.Layout).Len()
	return 1 + head + text
}

// View draws the selected row, which must not be nil.
func (p *Panel) View(f *screen.Frame, room screen.Area, style Style) []string {
	s, inner := p.surroundings(room, style), max(room.Height-2, 0)
	if style == Ruled {
		inner = max(room.Height-1, 0)
	}
	box := paint.Box{Title: p.title(s.row), Ink: s.Border, Width: room.Width}
	var lines, context []string
	if p.hasRequest() {
		lines, box.Note = p.showRequest(s, inner, style)
		if style != Shrunk { // there a dialog sits beneath, and must not move
			// It takes only the lines that are left, so its coming can neither move the request nor hide any of it.
			context = p.context(s, inner-len(lines)-1)
		}
	} else {
		lines, box.Note = p.showSession(s, inner)
	}
	f.Legible = p.reader.loaded != nil && inner > 0
	if p.Warned() {
		box.Ink = s.Bad
	} else if p.Zoomed {
		box.Ink = s.Accent
	}
	if style == Shrunk {
		room.Height = min(room.Height, len(lines)+2)
	}
	return enclose(box, style, lines, context, room.Height)
}

// enclose draws the box. The agent wrote the context, so only the box's own edge can set that apart from the request.
func enclose(box paint.Box, style Style, lines, context []string, height int) []string {
	const title = "This session so far"
	draw, divider := box.Around, box.Divider(title)
	if style == Ruled {
		draw, divider = box.Under, paint.Box{Title: title, Ink: box.Ink, Width: box.Width}.Rule()
	}
	if len(context) == 0 {
		return draw(lines, height)
	}
	if context[0] == "" { // the gap goes above the divider
		lines, context = append(lines, ""), context[1:]
	}
	boxed := draw(slices.Concat(lines, []string{""}, context), height)
	boxed[1+len(lines)] = divider
	return boxed
}

// showRequest returns the lines in view of a row that is shown with a request, and a note for the box's edge.
func (p *Panel) showRequest(s surroundings, height int, style Style) (lines []string, note string) {
	covered := slices.Concat(p.head(s), p.text(s.Layout))
	tail := p.tail(s)
	window := p.Scroll.Show(append(covered, scroll.Lines(tail...)...), height)
	hidden := window.Below - len(tail) // an approval does not cover the tail
	p.Drawn = Drawn{Whole: window.Above == 0 && hidden <= 0 && !p.Payload, Above: window.Above > 0, Below: hidden > 0}
	switch {
	case hidden > 0 && p.selected.Request() != nil:
		note = s.Urgent.Paint("↓ "+window.About()+page.Count(hidden, "more line")+" hidden") + "  " + p.env.Hint(screen.ScrollDown)
	case p.Warned():
		note = s.Bad.Paint(p.reader.warned)
	case style != Ruled || !p.Drawn.Whole: // just above a request, a count would seem to be of its lines
		note = s.Muted.Paint(window.Note())
	}
	return window.Lines, note
}

// showSession is showRequest for any other row. One that is too long shows some of each part, until it is scrolled or opened in full.
func (p *Panel) showSession(s surroundings, height int) (lines []string, note string) {
	session := p.sessionPage(s.row, s.Layout)
	head, text := s.sessionHead(session), session.whole
	if p.Payload {
		text = scroll.Lines(s.Blocks(s.IDs(&s.row.Session), []string{s.toggle(true)})...)
	}
	window := p.Scroll.Show(append(scroll.Lines(head...), text...), height)
	p.Drawn = Drawn{Above: window.Above > 0, Below: window.Below > 0}
	if p.Zoomed || p.Payload || window.Above > 0 || window.Below == 0 {
		return window.Lines, s.Muted.Paint(window.Note())
	}
	return append(head, session.fitted.at(height-len(head), session.Fit)...), p.env.Hint(Open)
}

func (p *Panel) title(row *rowset.Row) string {
	name := page.NameOf(row, "")
	rest := paint.Dotted(paint.Line(row.Branch), cmp.Or(page.ShortModel(&row.Session), paint.Line(string(row.Agent))), page.Tokens(row.ContextTokens), page.Address(row.Pane))
	if fold := p.selected.Fold(); fold != nil {
		name, rest = page.NameOfFold(fold), page.Count(fold.Requests(), "identical request")
	}
	return p.env.Theme.Strong.Paint(name.String()) + p.env.Theme.Muted.Paint(" · "+rest)
}
