package start

import "github.com/agenttui/agenttui/ui/internal/screen"

// failurePage shows the whole of why a start failed.
type failurePage struct {
	screen.Pager
	env  *screen.Env
	text string
}

func (*failurePage) Modal() {}

func (p *failurePage) Actions() []screen.Action {
	back := screen.Action{Binding: screen.Fixed("back", "esc", errorKey), Run: screen.Do(func() { p.env.Stack.Close(p) })}
	return append([]screen.Action{back, p.env.CopyAction("the error", p.text)}, p.Moves()...)
}

func (p *failurePage) View(f *screen.Frame, room screen.Area) []string {
	return p.Draw(f, room, p.env.Theme, "Why it did not start", p.env.Layout(room).Item("", p.text, ""))
}
