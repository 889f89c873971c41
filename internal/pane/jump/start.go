// Package jump acts in the person's own tmux: it takes them to a pane, or opens a window.
package jump

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/setup/self"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
)

// ownServer returns the server that this process runs under, or "" outside tmux.
func ownServer() tmux.Server { return tmux.Server(tmux.Claim(os.Getenv).Socket) }

// InPopup reports whether this process runs in a tmux popup, which covers the
// pane that [Jump] goes to until the process exits.
func InPopup() bool {
	claim := tmux.Claim(os.Getenv)
	return claim.Socket != "" && claim.ID == ""
}

// OpenWindow runs argv in a new window. Outside tmux, its error says what to run.
func OpenWindow(ctx context.Context, name string, argv []string) error {
	return openWindow(ctx, name, "", argv)
}

// Start opens a window with a new, pinned session of the default agent in folder, an absolute path.
func Start(ctx context.Context, h home.Home, folder string) error {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", folder)
	}
	program := string(agents.Default())
	if err := checkInstalled(program); err != nil {
		return err
	}
	binary, err := self.Path()
	if err != nil {
		return err
	}
	return openWindow(ctx, filepath.Base(folder), folder, []string{binary, "--home", h.Dir, "run", "--", program})
}

func openWindow(ctx context.Context, name, dir string, argv []string) error {
	if len(argv) == 0 {
		return errors.New("no command to open a window with")
	}
	server := ownServer()
	if server == "" {
		return outsideTmux(dir, argv)
	}
	if err := checkInstalled(argv[0]); err != nil {
		return err
	}
	return server.NewWindow(ctx, name, dir, argv)
}

// checkInstalled checks for a program first. A window that failed to run it would close before its error could be read.
func checkInstalled(program string) error {
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("%s is not on the PATH", program)
	}
	return nil
}

func outsideTmux(dir string, argv []string) error {
	line := shellquote.Line(argv...)
	if dir != "" {
		line = shellquote.Line("cd", dir) + " && " + line
	}
	return fmt.Errorf("not inside tmux; run: %s", line)
}
