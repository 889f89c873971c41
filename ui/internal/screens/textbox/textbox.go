// Package textbox is the dialog that asks for some text: a reason, a comment or a name.
package textbox

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
)

// Setup says what the text is for.
type Setup struct {
	// Title is foreign text. Verb is what enter does, and Text what the box starts with.
	Title, Verb, Text string
	Required, OneLine bool
	// Off, if set, says why the text cannot be submitted now, or nothing.
	Off func() string
	// Submit must call done, now or later. The box closes only if it worked, so that a failure loses no text.
	Submit func(text string, done func(worked bool)) tea.Cmd
}

type box struct {
	dialog.Base
	setup   Setup
	input   *editor.Editor
	sending bool
	typing  dialog.Typing
}

// New returns the dialog, to open over the top screen.
func New(env *screen.Env, setup Setup) screen.Screen {
	newEditor := editor.New
	if setup.OneLine {
		newEditor = editor.NewLine
	}
	return &box{Base: dialog.Over(env), setup: setup, input: newEditor(setup.Text)}
}

func (b *box) off() string {
	if b.setup.Off == nil || b.sending {
		return ""
	}
	return b.setup.Off()
}

func (b *box) Actions() []screen.Action {
	cancel := dialog.Cancel(func() { b.Env.Stack.Close(b) })
	if b.sending {
		cancel.Hint = "close" // what has been sent cannot be called back
		return []screen.Action{cancel}
	}
	enter := screen.Action{Binding: screen.Fixed(b.setup.Verb, "enter"), Needs: b.typing.EnterNeeds(), Off: b.off(), Run: b.submit}
	if b.setup.OneLine {
		return []screen.Action{enter, cancel}
	}
	return []screen.Action{enter, cancel, dialog.NewLine(b.input.BreakLine)}
}

func (b *box) Type(key tea.KeyMsg, midWord bool) bool {
	if !b.sending {
		if b.typing.Note(key, midWord && b.input.Text() == ""); !b.input.Edit(key) {
			b.Env.Notice.Warn("The paste has too many lines, so its end was left out")
		}
	}
	return true
}

func (b *box) submit() tea.Cmd {
	switch text := strings.TrimSpace(b.input.Text()); {
	case b.typing.WarnIfStray(b.Env.Notice, b.setup.Verb):
	case text == "" && b.setup.Required:
		b.Env.Notice.Warn("Type something first, or press esc")
	default:
		b.sending = true
		return b.setup.Submit(text, func(worked bool) {
			if b.sending = false; worked {
				b.Env.Stack.Close(b)
			}
		})
	}
	return nil
}

func (b *box) View(f *screen.Frame, room screen.Area) []string {
	return b.Draw(f, room, func(layout page.Layout) dialog.Form {
		form := dialog.Form{Title: paint.Line(b.setup.Title), Off: b.off()}
		if b.sending {
			form.Note = "sending…"
		}
		form.AddInput(layout, page.Pointer(layout.Theme, true), b.input)
		return form
	})
}
