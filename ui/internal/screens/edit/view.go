package edit

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/editor/external"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Sync comes before each frame, whether or not that has the box.
func (b *box) Sync(bool) tea.Cmd {
	b.inView = false
	return b.Base.Sync(true)
}

func (b *box) View(f *screen.Frame, room screen.Area) []string {
	lines := b.Draw(f, room, b.form)
	f.Legible = room.Height >= legibleFrom // whatever this leaves out is shown before it is sent
	b.inView = !b.Clipped
	return lines
}

func (b *box) form(layout page.Layout) dialog.Form {
	form := dialog.Form{Title: "Edit the command", Off: b.off()}
	switch b.activity {
	case checking:
		form.Note = "checking…"
	case sending:
		form.Note = "sending…"
	default:
	}
	if b.noEdit != "" && form.Off == "" {
		form.Title = "Say what to run instead"
		form.Add(b.explainDenial(layout))
	}
	if b.text.Input == nil {
		form.Add(layout.Item("", b.text.WhyFixed("command")+". Press "+external.Key+" for your editor.", layout.Urgent))
		form.Add(scroll.Lines(b.refusalLines(layout)...))
		form.Add(showCommand(layout, model.Content{Tool: b.setup.Content.Tool, Command: b.text.String()}))
		return form
	}
	form.AddMarkedInput(layout, editor.Marks{First: layout.Muted.Paint("$ "), Later: "  ", Wrapped: layout.Muted.Paint("↳ ")}, b.text.Input)
	if b.refusal != "" {
		form.Add(scroll.Lines(b.refusalLines(layout)...))
		form.Focus()
	}
	return form
}

func (b *box) refusalLines(layout page.Layout) []string {
	if b.refusal == "" {
		return nil
	}
	return layout.Warning(b.refusal)
}

func (b *box) explainDenial(layout page.Layout) scroll.Text {
	return layout.Item("", "This will deny the request and tell the agent to run your text instead: "+b.noEdit+".", layout.Urgent)
}
