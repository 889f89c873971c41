package quit

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/operations"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// busy is the screen that stays until the long work has ended.
type busy struct {
	screen.Pager
	env *screen.Env
	// failed is how many operations had failed when the screen opened.
	failed int
}

func (*busy) Modal() {}

func (b *busy) Sync(underDialog bool) tea.Cmd {
	switch {
	case underDialog:
	case b.env.Operations.Failed() > b.failed:
		b.env.Stack.Close(b) // the dashboard stays, or nobody could read why
	case len(b.env.Operations.Running()) == 0:
		b.env.Stack.Close(b)
		return onceSaved(b.env)
	}
	return nil
}

func (b *busy) Actions() []screen.Action {
	cancelAll := screen.Action{Binding: screen.Fixed("cancel it and quit", "enter"), Needs: keyguard.TimeToRead, Run: screen.Do(func() {
		for _, o := range b.env.Operations.Running() {
			o.Cancel()
		}
	})}
	stay := dialog.Cancel(func() { b.env.Stack.Close(b) })
	stay.Hint = "stay"
	return append([]screen.Action{cancelAll, stay}, b.Moves()...)
}

func (b *busy) View(f *screen.Frame, room screen.Area) []string {
	l := b.env.Layout(room)
	f.Legible = room.Height >= paint.MinBoxHeight
	lines := append(l.Prose("The dashboard quits when this work has ended.", ""), "")
	for _, o := range b.env.Operations.Running() {
		lines = append(lines, operations.Line(b.env, o, l.Width))
	}
	return b.Draw(f, room, b.env.Theme, "Quit", scroll.Lines(lines...))
}
