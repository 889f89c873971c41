// Package bars draws what surrounds every screen: the header, the banner and the footer.
package bars

import (
	"slices"
	"strconv"

	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/operations"
	"github.com/agenttui/agenttui/ui/internal/screens/problems"
	"github.com/agenttui/agenttui/ui/internal/screens/usage"
)

// The least size at which anything is drawn.
const (
	MinWidth  = 30
	MinHeight = 9
)

// remarkFrom is the least height at which a remark that the header has no room for gets a line of its own.
const remarkFrom = 14

// Bars draws the top screen of an environment's stack with all that surrounds it.
type Bars struct {
	*screen.Env
	// Label stands beside the program's name.
	Label string
	// Tabs are the bindings that go to the stack's views, in the same order.
	Tabs []keymap.Binding
}

// View draws a whole frame.
func (b *Bars) View(f *screen.Frame, width, height int) string {
	if width < MinWidth || height < MinHeight {
		return b.Theme.Frame([]string{paint.Cut("Too small; make it larger", width)})
	}
	header, remark := b.header(f, width, b.remark())
	top := append([]string{header}, b.banner(width, height/5)...)
	var last []string
	if remark != "" && height >= remarkFrom {
		last = []string{paint.Spread("", remark+" ", width)}
	}
	last = append(last, operations.Progress(b.Env, width, max(height/10, 1))...)
	bottom := b.longNotice(width, min(height/5, 3))
	body := b.Stack.Top().View(f, screen.Area{Y: len(top), Width: width, Height: height - len(top) - len(last) - max(len(bottom), 1)})
	if bottom == nil {
		bottom = []string{b.footer(width)} // last, since an action may be off for what the screen has just drawn
	}
	return b.Theme.Frame(slices.Concat(top, body, last, bottom))
}

// remark is the current view's few words. Those of the first view tell of a plan limit that is near, and count what rules allowed.
func (b *Bars) remark() string {
	view := b.Stack.Current()
	if remarker, ok := view.(screen.Remarker); ok {
		return remarker.Remark()
	}
	if view != b.Stack.Views[0] {
		return ""
	}
	var spared string
	if allowed := b.Store.Rules.AllowedToday(); allowed > 0 {
		spared = b.Theme.Muted.Paint(strconv.Itoa(allowed) + " allowed by rules today")
	}
	return paint.Dotted(usage.NearLimit(b.Env), spared)
}

// banner tells of each problem for as long as it lasts, in at most limit lines.
func (b *Bars) banner(width, limit int) []string {
	if problems.Is(b.Stack.Top()) {
		return nil
	}
	all := b.Store.Problems.List()
	var lines []string
	more := len(all) > limit
	for _, problem := range all[:min(len(all), limit)] {
		wrapped, cut := paint.ParagraphsUpTo("⚠ "+paint.Line(problem.Text), width-2, max(limit/len(all), 1))
		lines, more = append(lines, wrapped...), more || cut || problem.Dismissible
	}
	if more {
		lines = b.withKeyForMore(lines, len(all)-limit, width-2, limit)
	}
	for i, line := range lines {
		lines[i] = b.Theme.Alarm.Paint(paint.Fit(" "+line, width))
	}
	return lines
}

// withKeyForMore ends a banner with the key that shows it whole, and a count of the problems left out.
func (b *Bars) withKeyForMore(lines []string, leftOut, width, limit int) []string {
	words := problems.Binding.Hint
	if leftOut > 0 {
		words = strconv.Itoa(leftOut) + " " + words
	}
	hint := "[" + b.Keys.ToPress(problems.Binding) + " " + words + "]"
	if len(lines) < limit && paint.Width(lines[len(lines)-1]+hint) >= width {
		lines = append(lines, "")
	}
	lines[len(lines)-1] = paint.Spread(lines[len(lines)-1], hint, width)
	return lines
}
