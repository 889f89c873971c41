// Package edit is the dialog that edits a request's command, and then approves
// it. Where the agent takes no edit, it denies and says what to run instead.
package edit

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/tty"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/editor/external"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	editorKey = "ctrl+g"
	// pasteGap is shorter than fingers take from one key to the next. An enter within it is part of a paste.
	pasteGap = 5 * time.Millisecond
)

// Setup says what is edited, and how to answer with it.
type Setup struct {
	// Name is the row's, and is safe to draw. Folder is where the command would run.
	Name, Folder string
	Content      model.Content
	// Seen says that all of the request was on screen when the dialog opened.
	Seen bool
	// Off says why the request cannot be answered now, or nothing.
	Off func() string
	// Preview runs off the loop.
	Preview func(context.Context, bridgeclient.Edit) (bridgeclient.EditPreview, error)
	// Approve and Deny must call done. The dialog closes only if the answer was sent, so that a failure loses no text.
	Approve, Deny func(edit bridgeclient.Edit, done func(sent bool)) tea.Cmd
}

// activity is what the box waits for. It takes no text meanwhile.
type activity int

const (
	typing activity = iota
	inEditor
	checking
	sending
)

type box struct {
	dialog.Base
	setup    Setup
	text     text
	activity activity
	// noEdit says why the request takes no edit, and refusal why the text as it stands is refused.
	noEdit, refusal string
	// unsure says that the person may not have meant the text, or seen it all, so it is shown again before it is sent.
	unsure  bool
	typedAt time.Time
	// draft is what an editor had saved before it failed.
	draft string
}

// Open puts the dialog over the top screen, and asks whether the request takes an edit.
func Open(env *screen.Env, setup Setup) tea.Cmd {
	b := &box{Base: dialog.Over(env), setup: setup, text: newText(setup.Content.Command), unsure: !setup.Seen}
	env.Stack.Open(b)
	return b.preview(func(preview bridgeclient.EditPreview, err error) tea.Cmd {
		if err == nil && b.activity == typing { // a failure shows when the text is submitted
			b.noEdit = preview.NoEdit
		}
		return nil
	})
}

func (b *box) edit() bridgeclient.Edit { return bridgeclient.Edit{Command: b.text.String()} }

func (b *box) preview(done func(bridgeclient.EditPreview, error) tea.Cmd) tea.Cmd {
	ask, edit := b.setup.Preview, b.edit()
	return loop.Call(b.Env.Loop, func(ctx context.Context) (bridgeclient.EditPreview, error) {
		preview, err := ask(ctx, edit)
		if bridgeclient.HasCode(err, bridgeclient.CodeUnknownRoute) {
			return bridgeclient.EditPreview{NoEdit: "the running bridge is older, and takes no edit"}, nil
		}
		return preview, err
	}, done)
}

func (b *box) off() string {
	if b.activity == sending {
		return ""
	}
	return b.setup.Off()
}

func (b *box) verb() string {
	if b.noEdit != "" {
		return "deny and suggest this"
	}
	return "approve"
}

