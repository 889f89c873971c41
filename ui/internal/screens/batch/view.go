package batch

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	// signWidth is that of the sign before each item, which says whether it is in or out.
	signWidth = 2
	columnGap = 2
)

// source is everything that the text depends on.
type source struct {
	layout  page.Layout
	height  int
	stage   stage
	dropped int
}

func (c *confirmation) View(f *screen.Frame, room screen.Area) []string {
	c.layOut(source{c.Env.Layout(room), max(room.Height-2, 0), c.stage, c.dropped})
	// The selected session is confirmed beneath its row, like any short dialog. A list has the screen, so that none of its lines moves.
	length, _ := slices.Concat(c.sheet.covered, c.sheet.rest).Len()
	if !c.isAboutTheSelectedRow() || length+2 > room.Height/2 {
		return c.box(f, room)
	}
	upper, lower := room.Split(room.Height - length - 2)
	lines := c.Beneath.View(f, upper)
	f.DropClicks()
	return append(lines, c.box(f, lower)...)
}

func (c *confirmation) isAboutTheSelectedRow() bool {
	selected, _ := c.Env.Stack.Selection()
	return len(c.items) == 1 && c.items[0].Request == nil && selected != nil && selected.Ref() == c.items[0].Row.Ref()
}

func (c *confirmation) box(f *screen.Frame, room screen.Area) []string {
	theme, inner := c.Env.Theme, max(room.Height-2, 0)
	f.OnWheel(room, func(steps int) { c.sheet.view.Scroll(steps * screen.WheelLines) })
	window := c.sheet.show(inner)
	// Each page must be on screen for long enough before a key turns it, or confirms.
	f.Shown, f.Legible = screen.Shown{Choice: strconv.Itoa(window.Above)}, c.stage == asking && inner > 0
	box := paint.Box{Title: theme.Urgent.Paint(c.title()), Note: theme.Muted.Paint(window.Note()), Ink: theme.Urgent, Width: room.Width}
	return box.Around(window.Lines, room.Height)
}

func (c *confirmation) title() string {
	count := len(c.included())
	title := c.phrase(c.setup.Verb, count)
	switch {
	case c.stage == reporting:
		return c.phrase(c.setup.Past, len(c.results().done)) + " of " + strconv.Itoa(count)
	case c.stage == sending:
		return title + " · sending…"
	case count == 0:
		title = "Nothing to " + strings.ToLower(c.setup.Verb)
	}
	if left := len(c.items) - count - c.dropped; left > 0 {
		title += fmt.Sprintf(" · %d left out", left)
	}
	if c.dropped > 0 {
		title += fmt.Sprintf(" · %d dropped out", c.dropped)
	}
	return title
}

// layOut makes the text anew if its source has changed. An item that drops out keeps its place, so that no line moves.
func (c *confirmation) layOut(from source) {
	s, l := &c.sheet, from.layout
	if from == s.from {
		return
	}
	if from.layout != s.from.layout || from.height != s.from.height {
		s.restart()
	}
	switch s.from = from; c.stage {
	case readingRequests:
		s.covered, s.rest = nil, scroll.Lines(l.Muted.Paint("Reading the requests…"))
	case reporting:
		s.covered, s.rest = nil, c.reportText(l)
		s.view.Top()
	default:
		s.covered, s.rest = c.groupsText(l, false), c.leftOutText(l)
		if length, _ := s.covered.Len(); length > from.height {
			s.covered = c.groupsText(l, true)
		}
		if len(s.covered) > 0 {
			s.rest = l.Parts(s.rest)
		}
	}
}

// joined puts a blank line between parts, where the layout has room for one.
func joined(l page.Layout, parts ...scroll.Text) scroll.Text {
	text := l.Parts(parts...)
	if l.Dense || len(text) == 0 {
		return text
	}
	return text[1:]
}

// groupsText lists what will be done: each request in full, and beneath it who asks and where.
func (c *confirmation) groupsText(l page.Layout, inColumns bool) scroll.Text {
	parts := make([]scroll.Text, len(c.groups))
	for i, g := range c.groups {
		if g.detail == nil {
			parts[i] = described(l, g.items, c.setup.Remark)
			continue
		}
		heading := l.Strong.Paint(paint.Line(g.detail.Content.Tool))
		if len(g.items) > 1 {
			heading += l.Muted.Paint(" ×" + strconv.Itoa(len(g.items)))
		}
		dense := l
		dense.Dense, dense.Squeeze = true, true
		parts[i] = slices.Concat(scroll.Lines(paint.Cut(heading, l.Width)), dense.Request(*g.detail), scroll.Lines(places(l, g.items, inColumns)...))
	}
	if len(parts) > 0 {
		parts = slices.Insert(parts, 0, l.Item("", c.setup.Note, l.Muted), quoted(l, c.setup.Text))
	}
	return joined(l, parts...)
}

