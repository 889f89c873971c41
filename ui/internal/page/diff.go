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
)

// numberedFrom is the least width at which a diff has room for line numbers.
const numberedFrom = 48

var hunkHeader = lazy.Regexp(`^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@`)

// change lays out an edit, a write or a patch.
func (l Layout) change(detail model.Detail) []string {
	file := detail.Content.File
	diff := cmp.Or(detail.Diff, detail.Content.Patch)
	var name []string
	if file != nil {
		name = l.Prose(file.Path, l.Accent)
		diff = cmp.Or(withoutFileHeader(diff), bareDiff(file))
	}
	return slices.Concat(name, l.Prose(detail.DiffNote, l.Muted), l.diff(diff))
}

func withoutFileHeader(diff string) string {
	if lines := strings.SplitN(diff, "\n", 3); len(lines) == 3 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ") {
		return lines[2]
	}
	return diff
}

// bareDiff shows a change from the request alone, with no file to compare it with.
func bareDiff(file *model.FileChange) string {
	var diff strings.Builder
	add := func(sign, text string) {
		for line := range strings.Lines(text) {
			diff.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	if file.Body != nil {
		add("+", *file.Body)
	}
	for _, edit := range file.Edits {
		if edit.All {
			diff.WriteString("Everywhere in the file:\n")
		}
		add("-", edit.Old)
		add("+", edit.New)
	}
	return diff.String()
}

func (l Layout) diff(diff string) []string {
	var lines []string
	var oldLine, newLine int
	numbered := false
	for line := range strings.Lines(diff) {
		line = l.Text(strings.TrimSuffix(line, "\n"))
		if hunk := hunkHeader().FindStringSubmatch(line); hunk != nil && l.Width >= numberedFrom {
			oldLine, _ = strconv.Atoi(hunk[1])
			newLine, _ = strconv.Atoi(hunk[2])
			if numbered {
				lines = append(lines, l.Muted.Paint("   …"))
			}
			numbered = true
			continue
		}
		var ink paint.Ink
		number := newLine
		switch line = cmp.Or(line, " "); line[0] {
		case '+':
			ink = l.Added
			newLine++
		case '-':
			ink, number = l.Removed, oldLine
			oldLine++
		case ' ':
			oldLine++
			newLine++
		default:
			lines = append(lines, paint.Paragraphs(line, l.Muted, l.Width)...)
			continue
		}
		var gutter string
		if numbered {
			gutter = fmt.Sprintf("%4d ", number)
		}
		pieces := paint.Wrap(l.Width-len(gutter)-1, paint.Span{Text: line[1:], Ink: ink})
		lines = append(lines, paint.Hang(l.Muted.Paint(gutter)+ink.Paint(line[:1]), paint.Spaces(len(gutter))+l.Muted.Paint("↳"), pieces)...)
	}
	return lines
}
