// Package edit is the dialog that edits a request's command, and then approves
// it. Where the agent takes no edit, it denies and says what to run instead.
package edit

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/editor/external"
)

const (
	// pasteGap is shorter than fingers take from one key to the next. An enter within it is part of a paste.
	pasteGap = 5 * time.Millisecond
	// slowLetterGap is the longest pause between the letters of a slow typist's word.
	slowLetterGap = time.Second
)

// Setup says what is edited, and how to answer with it.
type Setup struct {
	// Name is the row's, and is safe to draw. Folder is where the command would run.
	Name, Folder string
	Content      model.Content
	// Seen says that all of the request was on screen when the dialog opened.
	Seen bool
	// Hidden says that the request hides its agent's permission prompt, and so ends if no dashboard is open.
	Hidden bool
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
	text     editor.Exact
	activity activity
	// noEdit says why the request takes no edit, and refusal why the text as it stands is refused.
	noEdit, refusal string
	// unsure says that the person may not have meant the text, or seen it all, so it is shown again before it is sent.
	unsure bool
	// inView says that the last frame had all of the box, which a terminal that is too small does not draw at all.
	inView bool
	// stray says that the text followed the dialog's key as one word, as when "exit" is typed in the wrong pane.
	stray             bool
	openedAt, typedAt time.Time
	// draft is what an editor had saved before it failed.
	draft string
}

// Open puts the dialog over the top screen, and asks whether the request takes an edit.
func Open(env *screen.Env, setup Setup) tea.Cmd {
	b := &box{Base: dialog.Over(env), setup: setup, text: editor.NewExact(setup.Content.Command), unsure: !setup.Seen, openedAt: env.Loop.Now()}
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
	actions := []screen.Action{enter, cancel, external.Action(b.openEditor)}
	if b.text.Input == nil {
		return actions
	}
	breakLine := func() { b.Type(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{'\n'}}, false) }
	return append(actions, dialog.NewLine(breakLine))
}

func (b *box) Type(key tea.KeyMsg, midWord bool) bool {
	switch before := b.text.String(); {
	case b.activity != typing:
		b.unsure = true
	case b.text.Input == nil:
		b.Env.Notice.Warn(b.text.WhyFixed("command") + "; press " + external.Key)
	case !b.text.Edit(key):
		b.unsure = true
		b.Env.Notice.Warn("Left out: this box cannot hold that exactly. Press " + external.Key + " for your editor")
	default:
		b.stray = b.stray || b.continuesWord(key, midWord)
		if b.typedAt = b.Env.Loop.Now(); b.text.String() != before {
			b.refusal, b.draft = "", ""
		}
	}
	return true
}

// continuesWord reports whether a key is the first that is typed, and may be of one word with the dialog's key.
func (b *box) continuesWord(key tea.KeyMsg, midWord bool) bool {
	if !b.typedAt.IsZero() || len(key.Runes) == 0 || key.Paste {
		return false
	}
	return midWord || key.Runes[0] != ' ' && b.Env.Loop.Now().Sub(b.openedAt) < slowLetterGap
}

func (b *box) submit() tea.Cmd {
	b.unsure = b.unsure || !b.inView || b.text.Input == nil || b.Env.Loop.Now().Sub(b.typedAt) < pasteGap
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
	case b.stray:
		b.Env.Stack.Open(&confirmation{box: b, warnings: append(preview.Verdict.Warnings, "This began like typing meant for another pane")})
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
