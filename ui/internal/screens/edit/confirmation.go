package edit

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// legibleFrom is the least height that shows a warning and the start of the command.
const legibleFrom = 5

// confirmation shows the whole request as it was edited, and takes the press that sends it.
type confirmation struct {
	screen.Pager
	box      *box
	warnings []string

	// text is laid out once for each layout, since a command can be long.
	text   scroll.Text
	layout page.Layout
}

func (*confirmation) Modal() {}

func (c *confirmation) Sync(bool) tea.Cmd { return c.box.Sync(true) }

func (c *confirmation) Actions() []screen.Action {
	stack := c.box.Env.Stack
	send := func() tea.Cmd {
		stack.Close(c)
		return c.box.send()
	}
	needs := keyguard.TimeToRead
	if len(c.warnings) > 0 {
		needs = keyguard.SecondPress
	}
	return append([]screen.Action{
		{Binding: screen.Fixed(c.box.verb(), "enter"), Needs: needs, Off: c.box.off(), Run: send},
		{Binding: screen.Fixed("edit again", "esc"), Run: screen.Do(func() { stack.Close(c) })},
	}, c.Moves()...)
}

// Type goes back to the box, so that the end of a second line of stray typing confirms nothing.
func (c *confirmation) Type(key tea.KeyMsg, _ bool) bool {
	if len(key.Runes) == 0 {
		return false
	}
	c.box.Env.Stack.Close(c)
	c.box.Env.Notice.Warn("Not sent: that looked like typing, so this is the edit box again")
	c.box.unsure = true
	return true
}

func (c *confirmation) View(f *screen.Frame, room screen.Area) []string {
	b := c.box
	f.Legible = room.Height >= legibleFrom
	if layout := b.Env.Layout(room); layout != c.layout {
		c.text, c.layout = c.layOut(layout), layout
	}
	text, title := c.text, "Approve this command?"
	if off := b.off(); off != "" {
		text = append(scroll.Lines(c.layout.Warning(off)...), text...)
	}
	if b.noEdit != "" {
		title = "Deny, and suggest this command?"
	}
	return c.Draw(f, room, b.Env.Theme, paint.Dotted(title, b.setup.Name), text)
}

func (c *confirmation) layOut(layout page.Layout) scroll.Text {
	b := c.box
	var above, asked scroll.Text
	if b.noEdit != "" {
		above = b.explainDenial(layout)
	}
	for _, warning := range c.warnings {
		above = append(above, scroll.Lines(layout.Warning(warning)...)...)
	}
	edited := b.setup.Content
	edited.Command, edited.Description = b.text.String(), "" // the agent's account is of its own command
	if edited.Command != b.setup.Content.Command {
		asked = layout.Item(layout.Muted.Paint("In place of: "), b.setup.Content.Command, layout.Muted)
	}
	folder := layout.Item(layout.Muted.Paint("Folder: "), b.setup.Folder, layout.Muted)
	return layout.Parts(above, showCommand(layout, edited), append(folder, asked...))
}

// showCommand lays out a request. A command that looks like JSON is shown too, though an agent's would not be.
func showCommand(layout page.Layout, content model.Content) scroll.Text {
	if !model.IsEnvelope(content.Command) {
		return layout.Request(model.Detail{Content: content})
	}
	command := layout.Item(layout.Muted.Paint("$ "), content.Command, "")
	content.Command = ""
	return append(command, layout.Request(model.Detail{Content: content})...)
}
