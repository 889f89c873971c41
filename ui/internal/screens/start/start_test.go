package start_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// rig is the view of sessions, with one row for /src/api, and a launcher that notes what it is asked for.
type rig struct {
	*screentest.Rig
	t        *testing.T
	launched []model.NewSession
	fail     error
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{Rig: screentest.New(t, sessions.New), t: t}
	r.Env.Agents = func() []model.Agent { return []model.Agent{"claude", "codex", "opencode", "gemini", "copilot"} }
	r.Env.MainCheckout = func(folder string) string { return strings.Split(folder, ".worktrees/")[0] }
	r.Env.Launch = func(_ context.Context, session model.NewSession, _ func(string)) error {
		r.launched = append(r.launched, session)
		return r.fail
	}
	r.Put(r.row("api"))
	return r
}

func (r *rig) row(title string) model.Session {
	return screentest.Session(title, model.StateWorking, "", r.Now)
}

// wantLaunched checks what has been asked for since the last check.
func (r *rig) wantLaunched(want ...model.NewSession) {
	r.t.Helper()
	if diff := cmp.Diff(want, r.launched); diff != "" {
		r.t.Fatalf("launched (-want +got):\n%s", diff)
	}
	r.launched = nil
}

func (r *rig) wantNotice(text string) {
	r.t.Helper()
	if told, _ := r.Env.Notice.Current(); !strings.Contains(told, text) {
		r.t.Fatalf("the notice is %q, want %q", told, text)
	}
}

// hold runs a key's action, and returns its command without running that.
func (r *rig) hold(key string) tea.Cmd {
	action, _ := r.Action(key)
	return action.Run()
}

// quits runs a command and all that follow from it, and reports whether one quits.
func quits(cmd tea.Cmd) (quit bool) {
	if cmd == nil {
		return false
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, next := range msg {
			quit = quits(next) || quit
		}
	case loop.Result:
		return quits(msg())
	case tea.QuitMsg:
		return true
	}
	return quit
}

