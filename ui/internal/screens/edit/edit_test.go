package edit_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/edit"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// rig is the dialog over a bridge that says what the test sets.
type rig struct {
	*screentest.Rig
	t       *testing.T
	preview bridgeclient.EditPreview
	err     error
	off     string
	refuses bool
	sent    []string
}

func open(t *testing.T, command string, prepare ...func(*rig)) *rig {
	t.Helper()
	r := &rig{Rig: screentest.New(t, sessions.New), t: t}
	for _, step := range prepare {
		step(r)
	}
	answer := func(verb string) func(bridgeclient.Edit, func(bool)) tea.Cmd {
		return func(edited bridgeclient.Edit, done func(bool)) tea.Cmd {
			r.sent = append(r.sent, verb+" "+edited.Command)
			done(!r.refuses)
			return nil
		}
	}
	r.Open(func(env *screen.Env) screen.Screen {
		return opener{Screen: env.Stack.Top(), open: func() tea.Cmd {
			env.Stack.Show(0)
			return edit.Open(env, edit.Setup{
				Name: "billing", Folder: "/src/billing", Content: model.Content{Tool: "Bash", Command: command}, Seen: true,
				Off:     func() string { return r.off },
				Preview: func(context.Context, bridgeclient.Edit) (bridgeclient.EditPreview, error) { return r.preview, r.err },
				Approve: answer("approve"), Deny: answer("deny"),
			})
		}}
	}).Press("e").Wait(time.Second)
	return r
}

// opener is a screen whose one key opens the dialog.
type opener struct {
	screen.Screen
	open func() tea.Cmd
}

func (o opener) Actions() []screen.Action {
	return []screen.Action{{Binding: screen.Fixed("", "e"), Run: o.open}}
}

// submit types some keys, and presses enter a moment later.
func (r *rig) submit(keys ...string) *rig {
	r.t.Helper()
	r.Press(keys...)
	r.Now = r.Now.Add(time.Second)
	r.Press("enter")
	return r
}

func (r *rig) wantSent(want ...string) *rig {
	r.t.Helper()
	if !slices.Equal(r.sent, want) {
		r.t.Fatalf("sent %q, want %q", r.sent, want)
	}
	return r
}

func (r *rig) wantNotice(want string) *rig {
	r.t.Helper()
	if have, _ := r.Env.Notice.Current(); !strings.Contains(have, want) {
		r.t.Fatalf("the notice is %q, want %q", have, want)
	}
	return r
}

func TestTheBoxChangesOnlyWhatIsTyped(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"make", " make  \n\n", "cat <<E\n\tone\nE\n", "echo 日本語 👩‍💻\u00a0\u202e", strings.Repeat("x", 2000)} {
		r := open(t, command).submit("a\tb", "ctrl+j", "tab", "c").wantSent("approve " + command + "a\tb\n\tc")
		if r.Env.Stack.Covered() {
			t.Errorf("the box is still open after %.20q", command)
		}
	}
}

func TestAWrappedLineIsToldFromANewOne(t *testing.T) {
	t.Parallel()
	open(t, "echo "+strings.Repeat("x", 105)+" wrapped\nnew").WantText("Edit the command", "$ echo", "↳ wrapped", "│   new")
}

func TestWhatTheBoxCannotHoldIsLeftToTheEditor(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"printf '\x1b[1m'", "a\r\nb", "echo ␉", "echo \ufffd", strings.Repeat("x", 17<<10), strings.Repeat("\n", 10001) + "x"} {
		r := open(t, command)
		r.WantText("here. Press ctrl+g")
		r.submit("typed").wantSent().submit().wantSent("approve " + command)
	}
	r := open(t, "make")
	r.Press("a\x1bb")
	r.wantNotice("cannot hold that exactly").submit("s").wantSent().WantText("Approve this command?", "$ makes")
}

func TestWarningsTakeASecondPress(t *testing.T) {
	t.Parallel()
	r := open(t, "git push")
	r.preview.Verdict.Warnings = []string{"Forces a push"}
	r.submit(" -f").wantSent().WantText("Approve this command?", "billing", "⚠ Forces a push", "$ git push -f", "/src/billing", "In place of: git push")
	r.submit("esc").wantSent().submit().wantSent("approve git push -f")
}

func TestARefusalKeepsTheText(t *testing.T) {
	t.Parallel()
	r := open(t, "n")
	r.submit("backspace").wantNotice("empty")
	r.preview.Refusal = "a rule denies it"
	r.submit("npm install").wantSent().WantText("$ npm install", "Refused: a rule denies it")
	r.preview, r.refuses = bridgeclient.EditPreview{}, true
	r.submit("home", "p").wantSent("approve pnpm install").WantText("$ pnpm install").WantNoText("Refused")
	r.off = "This request has ended"
	r.Press("!").WantText("This request has ended", "p!npm install").WantOff("enter", "ended")
}

func TestARequestThatTakesNoEditIsDeniedWithTheText(t *testing.T) {
	t.Parallel()
	for why, prepare := range map[string]func(*rig){
		"codex takes no edit": func(r *rig) { r.preview.NoEdit = "codex takes no edit" },
		"bridge is older":     func(r *rig) { r.err = &bridgeclient.Error{Code: bridgeclient.CodeUnknownRoute} },
	} {
		r := open(t, "make", prepare)
		r.WantText("will deny the request", why)
		r.submit().wantNotice("Change the command").submit(" test").wantSent("deny make test")
	}
}

func TestAnApprovalNeverTurnsIntoADenialUnseen(t *testing.T) {
	t.Parallel()
	r := open(t, "make")
	r.preview.NoEdit = "an older hook has joined"
	r.submit(" test").wantSent().WantText("Deny, and suggest this command?", "an older hook")
	r.submit().wantSent("deny make test")
}

func TestTextThatMayNotBeMeantIsShownFirst(t *testing.T) {
	t.Parallel()
	for name, enter := range map[string]func(*rig){
		"a paste with a line end": func(r *rig) { r.Press("ls", "enter") },
		"more than fits":          func(r *rig) { r.submit(strings.Repeat("ls\n", 40)) },
		"a word for another pane": func(r *rig) {
			if input, ok := r.Env.Stack.Top().(screen.TextTaker); ok {
				input.Type(screentest.Key("x"), true)
			}
			r.submit("it")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := open(t, "make")
			enter(r)
			r.wantSent().WantText("Approve this command?")
		})
	}
}
