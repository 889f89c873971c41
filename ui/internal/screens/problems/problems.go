// Package problems is the screen that shows whole what the banner may have had to cut.
package problems

import (
	"slices"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Binding opens the screen.
var Binding = keymap.Binding{Name: "problems", Keys: []string{"!"}, Group: keymap.Looking, Hint: "more", Help: "Read or dismiss the banner"}

type report struct {
	screen.Pager
	env *screen.Env
}

// New returns the screen.
func New(env *screen.Env) screen.Screen { return &report{env: env} }

// Is reports whether a screen is this one, which makes the banner needless.
func Is(s screen.Screen) bool {
	_, is := s.(*report)
	return is
}

func (*report) Modal() {}

func (r *report) Actions() []screen.Action {
	closeIt := screen.Do(func() { r.env.Stack.Close(r) })
	actions := []screen.Action{{Binding: screen.Back, Run: closeIt}, {Binding: screen.Hinted(Binding, ""), Run: closeIt}, {Binding: screen.Hinted(screen.Quit, ""), Run: closeIt}}
	known := r.env.Store.Problems
	if slices.ContainsFunc(known.List(), func(p store.Problem) bool { return p.Dismissible }) {
		actions = append(actions, screen.Action{Binding: screen.Fixed("dismiss", "enter"), Needs: keyguard.NoTyping, Run: screen.Do(func() {
			if known.Dismiss(); len(known.List()) == 0 {
				r.env.Stack.Close(r)
			}
		})})
	}
	return append(actions, r.Moves()...)
}

func (r *report) View(f *screen.Frame, room screen.Area) []string {
	layout := r.env.Layout(room)
	var parts []scroll.Text
	for _, problem := range r.env.Store.Problems.List() {
		part := layout.Item(layout.Bad.Paint("⚠ "), problem.Text, "")
		if problem.Dismissible {
			part = append(part, layout.Item("  ", "This one can be dismissed.", layout.Muted)...)
		}
		parts = append(parts, part)
	}
	if parts == nil {
		parts = append(parts, layout.Item("", "Nothing is wrong.", layout.Muted))
	}
	return r.Draw(f, room, layout.Theme, "Problems", layout.Parts(parts...))
}
