package paint

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/internal/text/lazy"
	"github.com/agenttui/agenttui/model"
)

// Line makes foreign text safe to draw on one line.
func Line(s string) string {
	if isPlain(s) {
		return s
	}
	return steady(model.Line(s))
}

// isPlain reports whether s is printable ASCII, as nearly all text is.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// steady drops the marks that restyle or join emoji. Terminals disagree on the
// width of such sequences, but not on that of their parts. It must follow
// [model.Text], which spells these marks out anywhere else.
func steady(s string) string {
	var previous rune
	return strings.Map(func(r rune) rune {
		skinTone := r >= 0x1f3fb && r <= 0x1f3ff && previous >= 0x2600
		if r == '\ufe0f' || r == '\u200d' || skinTone {
			return -1
		}
		previous = r
		return r
	}, s)
}

// Width returns the number of cells that s takes.
func Width(s string) int {
	if isPlain(s) {
		return len(s)
	}
	return ansi.StringWidth(s)
}

// Cut shortens s to at most width cells, and marks the cut.
func Cut(s string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(s, width, "…")
}

// Clip is [Cut] with no mark, for a part of something that has its mark elsewhere.
func Clip(s string, width int) string { return ansi.Truncate(s, max(width, 0), "") }

// CutStart is [Cut] for plain text whose end matters more than its start.
func CutStart(s string, width int) string {
	used := Width(s)
	if used <= width {
		return s
	}
	end := ansi.TruncateLeft(s, used-width+1, "…")
	if Width(end) > width { // the cut fell inside a wide character
		end = ansi.TruncateLeft(s, used-width+2, "…")
	}
	return Cut(cmp.Or(end, "…"), width)
}

// Fit cuts or pads s to exactly width cells.
func Fit(s string, width int) string {
	s, padding := fit(s, width)
	return s + padding
}

// fit is [Fit] in two parts, which a caller can join with more in one allocation.
func fit(s string, width int) (cut, padding string) {
	used := Width(s)
	if used > width {
		s = Cut(s, width)
		used = Width(s)
	}
	return s, Spaces(width - used)
}

// Spread puts left and right at the two ends of a line. Left gives way first.
func Spread(left, right string, width int) string {
	room := width - Width(right) - 1
	if right == "" || room < 0 {
		return Fit(left+right, width)
	}
	left, padding := fit(left, room)
	return left + padding + " " + right
}

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Dotted joins the parts that are not empty.
func Dotted(parts ...string) string {
	var out string
	for _, part := range parts {
		if out != "" && part != "" {
			out += " · "
		}
		out += part
	}
	return out
}

var colourSequence = lazy.Regexp("\x1b\\[[0-9;:]{0,64}m")

// maxCarried bounds the colour state that one captured line hands to the next.
const maxCarried = 256

// Captured makes the lines of another terminal safe to draw, keeping their
// colours and nothing else. Each line that it returns stands alone.
func (t *Theme) Captured(lines []string) []string {
	safe := make([]string, len(lines))
	var carried string
	for i, line := range lines {
		out, from := carried, 0
		for _, match := range colourSequence().FindAllStringIndex(line, -1) {
			out += Line(line[from:match[0]])
			from = match[1]
			if sequence := line[match[0]:from]; t.colour {
				out += sequence
				if strings.HasPrefix(sequence, "\x1b[0") || len(carried) > maxCarried {
					carried = ""
				}
				carried += sequence
			}
		}
		safe[i] = out + Line(line[from:])
		if carried != "" {
			safe[i] += reset
		}
	}
	return safe
}
