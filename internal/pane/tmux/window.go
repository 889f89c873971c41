package tmux

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
)

// openedFormat ends with its only field that can contain a space.
const openedFormat = "#{pane_id} #{pane_pid} #{session_name}:#{window_index}.#{pane_index}"

// Window is a window to open in the caller's session.
type Window struct {
	Name, Dir string
	// Background leaves the current window selected.
	Background bool
	// Input is data of any size for the window's program, which a tmux command is too small for.
	Input string
	// Argv returns the program and at least one argument, given the buffer from which it can [Server.Take] Input.
	Argv func(buffer string) []string
}

// Open opens a window, and returns its pane's ID, PID and Address.
func (s Server) Open(ctx context.Context, w Window) (Pane, error) {
	buffer := "agenttui-" + rand.Text()
	newWindow := command{"new-window", "-P", "-F", openedFormat, "-n", windowName(w.Name)}
	if w.Background {
		newWindow = append(newWindow, "-d")
	}
	// tmux expands formats in -c, so the folder goes as the client's own.
	out, err := s.run(ctx, call{dir: w.Dir, stdin: w.Input, commands: []command{
		{"load-buffer", "-b", buffer, "-"},
		append(append(newWindow, "--"), w.Argv(buffer)...),
	}})
	if err != nil {
		// The buffer may never have been made, and the first error is the one to tell.
		_, _ = s.run(context.WithoutCancel(ctx), call{commands: []command{{"delete-buffer", "-b", buffer}}})
		return Pane{}, err
	}
	var pane Pane
	if pane.Address, err = scan(strings.TrimSuffix(out, "\n"), &pane.ID, &pane.PID); err != nil {
		return Pane{}, fmt.Errorf("read tmux's new pane %q: %w", out, err)
	}
	return pane, nil
}

// Take returns what a buffer holds, and deletes it.
func (s Server) Take(ctx context.Context, buffer string) (string, error) {
	return s.run(ctx, call{commands: []command{{"save-buffer", "-b", buffer, "-"}, {"delete-buffer", "-b", buffer}}})
}
