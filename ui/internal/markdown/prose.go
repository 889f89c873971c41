package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/ui/internal/paint"
)

// prose is lines of safe words, before they are wrapped.
type prose [][]paint.Span

// wrap differs from [paint.Wrap] in that it drops the space that it breaks at, and
// cuts only a word that is wider than a line. A table's columns depend on both.
func (p prose) wrap(width int) []string {
	var lines []string
	for _, spans := range p {
		for from := (place{}); ; {
			to := from.lineEnd(spans, width)
			lines = append(lines, painted(spans, from, to))
			if from = to.pastSpaces(spans); from.span == len(spans) {
				break
			}
		}
	}
	return lines
}

// measure returns the widths of the longest line and the longest word.
func (p prose) measure() (line, word int) {
	for _, spans := range p {
		var whole strings.Builder
		for _, span := range spans {
			whole.WriteString(span.Text)
		}
		line = max(line, paint.Width(whole.String()))
		for field := range strings.SplitSeq(whole.String(), " ") {
			word = max(word, paint.Width(field))
		}
	}
	return line, word
}

// place is a byte of one span, or the start of the span after the last.
type place struct{ span, at int }

// next returns the place of the following character, and the width of this one.
func (p place) next(spans []paint.Span) (place, int) {
	text := spans[p.span].Text[p.at:]
	size, cells := 1, 1
	if text[0] >= utf8.RuneSelf || len(text) > 1 && text[1] >= utf8.RuneSelf {
		cluster, clusterCells := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		size, cells = len(cluster), clusterCells
	}
	if size == len(text) {
		return place{span: p.span + 1}, cells
	}
	return place{p.span, p.at + size}, cells
}

func (p place) isSpace(spans []paint.Span) bool { return spans[p.span].Text[p.at] == ' ' }

func (p place) pastSpaces(spans []paint.Span) place {
	for p.span < len(spans) && p.isSpace(spans) {
		if p.at++; p.at == len(spans[p.span].Text) {
			p = place{span: p.span + 1}
		}
	}
	return p
}

// lineEnd returns where a line that starts here ends.
func (p place) lineEnd(spans []paint.Span, width int) place {
	start, wordEnd, inWord := p, p, false
	for used := 0; p.span < len(spans); {
		next, cells := p.next(spans)
		isSpace := p.isSpace(spans)
		if inWord && (isSpace || cells > 1) { // scripts of wide characters break anywhere
			wordEnd = p
		}
		if used += cells; used > width && p != start {
			if wordEnd != start {
				return wordEnd
			}
			return p
		}
		p, inWord = next, !isSpace
	}
	return p
}

func painted(spans []paint.Span, from, to place) string {
	var line strings.Builder
	for ; from.span < to.span; from = (place{span: from.span + 1}) {
		line.WriteString(spans[from.span].Ink.Paint(spans[from.span].Text[from.at:]))
	}
	if to.at > 0 {
		line.WriteString(spans[to.span].Ink.Paint(spans[to.span].Text[from.at:to.at]))
	}
	return line.String()
}
