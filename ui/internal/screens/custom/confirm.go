package custom

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
)

// confirmation shows a prepared job, and starts just what it shows.
type confirmation struct {
	dialog.Base
	job job
}

func newConfirmation(j job) *confirmation {
	return &confirmation{Base: dialog.Over(j.runner.env), job: j}
}

func (c *confirmation) Actions() []screen.Action {
	closeIt := func() { c.Env.Stack.Close(c) }
	run := screen.Action{Binding: screen.Fixed("run", "enter"), Needs: keyguard.TimeToRead, Run: func() tea.Cmd {
		closeIt()
		return c.job.start()
	}}
	return []screen.Action{run, dialog.Cancel(closeIt)}
}

func (c *confirmation) View(f *screen.Frame, room screen.Area) []string {
	lines := c.Draw(f, room, func(layout page.Layout) dialog.Form {
		form := dialog.Form{Title: "Run " + paint.Line(c.job.title()) + "?"}
		form.Add(layout.Item(layout.Muted.Paint("$ "), shellquote.Line(c.job.program.Argv...), layout.Strong))
		form.Add(layout.Item(layout.Muted.Paint("in "), c.job.program.Dir, layout.Muted))
		return form
	})
	f.Shown, f.Legible = screen.Shown{Row: c.job.row.Ref()}, room.Height >= paint.MinBoxHeight
	return lines
}
