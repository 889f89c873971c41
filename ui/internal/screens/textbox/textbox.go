// Package textbox is the dialog that asks for some text: a reason, a reply or a folder.
package textbox

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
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
	// edited says that a key has reached the text since the box opened.
	edited bool
	// stray says that the text followed the dialog's key as one word, as when
	// "Do it" is typed in the wrong pane.
	stray bool
	// warned says that the person has been told so, and has typed nothing since.
	warned bool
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
	enter := screen.Action{Binding: screen.Fixed(b.setup.Verb, "enter"), Off: b.off(), Run: b.submit}
	if !b.edited || b.warned {
		enter.Needs = keyguard.NoRepeat // it may be a repeat of the enter that opened the box, or that brought the warning
	}
	if b.setup.OneLine {
		return []screen.Action{enter, cancel}
	}
	return []screen.Action{enter, cancel, {Binding: screen.Fixed("new line", "ctrl+j", "alt+enter"), Run: screen.Do(b.input.BreakLine)}}
}

func (b *box) Type(key tea.KeyMsg, midWord bool) bool {
	if !b.sending {
		b.warned = false
		b.stray = b.stray || midWord && b.input.Text() == "" && len(key.Runes) == 1
		if b.edited = true; !b.input.Edit(key) {
			b.Env.Notice.Warn("The paste has too many lines, so its end was left out")
		}
	}
	return true
}

func (b *box) submit() tea.Cmd {
	switch text := strings.TrimSpace(b.input.Text()); {
	case b.stray && !b.warned:
		b.warned = true
		b.Env.Notice.Warn("That began like typing meant for another pane; press enter again to " + b.setup.Verb)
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
