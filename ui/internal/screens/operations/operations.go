// Package operations shows the long work that runs, and is the dialog that cancels some.
package operations

import (
	"slices"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/operation"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Binding opens the dialog.
var Binding = keymap.Binding{Name: "cancel_work", Keys: []string{"O"}, Group: keymap.Looking, Hint: "cancel", Help: "Cancel long work, such as a set-up"}

// Off says why the dialog cannot open now, if it cannot.
func Off(env *screen.Env) string {
	return screen.OffIf(len(env.Operations.Running()) == 0, "No long work is running")
}

type chooser struct {
	dialog.Base
	// listed are fixed as it opens, so that one that ends does not put another under the cursor.
	listed []*operation.Operation
	cursor list.List
}

// New returns the dialog, to open over the top screen.
func New(env *screen.Env) screen.Screen {
	return &chooser{Base: dialog.Over(env), listed: slices.Clone(env.Operations.Running())}
}

func (c *chooser) runs(o *operation.Operation) bool {
	return slices.Contains(c.Env.Operations.Running(), o)
}

func (c *chooser) Actions() []screen.Action {
	closeIt := func() { c.Env.Stack.Close(c) }
	cancel := screen.Action{
		Binding: screen.Fixed("cancel it", "enter"), Needs: keyguard.NoRepeat,
		Off: screen.OffIf(len(c.listed) == 0 || !c.runs(c.listed[c.cursor.At]), "It has ended"),
		Run: screen.Do(func() {
			c.listed[c.cursor.At].Cancel()
			closeIt()
		}),
	}
	own := []screen.Action{cancel, dialog.Close(closeIt)}
	return append(own, dialog.Arrows(func(by int) { c.cursor.Move(by, len(c.listed)) })...)
}

func (c *chooser) View(f *screen.Frame, room screen.Area) []string {
	return c.Draw(f, room, func(layout page.Layout) dialog.Form {
		form := dialog.Form{Title: "Cancel long work"}
		for i, o := range c.listed {
			pointer := page.Pointer(layout.Theme, i == c.cursor.At)
			width := layout.Width - paint.Width(pointer)
			line := layout.Muted.Paint(paint.Cut("ended: "+paint.Line(o.Title), width))
			if c.runs(o) {
				line = Line(c.Env, o, width)
			}
			if form.Add(scroll.Lines(pointer + line)); i == c.cursor.At {
				form.Focus()
			}
		}
		return form
	})
}
