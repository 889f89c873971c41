// Package grants is the dialog that shows exactly what "always allow" would grant.
package grants

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Setup says what is on offer, and what to do with the choice.
type Setup struct {
	Grants []model.Grant
	// Confirm is the binding that opened the dialog. Its key confirms, as enter does.
	Confirm keymap.Binding
	// Warnings are those on the request. With any, confirming is a second press.
	Warnings []string
	// Off says why the request cannot be approved now, or nothing.
	Off       func() string
	Send      func(model.Answer) tea.Cmd
	Cancelled func()
}

type chooser struct {
	dialog.Base
	setup   Setup
	choices list.List
	ticked  []bool
	// reached is the furthest grant that the cursor has been drawn on.
	reached int
}

// New returns the dialog, to open over the request in full.
func New(env *screen.Env, setup Setup) screen.Screen {
	c := &chooser{Base: dialog.Over(env), setup: setup}
	for _, grant := range setup.Grants {
		c.ticked = append(c.ticked, !grant.ChangesMode)
	}
	return c
}

// toggle keeps a change of mode apart: ticking one clears the rest, and the other way round.
func (c *chooser) toggle() {
	at, offered := c.choices.At, c.setup.Grants
	if c.ticked[at] = !c.ticked[at]; !c.ticked[at] {
		return
	}
	for i, grant := range offered {
		if i != at && (grant.ChangesMode || offered[at].ChangesMode) {
			c.ticked[i] = false
		}
	}
}

func (c *chooser) chosen() []int {
	var indexes []int
	for i, ticked := range c.ticked {
		if ticked {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (c *chooser) whyNotReady() string {
	switch chosen := c.chosen(); {
	case len(chosen) == 0:
		return "Tick what to grant with space; a change of mode is never ticked for you"
	case c.Clipped && c.reached < chosen[len(chosen)-1]:
		return "More is granted below; move down to read it first"
	default:
		return ""
	}
}

func (c *chooser) Actions() []screen.Action {
	confirm := screen.Action{
		Binding: screen.Hinted(c.setup.Confirm, "confirm"), Needs: keyguard.TimeToRead, Off: cmp.Or(c.setup.Off(), c.whyNotReady()),
		Run: func() tea.Cmd {
			c.Env.Stack.Close(c)
			return c.setup.Send(model.Answer{Outcome: model.Approved, Grants: c.chosen()})
		},
	}
	if len(c.setup.Warnings) > 0 {
		confirm.Needs = keyguard.SecondPress
	}
	enter := confirm
	enter.Binding = screen.Fixed("", "enter")
	if c.Env.Keys.Key(c.setup.Confirm) == "" {
		enter.Hint = confirm.Hint
	}
	cancel := dialog.Cancel(func() {
		c.Env.Stack.Close(c)
		c.setup.Cancelled()
	})
	own := []screen.Action{confirm, enter, dialog.Tick("tick", c.toggle), cancel}
	return slices.Concat(own, dialog.Choosing(&c.choices, len(c.ticked), c.toggle), c.Scrolling())
}

func (c *chooser) View(f *screen.Frame, room screen.Area) []string {
	c.reached = max(c.reached, c.choices.At)
	return c.Draw(f, room, c.form)
}

func (c *chooser) form(layout page.Layout) dialog.Form {
	form := dialog.Form{Title: "Approve, and always allow", Off: c.setup.Off()}
	if len(c.setup.Warnings) > 0 {
		form.Add(layout.Item(layout.WarningSign(), c.setup.Warnings[0], layout.Bad))
	}
	for i, grant := range c.setup.Grants {
		mark := dialog.Mark(layout.Theme, i == c.choices.At, true, c.ticked[i])
		indent := paint.Spaces(paint.Width(mark))
		form.Add(layout.Item(mark, grant.Allows, layout.Strong))
		form.Add(layout.Item(indent, "Stored: "+grant.Stored, layout.Muted))
		if grant.ChangesMode {
			form.Add(scroll.Lines(paint.Item(indent, "⚠ changes the permission mode", layout.Urgent, layout.Width)...))
		}
		if i == c.choices.At {
			form.Focus()
		}
	}
	return form
}
