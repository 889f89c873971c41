package page

import (
	"cmp"
	"slices"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/diff"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// colouredBytes is how much of a diff's start has syntax colour. A page lays out
// thousands of lines just to count them, and a request must not wait for their colours.
const colouredBytes = 8 << 10

// change lays out an edit, a write or a patch.
func (l Layout) change(detail model.Detail) scroll.Text {
	file, patch := detail.Content.File, cmp.Or(detail.Diff, detail.Content.Patch)
	note := l.Item("", detail.DiffNote, l.Muted)
	if file == nil {
		return slices.Concat(note, l.diff("", patch))
	}
	name := l.Item("", file.Path, l.Accent)
	if text := l.Patch(file.Path, patch); len(text) > 0 {
		return slices.Concat(name, note, text)
	}
	var body scroll.Text
	if file.Body != nil {
		// With nothing to compare it with, it is not drawn as added lines, which would read as a new file.
		body = l.Item("", *file.Body, "")
		if detail.DiffNote == "" {
			note = l.Item("", difftext.UnknownBefore, l.Muted)
		}
	}
	return slices.Concat(name, note, body, l.diff(file.Path, difftext.Edits(file.Edits)))
}

// Patch lays out a diff of any length, in git's format or an agent's own. The
// path, which may be empty, only chooses the colours: the caller names the file.
func (l Layout) Patch(path, patch string) scroll.Text {
	return l.diff(path, difftext.WithoutNames(patch))
}

func (l Layout) diff(path, patch string) scroll.Text {
	var text scroll.Text
	for _, block := range difftext.Blocks(path, patch) {
		style := diff.Style{Theme: l.Theme, Width: l.Width, Compact: true, NoSyntax: block.Offset >= colouredBytes}
		guess := max(block.Count, block.Bytes/max(l.Width, 1))
		text = append(text, scroll.Later(guess, func() []string { return slices.Concat(style.Draw(block)...) }))
	}
	return text
}
