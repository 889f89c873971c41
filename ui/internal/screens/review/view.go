package review

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

const (
	// besideFrom is the least width at which the files go beside the diff, and aboveFrom the least height at which they go above it.
	besideFrom, aboveFrom = 100, 18
	// listMargin is what the list's borders, marks and counts take beside a name.
	listMargin, minListWidth = 19, 28
)

// View implements [screen.Screen].
func (r *review) View(f *screen.Frame, room screen.Area) []string {
	f.Shown, f.Legible = screen.Shown{Row: r.session.id()}, true
	if on := r.doc.item().comment; on != nil {
		f.Shown.Choice = string(on.ID)
	}
	top := r.summary(room.Width)
	top = top[:min(len(top), max(room.Height-paint.MinBoxHeight, 0))]
	_, room = room.Split(len(top))
	listed := len(r.doc.files) > 1 && !r.hideFiles
	switch {
	case len(r.doc.files) == 0:
		return append(top, r.empty(room)...)
	case listed && room.Width >= besideFrom:
		left, right := room.SplitAcross(min(max(r.doc.nameWidth+listMargin, minListWidth), room.Width*3/10))
		return append(top, screen.Beside(r.fileList(f, left), r.diff(f, right))...)
	case listed && room.Height >= aboveFrom:
		upper, lower := room.Split(min(len(r.doc.files)+2, room.Height/4))
		return slices.Concat(top, r.fileList(f, upper), r.diff(f, lower))
	default:
		return append(top, r.diff(f, room)...)
	}
}

// summary says whose changes these are and which, and warns if they may be out of date.
func (r *review) summary(width int) []string {
	theme, read := r.env.Theme, r.doc.reading
	left, right := theme.Strong.Paint(r.session.name()), ""
	if read != nil && read.err == nil {
		left += theme.Muted.Paint(" · "+r.scopeWords(read)+" · "+page.Count(read.stat.Files, "file")+" ") + page.Layout{Theme: theme}.LineCounts(read.stat.Added, read.stat.Removed)
	}
	if r.source.busy && read != nil {
		right = theme.Muted.Paint("reading… ")
	} else if r.doc.comments > 0 {
		right = theme.Asking.Paint(page.Count(r.doc.comments, "comment")) + " "
	}
	lines := []string{paint.Spread(" "+left, right, width)}
	if r.source.moved.stale && r.source.scope() != oneRequest {
		lines = append(lines, paint.Cut(theme.Urgent.Paint(" ⚠ The session has moved on. Press "+r.env.Keys.ToPress(readAgain)+" to read its files again."), width))
	}
	return lines
}

func (r *review) scopeWords(read *reading) string {
	switch row := r.session.live(); {
	case read.scope == oneRequest && row != nil && row.Request(r.source.request) != nil:
		return "what this request would change"
	case read.scope == oneRequest:
		return "what an ended request asked to change"
	case read.scope == sinceLook:
		return "since the last look, " + page.Age(r.env.Loop.Age(r.draft.Looked().Add(r.env.Store.Skew(r.session.opened.Machine)))) + " ago"
	case !screen.TurnOver(row):
		return "so far, against " + paint.Line(read.base)
	default:
		return "against " + paint.Line(read.base)
	}
}

// empty stands in for the diff when it has no files, and says why.
func (r *review) empty(room screen.Area) []string {
	l := r.env.Layout(room)
	lines := l.Blocks(l.Prose("Reading the diff…", l.Muted))
	if read := r.doc.reading; read != nil && read.err != nil {
		lines = l.Blocks(l.Prose("No diff can be shown", l.Strong), l.Warning(sentence(read.err.Error())))
	} else if read != nil && read.scope == sinceLook {
		lines = l.Blocks(l.Prose("Nothing has changed since the last look", l.Strong), l.Prose("Press "+r.env.Keys.ToPress(narrow)+" for the whole diff.", l.Muted), r.doc.notes(l))
	} else if read != nil {
		lines = l.Blocks(l.Prose("No file has changed", l.Strong), r.doc.notes(l))
	}
	return paint.Box{Ink: l.Border, Width: room.Width}.Around(lines, room.Height)
}

