package ui

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/operation"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// longWork is an operation that a test ends when it chooses.
type longWork struct {
	*operation.Operation
	// finish lets the work return this error, unless it has been cancelled.
	finish func(error)
	result error
}

func (h *harness) startWork(title, step string) *longWork {
	var w longWork
	var outcome error
	o, run := h.env.Operations.Start(title, func(context.Context, func(string)) error { return outcome }, func(err error) tea.Cmd {
		if w.result = err; err != nil {
			h.env.Notice.Fail(title, err)
		}
		return nil
	})
	w.Operation, o.Step = o, step
	w.finish = func(err error) {
		outcome = err
		h.send(run())
	}
	h.send(wakeMsg{})
	return &w
}

func TestLongWorkShowsUntilItEnds(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 100, 30, Options{})
	setUp := h.startWork("Start fix/rounding", "added 212 \x1b[2Jpackages")
	h.wait(3*time.Second).wantText("Start fix/rounding", "3s", "added 212", "packages", "O cancel")
	if strings.Contains(h.View(), "\x1b[2J") {
		t.Error("a command's output reached the terminal as a sequence")
	}
	setUp.finish(nil)
	h.wantNoText("Start fix/rounding").tap("O").wantText("No long work is running")
}

func TestLongWorkFitsEveryScreen(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 100, 30, Options{})
	for i := range 5 {
		h.startWork("Start task/"+strconv.Itoa(i), strings.Repeat("a long step ", 20))
	}
	h.wantText("task/0", "task/2", "+2 more")
	for _, key := range []string{"1", "O", "q"} {
		h.tap("esc", key)
		for width := 30; width <= 120; width += 9 {
			for _, height := range []int{9, 24} {
				lines := strings.Split(h.resize(width, height).View(), "\n")
				if len(lines) != height {
					t.Fatalf("after %q at %d×%d there are %d lines", key, width, height, len(lines))
				}
				for _, line := range lines {
					if paint.Width(line) > width {
						t.Fatalf("after %q at %d×%d a line is too wide: %q", key, width, height, line)
					}
				}
			}
		}
	}
}

func TestOnlyTheChosenWorkIsCancelled(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 100, 30, Options{})
	first, second, third := h.startWork("Start one", ""), h.startWork("Start two", ""), h.startWork("Start three", "")
	h.tap("O")
	first.finish(nil)
	h.wantText("ended: Start one").tap("enter").wantText("It has ended").tap("down", "enter").wantText("Start two", "cancelling")
	second.finish(nil)
	if !errors.Is(second.result, context.Canceled) || third.Cancelled {
		t.Errorf("the chosen one ended with %v, and the next is cancelled: %v", second.result, third.Cancelled)
	}
}

func TestQuittingWaitsForLongWork(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		key      string
		outcome  error
		wantQuit bool
	}{
		"and quits when it is done":   {wantQuit: true},
		"and stays to show a failure": {outcome: errors.New("npm failed")},
		"unless it is told to cancel": {key: "enter", wantQuit: true},
		"and stays if it is told to":  {key: "esc"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 100, 30, Options{})
			setUp := h.startWork("Start fix/rounding", "npm ci")
			if h.tap("q").wantText("quits when this work has ended", "npm ci"); test.key != "" {
				h.tap(test.key)
			}
			if h.quit {
				t.Fatal("it quit while the work ran")
			}
			if setUp.finish(test.outcome); h.quit != test.wantQuit {
				t.Errorf("it quit: %v\n%s", h.quit, h.screen())
			}
			if test.outcome != nil {
				h.wantText("npm failed")
			}
		})
	}
}
