package screen

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Pager is embedded by a screen that is one text in a box.
type Pager struct {
	view scroll.View
	// clipped says that some of the text was out of view when it was last drawn.
	clipped bool
}

// Sync implements [Screen].
func (*Pager) Sync(bool) tea.Cmd { return nil }

// Moves returns the actions that scroll the text.
func (p *Pager) Moves() []Action { return TextMoves(&p.view, p.clipped) }

// Draw shows a text under a title.
func (p *Pager) Draw(f *Frame, room Area, theme *paint.Theme, title string, text scroll.Text) []string {
	f.OnWheel(room, func(steps int) { p.view.Scroll(steps * WheelLines) })
	window := p.view.Show(text, max(room.Height-2, 0))
	p.clipped = window.Above+window.Below > 0
	box := paint.Box{Title: theme.Strong.Paint(title), Note: theme.Muted.Paint(window.Note()), Ink: theme.Accent, Width: room.Width}
	return box.Around(window.Lines, room.Height)
}