// quoted is the start of a text, which leaves room for the items beneath it.
func quoted(l page.Layout, text string) scroll.Text {
	const maxLines = 3
	lines, cut := l.Item(l.Accent.Paint("› "), text, "").Head(maxLines)
	if cut {
		lines = append(lines, l.Muted.Paint("  …"))
	}
	return scroll.Lines(lines...)
}

// places lists each item's name and whole folder, one to a line or in as many columns as fit.
func places(l page.Layout, items []*Item, inColumns bool) (lines []string) {
	folderWidth, named := 0, !inColumns
	for _, item := range items {
		folder, _ := item.folder(l)
		// Where room is short, names that only repeat their folders are left out.
		folderWidth, named = max(folderWidth, paint.Width(folder)), named || item.name != path.Base(folder)
	}
	nameWidth := 0
	if named {
		nameWidth = nameColumn(l, items)
	}
	cellWidth, columns := signWidth+nameWidth+folderWidth+columnGap, 1
	if inColumns {
		columns = max((l.Width+columnGap)/cellWidth, 1)
	}
	for across := range slices.Chunk(items, columns) {
		cell := across[0].place(l, nameWidth)
		for i, item := range across[1:] {
			cell[0] = paint.Fit(cell[0], (i+1)*cellWidth) + item.place(l, nameWidth)[0]
		}
		lines = append(lines, cell...)
	}
	return lines
}

// nameColumn is the room for the items' names, and the gap after them.
func nameColumn(l page.Layout, items []*Item) (width int) {
	for _, item := range items {
		width = max(width, paint.Width(item.name))
	}
	return min(width, l.Width/2) + columnGap
}

func (item *Item) folder(l page.Layout) (string, paint.Ink) {
	if item.Request == nil {
		return l.Folder(item.Row, "")
	}
	return l.Folder(item.Row, cmp.Or(item.read.folder, item.Request.Cwd))
}

// place is an item's name and folder, after its sign.
func (item *Item) place(l page.Layout, nameWidth int) []string {
	sign, nameInk := l.Muted.Paint("· "), paint.Ink("")
	folder, folderInk := item.folder(l)
	if item.out != "" {
		sign, nameInk, folderInk = l.Bad.Paint("✗ "), l.Muted, l.Muted
	}
	mark := sign + nameInk.Paint(paint.Fit(paint.Cut(item.name, nameWidth-columnGap), nameWidth))
	return paint.Hang(mark, paint.Spaces(paint.Width(mark)), paint.Wrap(l.Width-paint.Width(mark), paint.Span{Text: folder, Ink: folderInk}))
}

// described lists items with their folders, what each is about, and whatever note says of it.
func described(l page.Layout, items []*Item, note func(*Item) string) scroll.Text {
	var lines []string
	nameWidth, indent := nameColumn(l, items), paint.Spaces(2*signWidth)
	for _, item := range items {
		lines = append(lines, item.place(l, nameWidth)...)
		for _, summary := range item.summaries() {
			lines = append(lines, indent+paint.Cut(paint.Line(summary), l.Width-len(indent)))
		}
		if words := note(item); words != "" {
			lines = append(lines, paint.Item(indent, paint.Line(words), l.Urgent, l.Width)...)
		}
	}
	return scroll.Lines(lines...)
}

// summaries are the item's request in one line, or else each of its row's, or else what the row says.
func (item *Item) summaries() (lines []string) {
	if item.Request != nil {
		return []string{item.Request.Summary}
	}
	for _, request := range item.Row.Requests {
		lines = append(lines, "Asks "+request.Summary)
	}
	if words := cmp.Or(item.Row.Summary, item.Row.Reason); lines == nil && words != "" {
		return []string{words}
	}
	return lines
}

func (c *confirmation) leftOutText(l page.Layout) scroll.Text {
	out := slices.DeleteFunc(slices.Clone(c.items), func(item *Item) bool { return item.out == "" })
	return section(l, "Left out", out, func(item *Item) string { return item.out })
}

func (c *confirmation) reportText(l page.Layout) scroll.Text {
	r := c.results()
	return joined(l,
		section(l, "Not "+strings.ToLower(c.setup.Past), r.failed, func(item *Item) string { return item.err.Error() }),
		section(l, "Unconfirmed", r.unconfirmed, func(*Item) string { return "the connection fell, so it may or may not have arrived" }),
		section(l, c.setup.Past, r.done, c.setup.Remark),
		c.leftOutText(l),
	)
}

func section(l page.Layout, heading string, items []*Item, note func(*Item) string) scroll.Text {
	if len(items) == 0 {
		return nil
	}
	return append(scroll.Lines(l.Strong.Paint(fmt.Sprintf("%s (%d)", heading, len(items)))), described(l, items, note)...)
}
