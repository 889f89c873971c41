package makerule

import (
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	// usualHeight is the height of the dialog where there is room, so that it stays put while its preview changes.
	usualHeight = 21
	// leastBeneath is the least height at which the screen beneath is worth showing.
	leastBeneath = 6
)

// View shares the room with the screen beneath, which shows the request, unless the dialog needs it all.
func (m *maker) View(f *screen.Frame, room screen.Area) []string {
	s := sheet{maker: m, Layout: page.Layout{Theme: m.Env.Theme, Width: room.Width - paint.BoxMargin}}
	upper, lower := room.Split(room.Height - max(usualHeight, len(s.lay(0).lines)+2))
	var beneath []string
	if upper.Height >= leastBeneath {
		beneath, room = m.Beneath.View(f, upper), lower
		f.DropClicks()
	}
	f.OnWheel(room, func(steps int) { m.scroll.Scroll(steps * screen.WheelLines) })
	inner := max(room.Height-2, 0)
	s.Dense = len(s.lay(0).lines) > inner
	window := m.show(s.lay(inner), inner)
	f.Shown, f.Legible = screen.Shown{Row: rowset.ID{Machine: m.machine}, Choice: m.shown}, m.read && m.typing == nil

	box := paint.Box{Title: s.Urgent.Paint(paint.Line(m.title)), Note: s.Muted.Paint(window.Note()), Ink: s.Urgent, Width: room.Width}
	if m.saving {
		box.Note = s.Muted.Paint("saving…")
	}
	return append(beneath, box.Around(window.Lines, room.Height)...)
}

// show returns the part of the text that is in view, which has the cursor if there is one.
// Each new choice is read from the top.
func (m *maker) show(text laidOut, height int) scroll.Window {
	var change model.RuleChange
	if m.hasForms() {
		change = m.draft.change(m.draft.form)
	}
	if id := identity(change); id != m.shown || m.typing != nil {
		m.shown, m.read = id, false
		m.scroll.Top()
		m.scroll.Scroll(max(text.cursor+1-height, 0))
	}
	window := m.scroll.Show(scroll.Lines(text.lines...), height)
	m.Clipped = window.Above+window.Below > 0
	m.read = m.read || m.previews.of(change) != nil && window.Below == 0
	return window
}
