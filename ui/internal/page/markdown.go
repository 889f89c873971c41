package page

import (
	"strings"

	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Markdown gives headings, lists and code a little shape, and hides no word.
func (l Layout) Markdown(text string) scroll.Text {
	fenced := false
	return l.inChunks(strings.TrimSpace(text), func(c chunk) func() []string {
		startsFenced := fenced
		for line := range strings.Lines(c.text) {
			fenced = fenced != isFence(line)
		}
		return func() []string { return l.markdownLines(l.Text(c.text), startsFenced) }
	})
}

func isFence(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), "```") }

func (l Layout) markdownLines(text string, fenced bool) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		words := strings.TrimLeft(line, " ")
		indent := line[:min(len(line)-len(words), l.Width/2)]
		mark, rest, _ := strings.Cut(words, " ")
		switch {
		case isFence(line):
			fenced = !fenced
			lines = append(lines, paint.Paragraphs(line, l.Muted, l.Width)...)
		case fenced:
			lines = append(lines, paint.Wrap(l.Width, paint.Span{Text: line, Ink: l.Flag})...)
		case rest != "" && strings.Trim(mark, "#") == "":
			lines = append(lines, paint.Paragraphs(rest, l.Key, l.Width)...)
		case rest != "" && isBullet(mark):
			hang := len(indent) + len(mark) + 1
			lines = append(lines, paint.Hang(indent+l.Accent.Paint(mark)+" ", paint.Spaces(hang), paint.Wrap(l.Width-hang, l.inline(rest)...))...)
		default:
			lines = append(lines, paint.Wrap(l.Width, l.inline(line)...)...)
		}
	}
	return lines
}

func isBullet(mark string) bool {
	return mark == "-" || mark == "*" || len(mark) > 1 && len(mark) <= 3 && strings.TrimLeft(mark, "0123456789") == "."
}

// inline colours what lies between backquotes.
func (l Layout) inline(line string) []paint.Span {
	var spans []paint.Span
	for {
		before, rest, _ := strings.Cut(line, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !closed {
			return append(spans, paint.Span{Text: line})
		}
		spans = append(spans, paint.Span{Text: before}, paint.Span{Text: "`" + code + "`", Ink: l.Flag})
		line = after
	}
}
