// Package jump acts in the person's own tmux: it takes them to a pane, or opens a window.
package jump

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
)

// InPopup reports whether this process runs in a tmux popup, which covers the
// pane that [Jump] goes to until the process exits.
func InPopup() bool {
	claim := tmux.Claim(os.Getenv)
	return claim.Socket != "" && claim.ID == ""
}

// OpenWindow runs argv in a new window. Outside tmux, its error says what to run.
func OpenWindow(ctx context.Context, name string, argv []string) error {
	if len(argv) == 0 {
		return errors.New("no command to open a window with")
	}
	server := tmux.Own()
	if server == "" {
		return outsideTmux(argv)
	}
	// A window that failed to run its program would close before its error could be read.
	if _, err := exec.LookPath(argv[0]); err != nil {
		return fmt.Errorf("%s is not on the PATH", argv[0])
	}
	_, err := server.Open(ctx, tmux.Window{Name: name, Argv: argv})
	return err
}

func outsideTmux(argv []string) error {
	return fmt.Errorf("not inside tmux; run: %s", shellquote.Line(argv...))
}
