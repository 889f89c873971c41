package page

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/lazy"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// numberedFrom is the least width at which a diff has room for line numbers.
const numberedFrom = 48

var hunkHeader = lazy.Regexp(`^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@`)

// change lays out an edit, a write or a patch.
func (l Layout) change(detail model.Detail) scroll.Text {
	file, diff := detail.Content.File, cmp.Or(detail.Diff, detail.Content.Patch)
	note := l.Item("", detail.DiffNote, l.Muted)
	if file == nil {
		return slices.Concat(note, l.diff(diff))
	}
	name := l.Item("", file.Path, l.Accent)
	if diff = withoutFileHeader(diff); diff != "" {
		return slices.Concat(name, note, l.diff(diff))
	}
	var body scroll.Text
	if file.Body != nil {
		// With nothing to compare it with, it is not drawn as added lines, which would read as a new file.
		body = l.Item("", *file.Body, "")
		if detail.DiffNote == "" {
			note = l.Item("", "The file's earlier content is not known. This is all of its new content:", l.Muted)
		}
	}
	return slices.Concat(name, note, body, l.diff(bareDiff(file.Edits)))
}

// Patch lays out a diff of any length, in git's format or an agent's own. The
// path, which may be empty, only chooses the colours: the caller names the file.
func (l Layout) Patch(_, patch string) scroll.Text { return l.diff(withoutFileHeader(patch)) }

func withoutFileHeader(diff string) string {
	if lines := strings.SplitN(diff, "\n", 3); len(lines) == 3 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") {
		return lines[2]
	}
	return diff
}

// bareDiff shows edits from the request alone, with no file to compare them with.
func bareDiff(edits []model.Edit) string {
	var diff strings.Builder
	add := func(sign, text string) {
		for line := range strings.Lines(text) {
			diff.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	for _, edit := range edits {
		if edit.All {
			diff.WriteString("Everywhere in the file:\n")
		}
		add("-", edit.Old)
		add("+", edit.New)
	}
	return diff.String()
}

// diffPlace is what the lines of a diff so far say about the next one.
type diffPlace struct {
	oldLine, newLine int
	numbered         bool
	// sign and number are those of the latest line. The sign is '@' for a hunk's
	// header, and zero for a line that is no part of a file.
	sign   byte
	number int
}

// step moves past the start of a line.
func (p *diffPlace) step(line string, wantNumbers bool) {
	p.sign, p.number = cmp.Or(line, " ")[0], p.newLine
	switch p.sign {
	case '+':
		p.newLine++
	case '-':
		p.number = p.oldLine
		p.oldLine++
	case ' ':
		p.oldLine++
		p.newLine++
	default:
		p.sign = 0
		if hunk := hunkHeader().FindStringSubmatch(line); hunk != nil && wantNumbers {
			p.oldLine, _ = strconv.Atoi(hunk[1])
			p.newLine, _ = strconv.Atoi(hunk[2])
			p.sign, p.numbered = '@', true
		}
	}
}

func (l Layout) diff(diff string) scroll.Text {
	var place diffPlace
	return l.inChunks(diff, func(c chunk) func() []string {
		start, continues := place, c.continues
		for line := range strings.Lines(c.text) {
			if !continues {
				place.step(strings.TrimSuffix(line, "\n"), l.Width >= numberedFrom)
			}
			continues = false
		}
		return func() []string { return l.diffChunk(c, start) }
	})
}

func (l Layout) diffChunk(c chunk, place diffPlace) []string {
	var lines []string
	for line := range strings.Lines(c.text) {
		line = strings.TrimSuffix(line, "\n")
		afterHunk := place.numbered
		if !c.continues {
			place.step(line, l.Width >= numberedFrom)
		}
		switch {
		case place.sign == 0:
			lines = append(lines, l.Prose(line, l.Muted)...)
		case place.sign != '@':
			lines = append(lines, l.diffLine(line, place, c.continues)...)
		case afterHunk:
			lines = append(lines, l.Muted.Paint("   …"))
		}
		c.continues = false
	}
	return lines
}

// diffLine lays out a line of a file, or the rest of one that an earlier chunk began.
func (l Layout) diffLine(line string, place diffPlace, continues bool) []string {
	var ink paint.Ink
	switch place.sign {
	case '+':
		ink = l.Added
	case '-':
		ink = l.Removed
	}
	var gutter string
	if place.numbered {
		gutter = fmt.Sprintf("%4d ", place.number)
	}
	wrapped := paint.Spaces(len(gutter)) + l.Muted.Paint("↳")
	first := wrapped
	if !continues {
		first, line = l.Muted.Paint(gutter)+ink.Paint(string(place.sign)), line[min(len(line), 1):]
	}
	return paint.Hang(first, wrapped, paint.Wrap(l.Width-len(gutter)-1, paint.Span{Text: l.Text(line), Ink: ink}))
}
