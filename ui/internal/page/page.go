// Package page lays out the words of the detail panel: a request, a session or
// the record of how a request ended. All foreign text is made safe here.
package page

import (
	"fmt"
	"time"

	"github.com/agenttui/agenttui/ui/internal/paint"
)

const maxLabelWidth = 16

// Layout is the room and the inks that a page has.
type Layout struct {
	*paint.Theme
	Width int
	// Dense leaves out the blank lines between blocks.
	Dense bool
	// Squeeze counts a long run of blank lines in a command instead of drawing it.
	Squeeze bool
}

// Blocks joins the blocks that are not empty, each after a blank line.
func (l Layout) Blocks(blocks ...[]string) []string {
	var lines []string
	for _, block := range blocks {
		if len(block) > 0 && !l.Dense {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

// Prose wraps foreign text that is known to be short. [Layout.Item] is for any other.
func (l Layout) Prose(text string, ink paint.Ink) []string {
	return paint.Paragraphs(l.Text(text), ink, l.Width)
}

// Warning wraps foreign text beside a warning sign.
func (l Layout) Warning(text string) []string {
	return paint.Item(l.Urgent.Paint("⚠ "), l.Text(text), l.Urgent, l.Width)
}

// fact is a label and its value, both safe.
type fact struct{ label, value string }

// facts lines values up beside their labels, and leaves out the empty ones.
func (l Layout) facts(facts ...fact) []string {
	column := 0
	for _, f := range facts {
		if f.value != "" {
			column = l.widen(column, f.label)
		}
	}
	var lines []string
	for _, f := range facts {
		if f.value == "" {
			continue
		}
		label, fits := l.label(f.label, column)
		if !fits {
			lines = append(lines, paint.Paragraphs(f.label, l.Muted, l.Width)...)
		}
		lines = append(lines, paint.Item(label, f.value, "", l.Width)...)
	}
	return lines
}

// widen makes a column of labels wide enough for one more, unless that one is too long.
func (l Layout) widen(column int, label string) int {
	if width := paint.Width(label); width <= min(maxLabelWidth, l.Width/3) {
		return max(column, width)
	}
	return column
}

// label returns what goes before a value. A label that does not fit needs a line of its own.
func (l Layout) label(label string, column int) (mark string, fits bool) {
	if paint.Width(label) > column {
		return paint.Spaces(column + 2), false
	}
	return l.Muted.Paint(paint.Fit(label, column)) + "  ", true
}

// Pointer marks the current item of a list.
func Pointer(theme *paint.Theme, current bool) string {
	if current {
		return theme.Key.Paint("› ")
	}
	return "  "
}

// Age is a duration in its largest whole unit.
func Age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(d, 0)/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < day:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/day)
	}
}

// Clock is a time of day, after its date unless that is today, which is given as [time.DateOnly].
func Clock(at time.Time, today string) string {
	if at.Format(time.DateOnly) == today {
		return at.Format("15:04")
	}
	return at.Format("Jan 2 15:04")
}

// Count is a number with its noun, such as "2 lines".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
