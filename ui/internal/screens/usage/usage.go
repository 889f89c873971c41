// Package usage is the screen of tokens and plan limits, as the agents report them.
package usage

import (
	"slices"

	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Binding opens the screen.
var Binding = keymap.Binding{Name: "usage", Keys: []string{"U"}, Group: keymap.Looking, Hint: "usage", Help: "Tokens and plan limits"}

type report struct {
	screen.Pager
	env *screen.Env
}

// New returns the screen.
func New(env *screen.Env) screen.Screen { return &report{env: env} }

func (*report) Modal() {}

func (r *report) Actions() []screen.Action {
	closeIt := screen.Do(func() { r.env.Stack.Close(r) })
	return slices.Concat([]screen.Action{
		{Binding: screen.Back, Run: closeIt},
		{Binding: screen.Hinted(Binding, ""), Run: closeIt},
		{Binding: screen.Hinted(screen.Quit, ""), Run: closeIt},
	}, r.Moves())
}

func (r *report) View(f *screen.Frame, room screen.Area) []string {
	layout := r.env.Layout(room)
	lines := layout.Blocks(limitLines(r.env, layout), tokenLines(r.env, layout))
	return r.Draw(f, room, layout.Theme, "Usage", scroll.Lines(lines...))
}
