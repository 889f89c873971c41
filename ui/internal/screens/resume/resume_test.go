package resume_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/quarantine"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

type rig struct {
	*screentest.Rig
	past    []model.PastSession
	resumed []model.SessionID
	failure error
}

func newRig(t *testing.T, view func(*screen.Env) screen.Screen) *rig {
	t.Helper()
	r := &rig{Rig: screentest.New(t, view)}
	r.past = []model.PastSession{
		{ID: "0b1f", Agent: "claude", Title: "billing", Topic: "Round once", Cwd: "/src/billing", Branch: "main", Active: r.Now.Add(-5 * time.Minute)},
		{ID: "77aa", Agent: "codex", Title: "web", Topic: "Dark theme", Cwd: "/src/frontend", Branch: "colours", Active: r.Now.Add(-3 * time.Hour)},
		{ID: "c3d4", Agent: "claude", Title: "api", Topic: "Retry twice", Cwd: "/src/api", Active: r.Now.Add(-50 * time.Hour)},
	}
	r.Env.PastSessions = func(context.Context) ([]model.PastSession, error) { return r.past, nil }
	r.Env.Resume = func(_ context.Context, session model.PastSession) error {
		r.resumed = append(r.resumed, session.ID)
		return r.failure
	}
	return r
}

func (r *rig) row(index int, state model.State, alive bool) model.Session {
	past := r.past[index]
	row := screentest.Session(past.Title, state, "", r.Now)
	row.ID, row.Agent, row.Alive = past.ID, past.Agent, alive
	return row
}

func (r *rig) wantResumed(t *testing.T, ids ...model.SessionID) {
	t.Helper()
	if !slices.Equal(r.resumed, ids) {
		t.Errorf("resumed %q, want %q", r.resumed, ids)
	}
}

func TestTypingNarrowsTheListAndEnterResumes(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.Press("N").WantText("Resume (3)", "› billing", "Round once", "main", "claude", "5m", "web", "3h", "api", "2d", "/src/billing", "claude:0b1f")
	for _, query := range []string{"WEB", "theme dark", "frontend", "colours", "codex", "77", "codex:7"} {
		r.Press(query).WantText("Resume (1 of 3)", "› web").WantNoText("billing").Press("ctrl+u")
	}
	r.Press("aa").WantText("No session matches").WantOff("enter", "No session").Press("down", "ctrl+u")
	r.Press("claude", "down", "enter").WantNoText("Resume (")
	r.wantResumed(t, "c3d4")
}

func TestTheMarkOfARunningSessionFollowsItsRow(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.past[0].Live, r.past[2].Live = true, true
	r.Put(r.row(0, model.StateIdle, true)).Press("N").WantText("› web", "3h", "billing", "running", "api", "running")
	if enter, _ := r.Press("down").Action("enter"); enter.Hint != "go to pane" {
		t.Errorf("enter says %q", enter.Hint)
	}
	r.Put(r.row(0, model.StateOrphan, false), r.row(1, model.StateIdle, true)).WantText("web", "running", "billing", "5m", "api", "running")
}

func TestTheListOpensOnTheSelectedSessionIfThatHasEnded(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.Put(r.row(1, model.StateIdle, true)).Press("N").WantText("› billing").Press("esc")
	r.Put(r.row(1, model.StateOrphan, false)).Press("N").WantText("› web")
	r = newRig(t, quarantine.New)
	r.Put(r.row(2, model.StateQuarantined, false)).Press("N").WantText("› api")
}

func TestFailuresStayInView(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.failure = errors.New("its folder is gone: /src/billing")
	r.Press("N", "enter").WantText("› billing", "Cannot resume it: its folder is gone: /src/billing").Press("down").WantNoText("Cannot").Press("esc")
	r.past = nil
	r.Press("N").WantText("There is no past session").Press("esc")
	r.Env.PastSessions = func(context.Context) ([]model.PastSession, error) { return nil, errors.New("no answer") }
	r.Press("N", "x").WantText("Cannot list past sessions: no answer")
}

func TestItIsOffWhereItCannotWork(t *testing.T) {
	t.Parallel()
	screentest.New(t, sessions.New).WantOff("N", "cannot resume")
	newRig(t, sessions.New).Info(bridgeclient.Info{ReadOnly: "it runs under an agent"}).WantOff("N", "read-only")
	newRig(t, sessions.New).Press("N").Lose().WantOff("enter", "The bridge is lost").Press("esc").WantOff("N", "The bridge is lost")
}

func TestKeysWorkWhileTheListLoads(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	open, _ := r.Action("N")
	open.Run()
	load := r.Env.Stack.Top().Sync(false)
	r.Press("theme").WantText("Looking for past sessions").WantOff("enter", "still loading")
	finish(t, load)
	r.Wait(0).WantText("Resume (1 of 3)", "› web").Press("esc")

	r.Env.PastSessions = func(ctx context.Context) ([]model.PastSession, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	open.Run()
	load = r.Env.Stack.Top().Sync(false)
	r.Press("esc")
	finish(t, load) // which would hang, had closing not ended the call
}

// finish runs a call that the rig was not given, and returns what follows it.
func finish(t *testing.T, call tea.Cmd) tea.Cmd {
	t.Helper()
	result, ok := call().(loop.Result)
	if !ok {
		t.Fatal("the command is no call")
	}
	return result()
}

func TestASecondPressWaitsAndAPopupStepsAside(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.Env.QuitAfterJump = true
	enter, _ := r.Press("N").Action("enter")
	call := enter.Run()
	r.Press("down", "x").WantText("› billing", "Opening").WantOff("enter", "being opened")
	if next := finish(t, call); next == nil || next() != tea.Quit() {
		t.Error("the dashboard did not quit")
	}
	r.wantResumed(t, "0b1f")
}

func TestALongListPagesAndTakesClicks(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.past = nil
	for i := range 5000 {
		r.past = append(r.past, model.PastSession{ID: model.SessionID(fmt.Sprint("s", i)), Agent: "claude", Title: fmt.Sprint("p", i, ".")})
	}
	r.Press("N").WantText("› p0.", "↓ 4976 more").Press("pgdown", "pgdown").WantText("p23.", "› p46.")
	r.Frame.Point(tea.MouseMsg{X: 5, Y: 3, Button: tea.MouseButtonLeft})
	r.Wait(0).WantText("› p24.").Press("enter")
	r.wantResumed(t, "s24")
}

func TestEverySizeIsFilledExactlyAndSafely(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	foreign := strings.Repeat("漢字\x1b]0;x\a\u202e\n", 20)
	r.past[0] = model.PastSession{ID: model.SessionID(foreign), Agent: model.Agent(foreign), Title: foreign, Topic: foreign, Cwd: foreign, Branch: foreign}
	r.failure = errors.New(foreign)
	for _, key := range []string{"N", "enter", foreign} {
		r.Press(key)
		for _, height := range []int{2, 3, 4, 7, 22} {
			for width := 10; width <= 130; width++ {
				lines := r.Env.Stack.Top().View(new(screen.Frame), screen.Area{Width: width, Height: height})
				wrong := func(line string) bool {
					return paint.Width(line) != width || strings.ContainsAny(line, "\x1b\a\u202e\n")
				}
				if len(lines) != height || slices.ContainsFunc(lines, wrong) {
					t.Fatalf("at %d by %d: %q", width, height, lines)
				}
			}
		}
	}
}
