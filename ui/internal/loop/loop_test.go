package loop_test

import (
	"context"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// Bubble Tea would print a command's panic on the alternate screen, which it then leaves.
func TestAPanicInACallIsRaisedOnTheLoop(t *testing.T) {
	t.Parallel()
	call := loop.Attempt(loop.New(t.Context()),
		func(context.Context) error { panic("broken on purpose") },
		func(error) tea.Cmd { return nil })
	result, ok := call().(loop.Result)
	if !ok {
		t.Fatal("the call gave the loop no result")
	}
	defer func() {
		if report, _ := recover().(tty.Panic); !strings.Contains(string(report), "broken on purpose") || !strings.Contains(string(report), t.Name()) {
			t.Errorf("want the panic and the stack of the call, got %q", report)
		}
	}()
	result()
}
