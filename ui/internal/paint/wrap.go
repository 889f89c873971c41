package paint

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Span is safe text in one ink.
type Span struct {
	Text string
	Ink  Ink
}

// Wrap breaks one line into pieces of at most width cells, after a space where
// it can. It drops nothing, not even that space, and always returns a piece.
func Wrap(width int, spans ...Span) []string {
	var whole strings.Builder
	for _, span := range spans {
		whole.WriteString(span.Text)
	}
	var pieces []string
	painted := 0 // bytes of spans[0]
	for rest := whole.String(); rest != "" || pieces == nil; {
		length := pieceLength(rest, width)
		rest = rest[length:]
		var piece strings.Builder
		for length > 0 {
			take := min(length, len(spans[0].Text)-painted)
			piece.WriteString(spans[0].Ink.Paint(spans[0].Text[painted : painted+take]))
			length -= take
			if painted += take; painted == len(spans[0].Text) {
				spans, painted = spans[1:], 0
			}
		}
		pieces = append(pieces, piece.String())
	}
	return pieces
}

// pieceLength returns how many bytes of s go on the next line.
func pieceLength(s string, width int) int {
	used, afterSpace := 0, 0
	for i := 0; i < len(s); {
		size, cells := 1, 1
		if s[i] >= utf8.RuneSelf || i+1 < len(s) && s[i+1] >= utf8.RuneSelf {
			cluster, clusterCells := ansi.FirstGraphemeCluster(s[i:], ansi.GraphemeWidth)
			size, cells = len(cluster), clusterCells
		}
		if used += cells; used > width && i > 0 {
			if afterSpace > 0 {
				return afterSpace
			}
			return i
		}
		if s[i] == ' ' && used > width/3 {
			afterSpace = i + size
		}
		i += size
	}
	return len(s)
}

// Paragraphs wraps safe text that may contain line feeds.
func Paragraphs(text string, ink Ink, width int) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, Wrap(width, Span{strings.TrimSuffix(line, "\n"), ink})...)
	}
	return lines
}

// ParagraphsUpTo wraps safe text to at most limit lines, and says whether that cut it.
func ParagraphsUpTo(text string, width, limit int) (lines []string, cut bool) {
	lines = Paragraphs(text, "", width)
	if len(lines) <= limit {
		return lines, false
	}
	lines[limit-1] = Cut(lines[limit-1]+lines[limit]+"…", width)
	return lines[:limit], true
}

// Hang puts first before the first line and rest before each other, in place.
func Hang(first, rest string, lines []string) []string {
	for i := range lines {
		lines[i], first = first+lines[i], rest
	}
	return lines
}

// Item wraps safe text beside a painted mark, such as a bullet.
func Item(mark, text string, ink Ink, width int) []string {
	indent := Width(mark)
	return Hang(mark, Spaces(indent), Paragraphs(text, ink, width-indent))
}

// CutPoint returns where to cut a huge line, so that its first piece has at most limit bytes.
// That is after a space if one is near, and never inside a character.
func CutPoint(line string, limit int) int {
	const near = 64
	if len(line) <= limit {
		return len(line)
	}
	from := max(limit-near, 0)
	if space := strings.LastIndexByte(line[from:limit], ' '); space >= 0 {
		return from + space + 1
	}
	end := limit
	for end > limit-utf8.UTFMax && !utf8.RuneStart(line[end]) {
		end--
	}
	return end
}
