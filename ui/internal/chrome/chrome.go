// Package chrome draws what surrounds every screen: the header, the banner and the footer.
package chrome

import (
	"slices"
	"strconv"

	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/problems"
)

// The least size at which anything is drawn.
const (
	MinWidth  = 30
	MinHeight = 9
)

// Chrome draws the top screen of an environment's stack with all that surrounds it.
type Chrome struct {
	*screen.Env
	// Label stands beside the program's name.
	Label string
	// Tabs are the bindings that go to the stack's views, in the same order.
	Tabs []keymap.Binding
}

// View draws a whole frame.
func (c *Chrome) View(f *screen.Frame, width, height int) string {
	if width < MinWidth || height < MinHeight {
		return c.Theme.Frame([]string{paint.Cut("Too small; make it larger", width)})
	}
	top := append([]string{c.header(f, width)}, c.banner(width, height/5)...)
	bottom := c.longNotice(width, min(height/5, 3))
	body := c.Stack.Top().View(f, screen.Area{Y: len(top), Width: width, Height: height - len(top) - max(len(bottom), 1)})
	if bottom == nil {
		bottom = []string{c.footer(width)} // last, since an action may be off for what the screen has just drawn
	}
	return c.Theme.Frame(slices.Concat(top, body, bottom))
}

// banner tells of each problem for as long as it lasts, in at most limit lines.
func (c *Chrome) banner(width, limit int) []string {
	if problems.Is(c.Stack.Top()) {
		return nil
	}
	all := c.Store.Problems.List()
	var lines []string
	more := len(all) > limit
	for _, problem := range all[:min(len(all), limit)] {
		wrapped, cut := paint.ParagraphsUpTo("⚠ "+paint.Line(problem.Text), width-2, max(limit/len(all), 1))
		lines, more = append(lines, wrapped...), more || cut || problem.Dismissible
	}
	if more {
		lines = c.withKeyForMore(lines, len(all)-limit, width-2, limit)
	}
	for i, line := range lines {
		lines[i] = c.Theme.Alarm.Paint(paint.Fit(" "+line, width))
	}
	return lines
}

// withKeyForMore ends a banner with the key that shows it whole, and a count of the problems left out.
func (c *Chrome) withKeyForMore(lines []string, leftOut, width, limit int) []string {
	words := problems.Binding.Hint
	if leftOut > 0 {
		words = strconv.Itoa(leftOut) + " " + words
	}
	hint := "[" + c.Keys.ToPress(problems.Binding) + " " + words + "]"
	if len(lines) < limit && paint.Width(lines[len(lines)-1]+hint) >= width {
		lines = append(lines, "")
	}
	lines[len(lines)-1] = paint.Spread(lines[len(lines)-1], hint, width)
	return lines
}
