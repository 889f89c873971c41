package e2e_test

import (
	"io"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/agenttui/agenttui/e2e/scene"
)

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
