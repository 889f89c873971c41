package tmux

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// openedFormat ends with its only field that can contain a space.
const openedFormat = "#{pane_id} #{pane_pid} #{session_name}:#{window_index}.#{pane_index}"

// Window is a window to open in the caller's session.
type Window struct {
	Name, Dir string
	// Background leaves the current window selected.
	Background bool
	Argv       []string
	// Input is data of any size for the program, which a tmux command is too small for. If there
	// is any, the program gets one more argument: the buffer from which it can [Server.Take] it.
	Input string
}

// Open opens a window, and returns its pane's ID, PID and Address.
func (s Server) Open(ctx context.Context, w Window) (Pane, error) {
	newWindow := command{"new-window", "-P", "-F", openedFormat, "-n", windowName(w.Name)}
	if w.Background {
		newWindow = append(newWindow, "-d")
	}
	// tmux would give a lone argument to a shell.
	newWindow = slices.Concat(newWindow, command{"--", "/bin/sh", "-c", `exec "$0" "$@"`}, w.Argv)
	buffer, commands := newBuffer(), []command{newWindow}
	if w.Input != "" {
		commands = []command{{"load-buffer", "-b", buffer, "-"}, append(newWindow, buffer)}
	}
	// tmux expands formats in -c, so the folder goes as the client's own.
	out, err := s.run(ctx, call{dir: w.Dir, stdin: w.Input, commands: commands})
	if err != nil {
		if w.Input != "" {
			s.drop(ctx, buffer)
		}
		return Pane{}, err
	}
	var pane Pane
	if pane.Address, err = scan(strings.TrimSuffix(out, "\n"), &pane.ID, &pane.PID); err != nil {
		return Pane{}, fmt.Errorf("read tmux's new pane %q: %w", out, err)
	}
	return pane, nil
}

// windowName returns a name that every tmux takes as it is. All expand what
// follows "#". Version 3.7 rejects ":", ".", an empty name, and bytes that are
// not printable UTF-8.
func windowName(name string) string {
	return cmp.Or(strings.NewReplacer("#", "", ":", "_", ".", "_").Replace(model.Line(name)), "_")
}

func newBuffer() string { return "agenttui-" + rand.Text() }

// Take returns what a buffer holds, and deletes it.
func (s Server) Take(ctx context.Context, buffer string) (string, error) {
	return s.run(ctx, call{commands: []command{{"save-buffer", "-b", buffer, "-"}, {"delete-buffer", "-b", buffer}}})
}

// drop deletes a buffer even after ctx has ended, and reports whether it was certainly still there.
func (s Server) drop(ctx context.Context, buffer string) bool {
	_, err := s.run(context.WithoutCancel(ctx), call{commands: []command{{"delete-buffer", "-b", buffer}}})
	return err == nil
}
