package e2e_test

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/agenttui/agenttui/e2e/scene"
)

func TestAHookRunsBeforeTheCostlyInits(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Setenv("GODEBUG", "inittrace=1")
	hook, other := s.Run("agenttui", "hook", "claude").Stderr, s.Run("agenttui", "--version").Stderr
	for _, costly := range []string{"net/http", "modernc.org/libc", "github.com/charmbracelet/bubbletea", "github.com/yuin/goldmark/v2/util"} {
		if line := "init " + costly + " @"; strings.Contains(hook, line) || !strings.Contains(other, line) {
			t.Errorf("want %s initialised for a command, and not for this hook:\n%s", costly, hook)
		}
	}
}

func TestAHookWhoseInputNeverEndsGivesUpAndIsCounted(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	hook := s.Command("agenttui", "hook", "claude")
	if _, err := hook.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if output, err := hook.CombinedOutput(); err != nil || len(output) > 0 {
		t.Errorf("printed %q, and ended with %v", output, err)
	}
	wantDiagnosis(t, s, "dropped", "warn", "1 not_understood")
}

// Bubble Tea's init asks the terminal for its colours, and waits 5 s for one that
// does not answer. It asks nothing when CI is set, which a scene's environment never is.
func TestAPlainCommandAsksTheTerminalNothing(t *testing.T) {
	t.Parallel()
	cmd := scene.New(t).Command("agenttui", "--version")
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	output, _ := io.ReadAll(terminal) // a terminal ends with an error, not EOF
	if err := cmd.Wait(); err != nil || !strings.HasPrefix(string(output), "agenttui version ") || strings.Contains(string(output), "\x1b") {
		t.Errorf("printed %q, and ended with %v", output, err)
	}
}