func (b *box) Actions() []screen.Action {
	cancel := dialog.Cancel(func() { b.Env.Stack.Close(b) })
	switch b.activity {
	case inEditor:
		return nil // any key that comes now was typed for the editor
	case checking:
		return []screen.Action{cancel}
	case sending:
		cancel.Hint = "close" // what has been sent cannot be called back
		return []screen.Action{cancel}
	default:
	}
	enter := screen.Action{Binding: screen.Fixed(b.verb(), "enter"), Off: b.off(), Run: b.submit}
	if b.typedAt.IsZero() {
		enter.Needs = keyguard.TimeToRead // with nothing typed, it is an approval like any other
	}
	actions := []screen.Action{enter, cancel, {Binding: screen.Fixed("$EDITOR", editorKey), Run: b.openEditor}}
	if b.text.input == nil {
		return actions
	}
	breakLine := func() { b.Type(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\n'}}, false) }
	return append(actions, screen.Action{Binding: screen.Fixed("new line", "ctrl+j", "alt+enter"), Run: screen.Do(breakLine)})
}

func (b *box) Type(key tea.KeyMsg, midWord bool) bool {
	switch before := b.text.String(); {
	case b.activity != typing:
		b.unsure = true
	case b.text.input == nil:
		b.Env.Notice.Warn(b.text.whyFixed() + "; press " + editorKey)
	case !b.text.edit(key):
		b.unsure = true
		b.Env.Notice.Warn("Left out: this box cannot hold that exactly. Press " + editorKey + " for your editor")
	default:
		// A letter right after the dialog's key is a word meant for another pane, such as "exit".
		b.unsure = b.unsure || midWord && b.typedAt.IsZero() && len(key.Runes) > 0 && !key.Paste
		if b.typedAt = b.Env.Loop.Now(); b.text.String() != before {
			b.refusal, b.draft = "", ""
		}
	}
	return true
}

func (b *box) submit() tea.Cmd {
	b.unsure = b.unsure || b.Clipped || b.text.input == nil || b.Env.Loop.Now().Sub(b.typedAt) < pasteGap
	if strings.TrimSpace(b.text.String()) == "" {
		b.Env.Notice.Warn("The command is empty. Type one, or press esc")
		return nil
	}
	b.activity = checking
	return b.preview(b.checked)
}

// checked goes on from the bridge's word on the text. It sends at once only what is plain and was in view.
func (b *box) checked(preview bridgeclient.EditPreview, err error) tea.Cmd {
	if b.activity = typing; b.Env.Stack.Top() != b || b.off() != "" {
		return nil
	}
	if err != nil {
		b.Env.Notice.Fail("Not sent", err)
		return nil
	}
	b.unsure = b.unsure || (b.noEdit == "") != (preview.NoEdit == "")
	b.noEdit = preview.NoEdit
	switch changed := b.text.String() != b.setup.Content.Command; {
	case !changed && b.noEdit != "":
		b.Env.Notice.Warn("Change the command first, or press esc")
	case preview.Refusal != "":
		b.refusal = "Refused: " + preview.Refusal
	case b.unsure || len(preview.Verdict.Warnings) > 0:
		b.Env.Stack.Open(&confirmation{box: b, warnings: preview.Verdict.Warnings})
	default:
		return b.send()
	}
	return nil
}

func (b *box) send() tea.Cmd {
	answer := b.setup.Approve
	if b.noEdit != "" {
		answer = b.setup.Deny
	}
	b.activity = sending
	return answer(b.edit(), func(sent bool) {
		if b.activity = typing; sent {
			b.Env.Stack.Close(b)
		}
	})
}

func (b *box) openEditor() tea.Cmd {
	program, command := external.Preferred(os.Getenv), cmp.Or(b.draft, b.text.String())
	b.activity = inEditor
	return tty.HandOver(func(ctx context.Context) (err error) {
		command, err = program.Edit(ctx, "command.sh", command)
		return err
	}, func(err error) tea.Msg {
		return loop.Result(func() tea.Cmd { return b.editorClosed(command, err) })
	})
}

func (b *box) editorClosed(command string, err error) tea.Cmd {
	b.activity, b.draft, b.typedAt, b.unsure = typing, "", time.Time{}, true
	switch changed, empty := command != b.text.String(), strings.TrimSpace(command) == ""; {
	case err != nil && changed && !empty:
		b.draft = command
		b.Env.Notice.Fail("The editor failed, and "+editorKey+" goes back to what it saved", err)
	case err != nil:
		b.Env.Notice.Fail("The editor failed, so the text is as it was", err)
	case empty:
		b.Env.Notice.Warn("The file was left empty, so the text is as it was")
	case !changed:
		b.Env.Notice.Warn("Nothing was changed. An editor with its own window needs its flag to wait, as in code -w")
	default:
		b.text, b.refusal = newText(command), ""
		return b.submit()
	}
	return nil
}

func (b *box) View(f *screen.Frame, room screen.Area) []string {
	lines := b.Draw(f, room, b.form)
	f.Legible = room.Height >= legibleFrom // whatever this leaves out is shown before it is sent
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
	if b.text.input == nil {
		form.Add(layout.Item("", b.text.whyFixed()+". Press "+editorKey+" for your editor.", layout.Urgent))
		form.Add(scroll.Lines(b.refusalLines(layout)...))
		form.Add(showCommand(layout, model.Content{Tool: b.setup.Content.Tool, Command: b.text.fixed}))
		return form
	}
	form.AddMarkedInput(layout, editor.Marks{First: layout.Muted.Paint("$ "), Later: "  ", Wrapped: layout.Muted.Paint("↳ ")}, b.text.input)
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
