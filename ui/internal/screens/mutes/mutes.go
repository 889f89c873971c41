// Package mutes is the dialog that mutes a class of sessions, and that shows and undoes every mute.
package mutes

import (
	"context"
	"path"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

// Binding opens the dialog.
var Binding = keymap.Binding{Name: "mute", Keys: []string{"M"}, Group: keymap.Sessions, Hint: "mute", Help: "Mute or unmute sessions"}

// Action returns the action that opens the dialog for a row, which may be nil. It calls confirmed as a choice is sent.
func Action(env *screen.Env, row *rowset.Row, confirmed func()) screen.Action {
	action := screen.Action{Binding: Binding, Needs: keyguard.NoTyping, Run: screen.Do(func() { env.Stack.Open(open(env, row, confirmed)) })}
	if row == nil && len(env.Store.Mutes()) == 0 {
		action.Off = "Nothing is muted. Select a session to mute those like it"
	}
	return action
}

type chooser struct {
	dialog.Base
	// choices are fixed as it opens, since a short session can leave meanwhile.
	choices   []store.Mute
	cursor    list.List
	confirmed func()
}

func open(env *screen.Env, row *rowset.Row, confirmed func()) *chooser {
	c := &chooser{Base: dialog.Over(env), confirmed: confirmed}
	for _, mute := range slices.Concat(classesOf(row), env.Store.Mutes()) {
		if !slices.Contains(c.choices, mute) {
			c.choices = append(c.choices, mute)
		}
	}
	if row != nil && row.MutedBy != nil {
		c.cursor.At = max(slices.Index(c.choices, store.Mute{Machine: row.Machine, Mute: *row.MutedBy}), 0)
	}
	return c
}

// classesOf returns the classes that a row is in, narrowest first.
func classesOf(row *rowset.Row) (classes []store.Mute) {
	if row == nil {
		return nil
	}
	offer := func(isKnown bool, class model.Mute) {
		if isKnown {
			classes = append(classes, store.Mute{Machine: row.Machine, Mute: class})
		}
	}
	folder, hasFolder, hasEntrypoint := path.Clean(row.Cwd), path.IsAbs(row.Cwd), row.Entrypoint != ""
	offer(hasFolder && hasEntrypoint, model.Mute{Folder: folder, Entrypoint: row.Entrypoint})
	offer(hasFolder, model.Mute{Folder: folder, Agent: row.Agent})
	offer(hasFolder, model.Mute{Folder: folder})
	offer(hasEntrypoint, model.Mute{Entrypoint: row.Entrypoint})
	offer(true, model.Mute{Agent: row.Agent})
	return classes
}

func (c *chooser) Actions() []screen.Action {
	choice := c.choices[c.cursor.At]
	verb, done, call := "mute", "Muted ", (*bridgeclient.Client).Mute
	if slices.Contains(c.Env.Store.Mutes(), choice) {
		verb, done, call = "unmute", "Unmuted ", (*bridgeclient.Client).Unmute
	}
	confirm := screen.Action{Binding: screen.Fixed(verb, "enter"), Needs: keyguard.NoRepeat, Off: c.whyNot(choice), Run: func() tea.Cmd {
		c.Env.Stack.Close(c)
		c.confirmed()
		client := c.Env.Store.Machine(choice.Machine).Client
		return loop.Attempt(c.Env.Loop, func(ctx context.Context) error { return call(client, ctx, choice.Mute) }, func(err error) tea.Cmd {
			if err != nil {
				c.Env.Notice.Fail("Cannot "+verb, err)
			} else {
				c.Env.Notice.Done(done + describe(choice))
			}
			return nil
		})
	}}
	own := []screen.Action{confirm, dialog.Cancel(func() { c.Env.Stack.Close(c) })}
	return append(own, dialog.Choosing(&c.cursor, len(c.choices), func() {})...)
}

func (c *chooser) whyNot(choice store.Mute) string {
	switch {
	case !c.Env.Store.Live(choice.Machine):
		return "Its bridge is lost, so its mutes cannot be changed now"
	case choice.InConfig:
		return "To undo this one, remove its [[mute]] table from config.toml"
	default:
		return ""
	}
}

func (c *chooser) View(f *screen.Frame, room screen.Area) []string { return c.Draw(f, room, c.form) }

func (c *chooser) form(layout page.Layout) dialog.Form {
	form := dialog.Form{Title: "Mute", Note: "requests still show and alert", ReplacesDetail: layout.Dense}
	muted := c.Env.Store.Mutes()
	for i, choice := range c.choices {
		words := describe(choice)
		if choice.InConfig {
			words += " (config.toml)"
		}
		form.Add(layout.Item(dialog.Mark(layout.Theme, i == c.cursor.At, true, slices.Contains(muted, choice)), words, ""))
		if i == c.cursor.At {
			form.Focus()
		}
	}
	return form
}

func describe(mute store.Mute) string { return mute.String() + page.On(mute.Machine) }
