package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/diff"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

const (
	commentIndent   = 5
	maxCommentWidth = 100
	// nameBytes is more than any path has. An agent's patch can name one of any length.
	nameBytes = 4 << 10
)

func (d *document) layOut(ref partRef) []item {
	f := d.files[ref.file]
	items := f.items(ref.part)
	var rows [][]string
	if ref.part == 0 {
		rows = [][]string{d.heading(f)}
	} else {
		rows = diff.Style{Theme: d.layout.Theme, Width: d.layout.Width}.Draw(f.blocks[ref.part-1])
	}
	for i, it := range items {
		if items[i].rows = rows[it.index]; it.comment != nil {
			items[i].rows = commentRows(d.layout, it.comment)
		}
	}
	if ref == (partRef{}) {
		items[0].rows = append(d.notes(d.layout), items[0].rows...)
	}
	if last := &items[len(items)-1]; ref.part == f.parts()-1 && ref.file < len(d.files)-1 {
		last.rows, last.spaced = append(slices.Clip(last.rows), ""), true
	}
	return items
}

// notes are what the bridge said of the whole diff, or why it gave none.
func (d *document) notes(l page.Layout) (rows []string) {
	if d.reading.err != nil {
		return l.Warning("No diff can be shown: " + d.reading.err.Error())
	}
	for _, note := range d.reading.notes {
		rows = append(rows, l.Warning(sentence(note))...)
	}
	return rows
}

// sentence gives one of the bridge's notes a capital.
func sentence(note string) string {
	if note == "" || note[0] < 'a' || note[0] > 'z' || strings.HasPrefix(note, "git ") {
		return note
	}
	return strings.ToUpper(note[:1]) + note[1:]
}

// heading names a file on a rule across the view, and says what its lines do not.
func (d *document) heading(f *file) []string {
	l := d.layout
	letter, ink := page.FileMark(l.Theme, f.Status)
	rows := paint.Item(ink.Paint(letter)+" ", f.name(), l.Strong, l.Width)
	facts := l.LineCounts(f.Added, f.Removed)
	if f.viewed {
		facts = paint.Dotted(l.Good.Paint("✓ viewed"), facts)
	}
	if room := l.Width - paint.Width(rows[len(rows)-1]) - paint.Width(facts) - 3; room > 0 {
		rows[len(rows)-1] += " " + l.Muted.Paint(strings.Repeat("─", room)) + " " + facts
	}
	var renamed, empty string
	if f.OldPath != "" {
		renamed = "Renamed from " + model.Line(f.OldPath)
	}
	switch {
	case f.absent:
		empty = "This file is not in the diff. Its comments are kept."
	case f.Text == "" && renamed == "":
		empty = "No lines to show."
	}
	return slices.Concat(rows, paint.Item("  ", l.Text(renamed), l.Muted, l.Width), paint.Item("  ", l.Text(cmp.Or(sentence(f.Note), empty)), l.Muted, l.Width))
}

// name is the file's path, made safe.
func (f *file) name() string {
	return cmp.Or(paint.Line(f.Path[:min(len(f.Path), nameBytes)]), "(no name)")
}

func commentRows(l page.Layout, c *placed) []string {
	indent := min(commentIndent, l.Width/10)
	box := paint.Box{Title: "Comment", Ink: l.Variable, Width: min(l.Width-indent-1, maxCommentWidth)}
	l.Width = box.Width - paint.BoxMargin
	var quote []string
	if c.adrift() {
		box.Title = fmt.Sprintf("Comment on line %d, which is not in this diff", c.number)
		quote = paint.Item(l.Muted.Paint("> "), l.Text(strings.TrimSpace(c.Code)), l.Muted, l.Width)
	} else if c.Line == 0 {
		box.Title = "Comment on the file"
	}
	if box.Title = l.Asking.Paint(box.Title); c.unsaved {
		box.Title, box.Ink = l.Bad.Paint("Not saved")+" "+box.Title, l.Bad
	}
	lines := slices.Concat(quote, l.Prose(c.Text, ""))
	return paint.Hang(paint.Spaces(indent), paint.Spaces(indent), box.Around(lines, len(lines)+2))
}
