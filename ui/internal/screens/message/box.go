package message

import (
	"slices"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/editor/external"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const copyKey = "ctrl+y"

// purpose is what the text of a box is for.
type purpose interface {
	status() status
	// submit closes the box only once the text is safe elsewhere.
	submit(text string, closeBox func()) tea.Cmd
	// left gives the text as the box closes, by whatever way.
	left(text string)
}

// status is what a box says of its purpose now.
type status struct {
	// title is safe. verb is what enter does, and remark what will come of it.
	title, verb, remark string
	// off says why enter does nothing. warning is what must be read before it is pressed.
	off, warning string
	// sending says that the text is on its way, and cannot be changed or called back.
	sending bool
}

// box is the dialog in which a message is written.
type box struct {
	dialog.Base
	purpose  purpose
	text     editor.Exact
	typing   dialog.Typing
	inEditor bool
}

func openBox(env *screen.Env, p purpose, text string) {
	env.Stack.Open(&box{Base: dialog.Over(env), purpose: p, text: editor.NewExact(text)})
}

func (b *box) close() { b.Env.Stack.Close(b) }

// Closed implements [screen.Closer].
func (b *box) Closed() { b.purpose.left(b.text.String()) }

func (b *box) Actions() []screen.Action {
	s, leave := b.purpose.status(), dialog.Close(b.close)
	switch {
	case b.inEditor:
		return nil // any key that comes now was typed for the editor
	case s.sending:
		return []screen.Action{leave}
	}
	enter := screen.Action{Binding: screen.Fixed(s.verb, "enter"), Needs: b.typing.EnterNeeds(), Off: s.off, Run: b.submit}
	copying := b.Env.CopyAction("the message", b.text.String())
	copying.Binding = screen.Fixed("", copyKey)
	if s.off != "" {
		enter.Hint, copying.Hint = "", "copy"
	}
	if !b.typing.Begun || s.warning != "" {
		enter.Needs = keyguard.TimeToRead // there is more on screen than the person has just typed
	}
	breakLine := func() { b.Type(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\n'}}, false) }
	return []screen.Action{
		enter, leave, copying,
		dialog.NewLine(breakLine),
		external.Action(b.openEditor),
	}
}

// Type implements [screen.TextTaker].
func (b *box) Type(key tea.KeyMsg, midWord bool) bool {
	if b.inEditor || b.purpose.status().sending {
		return true
	}
	b.typing.Note(key, midWord && !b.typing.Begun)
	key.Runes = slices.DeleteFunc(slices.Clone(key.Runes), isUnsendable)
	if b.text.Input == nil {
		b.Env.Notice.Warn(b.text.WhyFixed("message") + "; press " + external.Key)
	} else {
		b.text.EditOrAppend(key)
	}
	return true
}

// isUnsendable reports whether a pasted character could act as a key in the agent's pane, for which the bridge would refuse the message.
func isUnsendable(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) }

func (b *box) submit() tea.Cmd {
	switch text := strings.TrimSpace(b.text.String()); {
	case b.typing.WarnIfStray(b.Env.Notice, b.purpose.status().verb):
	case text == "":
		b.Env.Notice.Warn("Type something first, or press esc")
	default:
		return b.purpose.submit(text, b.close)
	}
	return nil
}

func (b *box) openEditor() tea.Cmd {
	b.inEditor = true
	return external.Open(b.Env, "message.md", b.text.String(), b.editorClosed)
}

// editorClosed never sends: the session may have moved on meanwhile.
func (b *box) editorClosed(text string, err error) tea.Cmd {
	b.inEditor, b.typing = false, dialog.Typing{}
	switch unchanged := text == b.text.String(); {
	case err != nil && (unchanged || strings.TrimSpace(text) == ""):
		b.Env.Notice.Fail("The editor failed, so the text is as it was", err)
		return nil
	case err != nil:
		b.Env.Notice.Fail("The editor failed, and this is what it saved", err)
	case unchanged:
		b.Env.Notice.Warn("Nothing was changed. An editor with its own window needs its flag to wait, as in code -w")
	}
	b.text = editor.NewExact(text)
	return nil
}

func (b *box) View(f *screen.Frame, room screen.Area) []string {
	s := b.purpose.status()
	lines := b.Draw(f, room, func(l page.Layout) dialog.Form { return b.form(l, s) })
	f.Shown = screen.Shown{Choice: s.verb + s.warning}
	f.Legible = room.Height >= paint.MinBoxHeight && !b.inEditor
	return lines
}

func (b *box) form(l page.Layout, s status) dialog.Form {
	form := dialog.Form{Title: s.title}
	if b.text.Input == nil {
		const startLines = 5
		form.Add(scroll.Lines(excerpt(l, b.text.String(), "", startLines)...))
		form.Add(l.Item("", b.text.WhyFixed("message")+". Press "+external.Key+" for your editor.", l.Urgent))
	} else {
		form.AddInput(l, page.Pointer(l.Theme, true), b.text.Input)
	}
	switch {
	case s.sending:
		form.Note = "sending…"
	case s.off != "" || s.warning != "":
		form.Off = strings.Trim(s.off+"\n"+s.warning, "\n")
	default:
		form.Note = s.remark
	}
	return form
}
