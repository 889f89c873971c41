package operations

import (
	"strconv"

	"github.com/agenttui/agenttui/ui/internal/operation"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Progress returns at most limit lines that tell of the work that runs, for the foot of every screen.
func Progress(env *screen.Env, width, limit int) []string {
	running := env.Operations.Running()
	var lines []string
	for i, o := range running[:min(len(running), limit)] {
		var right string
		if left := len(running) - limit; left > 0 && i == limit-1 {
			right = env.Theme.Muted.Paint("+"+strconv.Itoa(left)+" more") + "  "
		}
		if _, modal := env.Stack.Top().(screen.Modal); i == 0 && !modal {
			right += env.Theme.Hint(env.Keys.ToPress(Binding), Binding.Hint) + " "
		}
		lines = append(lines, paint.Spread(" "+Line(env, o, width-paint.Width(right)-3), right, width))
	}
	return lines
}

// Line tells of one operation: what it is, for how long it has run, and its latest step.
func Line(env *screen.Env, o *operation.Operation, width int) string {
	step := paint.Line(o.Step)
	if o.Cancelled {
		step = "cancelling"
	}
	figures := paint.Dotted(page.Age(env.Loop.Age(o.Started)), step)
	return paint.Cut(env.Theme.Accent.Paint("● ")+paint.Line(o.Title)+"  "+env.Theme.Muted.Paint(figures), width)
}