func (r *review) diff(f *screen.Frame, room screen.Area) []string {
	d, theme, inner := &r.doc, r.env.Theme, max(room.Width-3, 1)
	d.resize(page.Layout{Theme: theme, Width: inner}, room.Height-2)
	f.OnWheel(room, func(steps int) { d.scroll(steps * screen.WheelLines) })
	spots, noteRows := d.window(), len(d.notes(d.layout))
	lines := make([]string, len(spots))
	for y, s := range spots {
		it := d.part(s.partRef)[s.item]
		note := s.partRef == partRef{} && s.item == 0 && s.row < noteRows
		current := s.partRef == d.at.partRef && s.item == d.at.item && !note && (!it.spaced || s.row < len(it.rows)-1)
		lines[y] = r.pointed(paint.Fit(it.rows[s.row], inner), current)
		f.OnClick(screen.Area{X: room.X, Y: room.Y + 1 + y, Width: room.Width, Height: 1}, func() { d.at, d.y = s, y })
	}
	top := d.file()
	if len(spots) > 0 {
		top = d.files[spots[0].file] // the title stands for the heading that has scrolled away
	}
	box := paint.Box{
		Title: theme.Strong.Paint(paint.CutStart(top.name(), room.Width-6)), Ink: theme.Accent, Width: room.Width,
		Note: theme.Muted.Paint(fmt.Sprintf("file %d of %d", d.at.file+1, len(d.files))),
	}
	lines = box.Tight(lines, room.Height)
	if len(spots) == d.height && d.height > 1 {
		y := 1 + int(d.progress()*float64(d.height-1))
		lines[y] = strings.TrimSuffix(lines[y], box.Ink.Paint("│")) + box.Ink.Paint("█")
	}
	return lines
}

// pointed puts the cursor's mark, or room for it, before a row.
func (r *review) pointed(row string, current bool) string {
	if !current {
		return " " + row
	}
	return r.env.Theme.Selected.Under(r.env.Theme.Key.Paint("▌") + row)
}

func (r *review) fileList(f *screen.Frame, room screen.Area) []string {
	d, theme := &r.doc, r.env.Theme
	r.files.At = d.at.file
	shown, note := list.Window(&r.files, d.files, max(room.Height-2, 1))
	first := d.at.file - slices.Index(shown, d.file())
	f.OnWheel(room, func(steps int) { d.toFile(d.at.file + steps) })
	lines := make([]string, len(shown))
	for y, file := range shown {
		lines[y] = r.pointed(fileRow(theme, file, room.Width-3), file == d.file())
		f.OnClick(screen.Area{X: room.X, Y: room.Y + 1 + y, Width: room.Width, Height: 1}, func() { d.toFile(first + y) })
	}
	box := paint.Box{Title: theme.Strong.Paint("Files"), Note: theme.Muted.Paint(note), Ink: theme.Border, Width: room.Width}
	if r.source.scope() != oneRequest {
		box.Title += theme.Muted.Paint(fmt.Sprintf(" · %d/%d viewed", d.viewed, len(d.reading.files)))
	}
	return box.Tight(lines, room.Height)
}

func fileRow(theme *paint.Theme, f *file, width int) string {
	letter, ink := page.FileMark(theme, f.Status)
	tick, nameInk, facts := " ", paint.Ink(""), page.Layout{Theme: theme}.LineCounts(f.Added, f.Removed)
	if f.viewed {
		tick, nameInk = theme.Good.Paint("✓"), theme.Muted
	}
	if len(f.comments) > 0 {
		facts = strings.TrimSpace(theme.Asking.Paint("≡"+strconv.Itoa(len(f.comments))) + " " + facts)
	}
	folder, name := path.Split(paint.CutStart(f.name(), width-paint.Width(facts)-6))
	if _, whole, _ := strings.Cut(folder, "/"); strings.HasPrefix(folder, "…") {
		folder = "…/" + whole // half of a folder's name says nothing
	}
	return paint.Spread(tick+" "+ink.Paint(letter)+" "+theme.Muted.Paint(folder)+nameInk.Paint(name), facts+" ", width)
}