func folders(t *testing.T, names ...string) string {
	t.Helper()
	top := t.TempDir()
	for _, name := range names {
		if err := os.MkdirAll(filepath.Join(top, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func TestEnterAloneStartsTheUsualAgentInTheRowsFolder(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Press("n").WantText("Start a session", "/src/api", "● claude").Press("enter").WantNoText("Start a session")
	r.wantLaunched(model.NewSession{Agent: "claude", Dir: "/src/api"})
	r.wantNotice("Started claude in /src/api")
}

func TestAWorktreesRowOffersItsMainCheckoutEvenToAQuickEnter(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	row := r.row("api")
	row.Cwd, row.Worktree = "/src/api.worktrees/fix", "fix"
	r.Put(row)
	r.hold("n")
	reading := r.Env.Sync()
	quits(r.hold("enter"))
	r.wantLaunched()
	quits(reading)
	r.wantLaunched(model.NewSession{Agent: "claude", Dir: "/src/api"})
}

func TestTheNextFormHasTheFolderAgentAndStayButNoText(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Press("n", "ctrl+u", "/", "tab", "one", "ctrl+j", "two", "tab", " fix ", "tab", "left", "left", "tab", "space", "enter")
	r.wantLaunched(model.NewSession{Agent: "gemini", Dir: "/", Prompt: "one\ntwo", Branch: "fix", Stay: true})
	r.Put(r.row("web")).Press("n", "enter")
	r.wantLaunched(model.NewSession{Agent: "gemini", Dir: "/", Stay: true})
	r.Press("j", "n", "enter")
	r.wantLaunched(model.NewSession{Agent: "gemini", Dir: "/src/web", Stay: true})
}

func TestTabCompletesAFolder(t *testing.T) {
	top := folders(t, "billing/api", "billing-old", "books", "größe", "grün", ".hidden")
	t.Setenv("HOME", top)
	if err := errors.Join(os.WriteFile(filepath.Join(top, "bookmark"), nil, 0o600), os.Symlink("books", filepath.Join(top, "link"))); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"~/bo": "books", "~/bi": "billing", "~/billing/": "billing/api", "~/g": "gr", "~/l": "link", "~/.": "", "~/.h": ".hidden", "~": "", top + "/bo": "books",
	} {
		r := newRig(t)
		r.Press("n", "ctrl+u", typed, "tab", "enter")
		r.wantLaunched(model.NewSession{Agent: "claude", Dir: filepath.Join(top, want)})
	}

	r := newRig(t)
	r.Press("n", "ctrl+u", "~/").WantText("~/billing", "~/books").WantNoText(".hidden").WantNoText("bookmark").Press("b", "tab")
	r.wantNotice("Type more")
	r.Press("x", "tab")
	r.wantNotice("No folder")
	r.Press("backspace", "down", "down", "tab", "hi", "enter")
	r.wantLaunched(model.NewSession{Agent: "claude", Dir: filepath.Join(top, "billing-old"), Prompt: "hi"})
}

func TestRecentFoldersAreProjectsThatStillExist(t *testing.T) {
	top := folders(t, "shop", "shop.worktrees/fix", "docs", "live")
	t.Setenv("HOME", top)
	r := newRig(t)
	r.Env.PastSessions = func(context.Context) ([]model.PastSession, error) {
		return []model.PastSession{{Cwd: top + "/shop.worktrees/fix"}, {Cwd: top + "/gone"}, {Cwd: top + "/docs"}, {Cwd: top + "/shop"}}, nil
	}
	live := r.row("live")
	live.Cwd = top + "/live"
	r.Put(live).Press("n").WantText("Folder", "~/live", "~/shop", "~/docs").WantNoText("gone").WantNoText("worktrees")
	r.Press("ctrl+u", "DOC").WantNoText("~/shop").Press("tab", "enter")
	r.wantLaunched(model.NewSession{Agent: "claude", Dir: top + "/docs"})
	r.Press("n", "down", "enter") // the list now begins with the folder that is in the field
	r.wantLaunched(model.NewSession{Agent: "claude", Dir: top + "/live"})
}

func TestPastSessionsAreListedOnlyToLookForAFolder(t *testing.T) {
	t.Parallel()
	top, r, listings := folders(t, "shop", "docs", "archive"), newRig(t), 0
	r.Env.PastSessions = func(context.Context) ([]model.PastSession, error) {
		listings++
		return []model.PastSession{{Cwd: top + "/archive"}}, nil
	}
	for _, name := range []string{"shop", "docs"} {
		row := r.row(name)
		row.Cwd = top + "/" + name
		r.Put(row)
	}
	if r.Press("n").WantText("Folder", "/docs", "/shop"); listings != 0 {
		t.Errorf("opening the form listed past sessions %d times", listings)
	}
	if r.Press("ctrl+u", "a", "r", "c").WantText("/archive"); listings != 1 {
		t.Errorf("typing listed past sessions %d times, want once", listings)
	}
}

func TestFailedStartsComeBackInTurnWithTheirWholeError(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var output strings.Builder
	for i := range 20 {
		fmt.Fprintf(&output, "\nline %d.", i)
	}
	r.fail = errors.New("the set-up failed\x1b[2J" + output.String())
	first := r.Press("n", "tab", "first", "tab", "one")
	starting := r.hold("enter")
	first.Wait(0).WantNoText("Start a session").Press("n", "tab", "second", "enter")
	quits(starting)
	r.wantNotice("n brings it back: the set-up failed")
	r.launched, r.fail = nil, nil

	r.Press("n").WantText("the set-up failed", "line 19.", "ctrl+o", "second", "1 other not started").WantNoText("line 0.")
	r.Press("ctrl+o").WantText("the set-up failed<", "line 0.", "line 19.").Press("esc", "esc")
	r.Press("n").WantText("line 19.", "second").Press("ctrl+x").WantText("first", "one").Press("enter")
	r.wantLaunched(model.NewSession{Agent: "claude", Dir: "/src/api", Prompt: "first", Branch: "one"})
	r.Press("n").WantNoText("failed").WantNoText("kept").WantText("Prompt  optional")
}

func TestABadFolderIsNotOfferedOnceItsFormIsClosed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.fail = errors.New("no such folder")
	r.Press("n", "o thanks", "enter", "n").WantText("no such folder", "/src/apio thanks").Press("esc", "n").WantNoText("thanks")
}

func TestACancelledStartAndAClosedFormKeepTheirText(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Press("n", "tab", "keep me", "esc", "n").WantText("keep me", "kept from before")
	starting := r.hold("enter")
	r.Env.Operations.Running()[0].Cancel()
	quits(starting)
	r.Press("n").WantText("it was cancelled", "keep me")
}

func TestTextThatTheEditorCannotHoldStaysExact(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	row := r.row("api")
	row.Cwd = "/src/a\tb\n "
	r.Put(row).Press("n", "enter")
	r.wantLaunched(model.NewSession{Agent: "claude", Dir: row.Cwd})

	long := strings.Repeat("a\tline\n", 12000) + "end"
	r.Press("n", "tab", long).WantText("too long to edit here").Press("enter")
	r.wantLaunched(model.NewSession{Agent: "claude", Dir: row.Cwd, Prompt: long})
}

func TestAPopupStepsAsideOnlyForAWindowThatWasGoneTo(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		before, meanwhile []string
		fail              error
		want              bool
	}{
		"gone to":            {want: true},
		"stayed":             {before: []string{"shift+tab", "space"}},
		"failed":             {fail: errors.New("no")},
		"in the next form":   {meanwhile: []string{"n"}},
		"with text it keeps": {meanwhile: []string{"n", "tab", "later", "esc"}},
	} {
		r := newRig(t)
		r.Env.QuitAfterJump, r.fail = true, c.fail
		r.Press("n").Press(c.before...)
		starting := r.hold("enter")
		r.Press(c.meanwhile...)
		if got := quits(starting); got != c.want {
			t.Errorf("%s: quits is %v", name, got)
		}
	}
}

func TestItIsOffWhereItCannotWork(t *testing.T) {
	t.Parallel()
	screentest.New(t, sessions.New).WantOff("n", "cannot start sessions")
	newRig(t).Press("n").Info(bridgeclient.Info{ReadOnly: "it runs under an agent"}).WantOff("enter", "under an agent").Press("esc").WantOff("n", "read-only")
	r := newRig(t)
	r.Press("n", "ctrl+u", "enter").WantText("Start a session")
	r.wantLaunched()
}

func TestTheFormFitsAnySize(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.fail = errors.New(strings.Repeat("a long cause ", 20) + "\n" + strings.Repeat("輸出 ", 60))
	top := folders(t, "a", "b", "c", "d", "e", "f", strings.Repeat("長", 40))
	r.Press("n", "tab", strings.Repeat("修正 the build\n", 12), "tab", "fix", "enter", "n", "ctrl+u", top+"/", "down")
	for range 5 {
		for width := 20; width <= 130; width++ {
			for _, height := range []int{3, 8, 22} {
				lines := r.Env.Stack.Top().View(&screen.Frame{}, screen.Area{Width: width, Height: height})
				drawn := strings.Join(lines, "\n")
				if len(lines) != height || !strings.Contains(drawn, "›") && width >= 80 && height > 3 {
					t.Fatalf("at %dx%d there are %d lines, or no cursor:\n%s", width, height, len(lines), drawn)
				}
				for _, line := range lines {
					if paint.Width(line) > width {
						t.Fatalf("at %dx%d a line is too wide:\n%s", width, height, drawn)
					}
				}
			}
		}
		r.Press("tab")
	}
}
