package ui

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
)

func (h *harness) wantCalls(path string, want int) *harness {
	h.tb.Helper()
	if got := h.bridges[""].Count(path); got != want {
		h.tb.Fatalf("%d calls of %s, want %d", got, path, want)
	}
	return h
}

func TestHistoryLoadsWhenItIsOpenedAndThenFollows(t *testing.T) {
	t.Parallel()
	h := busyScreen(t, 120, 30, Options{}).wantCalls("history", 0)
	h.tap("3").wantText("History (3)", "denied by you", "denied by reaper", "transport lost")
	h.update("", model.Update{Records: []model.Record{{Request: "new", Time: h.time, Ending: model.Ending{Outcome: model.Expired}}}})
	h.wantText("History (4)", "its time ran out").tap("1", "3").wantCalls("history", 1)
}

func TestThePreviewPollsOnlyWhileOpen(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{}).works("api").wait(time.Minute).wantCalls("preview", 0)
	bridge := h.bridges[""]
	h.hit("p")
	bridge.Edit(func() { bridge.Preview = []string{"compiling", "", ""} })
	h.wait(time.Second).wantText("compiling").wantCalls("preview", 3)
	h.hit("p").wait(time.Minute).wantNoText("compiling").wantCalls("preview", 3)
}

func TestAQuietScreenSeldomWakes(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	if h.put(h.session("notes", model.StateIdle, "")).wait(time.Hour); h.wakes > 0 {
		t.Errorf("%d wakes with no age on the screen", h.wakes)
	}
	if h.works("api").wait(time.Hour).wantText("silent 59m"); h.wakes > 60+4*60 {
		t.Errorf("%d wakes in an hour", h.wakes)
	}
}

func TestAJumpCountsAsAVisitOnlyIfItWorks(t *testing.T) {
	t.Parallel()
	failure := errors.New("no such pane")
	jump := func(context.Context, model.Session) error { return failure }
	h := newHarness(t, 120, 30, Options{Hosts: []Host{{Jump: jump}}, QuitAfterJump: true}).works("api")
	if h.tap("enter").wantText("no such pane").wantCalls("visit", 0); h.quit {
		t.Error("it quit after a jump that failed")
	}
	failure = nil
	if h.tap("enter").wantCalls("location", 2).wantCalls("visit", 1); !h.quit {
		t.Error("a popup stayed in the way")
	}
}

func TestStartOffersTheSelectedFolder(t *testing.T) {
	t.Parallel()
	var got string
	start := func(_ context.Context, folder string) error {
		got = folder
		return nil
	}
	if newHarness(t, 120, 30, Options{Start: start}).works("api").tap("n").typeOut("/../web\n"); got != "/src/web" {
		t.Errorf("started in %q", got)
	}
}

func TestQuarantineKeys(t *testing.T) {
	t.Parallel()
	h := busyScreen(t, 120, 30, Options{}).tap("x").wantCalls("billing/quarantine", 1)
	h.tap("2").wantText("pid 4242 · claude · dead", "/src/legacy", "2026-01-02").wantNoText("qa3").tap("i").wantText("qa3")
	h.tap("u").wantCalls("legacy/restore", 1).tap("X").wantCalls("legacy/purge", 1)
}

func TestFilterPagingAndMouse(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	for i := range 60 {
		h.works(fmt.Sprintf("job%02d", i))
	}
	h.put(h.session("notes", model.StateIdle, "")).wantText("Working (60)", "Idle (1)").wantNoText("notes")
	h.hit("pgdown").wantText("/src/job21").hit("jjj").wantText("/src/job24").hit("G").wantText("/src/notes").hit("g")
	h.send(tea.MouseMsg{X: 5, Y: 7, Button: tea.MouseButtonLeft}).wantText("/src/job02")
	h.send(tea.MouseMsg{X: 5, Y: 7, Button: tea.MouseButtonWheelDown}).wantText("/src/job03")
	h.tap("/").typeOut("JOB4").wantText("Working (10)", "50 filtered out", "/src/job40")
	h.tap("enter", "esc").wantText("Working (60)")
}

func TestSessionsOfOneRepositoryDiffer(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 80, 24, Options{})
	for id, branch := range map[model.SessionID]string{"s-1111": "main", "s-2222": "main", "s-3333": "fix"} {
		sibling := h.session("billing", model.StateWorking, "Working")
		sibling.ID, sibling.Branch = id, branch
		h.put(sibling)
	}
	h.wantText("billing#1111", "billing#2222", "billing/fix")
}

// BenchmarkEventAndFrame applies one update and draws one frame.
func BenchmarkEventAndFrame(b *testing.B) {
	for _, count := range []int{10, 1000} {
		b.Run(fmt.Sprintf("sessions=%d", count), func(b *testing.B) {
			h := newHarness(b, 120, 40, Options{})
			sessions := make([]model.Session, count)
			for i := range sessions {
				sessions[i] = h.session(fmt.Sprintf("project-%d", i), model.StateWorking, "Bash: make test")
				if i%5 == 0 {
					sessions[i] = h.asking("", sessions[i].Title, bash("make build"))
				}
			}
			h.put(sessions...)
			for i := 0; b.Loop(); i++ {
				changed := sessions[i%count]
				changed.Since = epoch.Add(-time.Duration(i%97) * time.Second) // it moves in its list
				h.put(changed)
			}
		})
	}
}
