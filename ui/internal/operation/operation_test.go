package operation

import (
	"context"
	"strconv"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/loop"
)

// start returns an operation's two commands: the one that runs it, and the one that waits for a step.
func start(t *testing.T, l *List, work Work) (o *Operation, run, follow tea.Cmd) {
	t.Helper()
	o, cmd := l.Start("work", work, func(error) tea.Cmd { return nil })
	both, ok := cmd().(tea.BatchMsg)
	if !ok {
		t.Fatal("want a batch")
	}
	return o, both[0], both[1]
}

func TestAFloodOfStepsShowsAsTheLatest(t *testing.T) {
	t.Parallel()
	reported := make(chan struct{})
	o, run, follow := start(t, NewList(loop.New(t.Context())), func(ctx context.Context, progress func(string)) error {
		for i := range 1000 {
			progress(strconv.Itoa(i))
		}
		close(reported)
		<-ctx.Done()
		return nil
	})
	go run()
	<-reported
	if show, ok := follow().(loop.Result); ok {
		show()
	}
	if o.Step != "999" {
		t.Errorf("the step is %q, want the last", o.Step)
	}
}

func TestWaitOutlastsCancelledWork(t *testing.T) {
	t.Parallel()
	ctx, endLoop := context.WithCancel(t.Context())
	l, began, cleanedUp := NewList(loop.New(ctx)), make(chan struct{}), false
	_, run, _ := start(t, l, func(ctx context.Context, _ func(string)) error {
		close(began)
		<-ctx.Done()
		cleanedUp = true
		return nil
	})
	_, runLate, _ := start(t, l, func(context.Context, func(string)) error {
		t.Error("work began after the loop had ended")
		return nil
	})
	go run()
	<-began
	endLoop()
	if l.Wait(); !cleanedUp {
		t.Error("Wait returned while the work ran")
	}
	runLate()
}
