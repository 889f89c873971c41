package tmux

import (
	"context"
	"errors"

	"github.com/agenttui/agenttui/model"
)

// ErrNoInput is returned for a pane that takes no typing.
var ErrNoInput = errors.New("the pane is in copy mode, or its input is off")

// Select makes a pane the current one of its window and session.
func (s Server) Select(ctx context.Context, id model.PaneID) error {
	_, err := s.run(ctx, call{pane: &id, commands: []command{
		{"select-window", "-t", string(id)},
		{"select-pane", "-t", string(id)},
	}})
	return err
}

// Switch shows a pane on the named client. With no name, tmux takes the client
// that the caller was started from, or else the one used last.
func (s Server) Switch(ctx context.Context, client string, id model.PaneID) error {
	switchClient := command{"switch-client", "-t", string(id)}
	if client != "" {
		switchClient = append(switchClient, "-c", client)
	}
	_, err := s.run(ctx, call{pane: &id, commands: []command{switchClient}})
	return err
}

// Paste writes text to a pane, in brackets if its program has asked for them.
// The caller must keep control characters out of text.
func (s Server) Paste(ctx context.Context, id model.PaneID, text string) error {
	return s.write(ctx, id, text, "-p -r")
}

// Enter presses that key in a pane. Unlike send-keys, it reaches no other pane
// when the window's panes are synchronized.
func (s Server) Enter(ctx context.Context, id model.PaneID) error {
	return s.write(ctx, id, "\n", "") // pasted as a carriage return
}

// write has tmux check the pane and paste in one step, so that no key can come between.
func (s Server) write(ctx context.Context, id model.PaneID, text, flags string) error {
	buffer := newBuffer()
	out, err := s.run(ctx, call{pane: &id, stdin: text, commands: []command{
		{"load-buffer", "-b", buffer, "-"},
		{
			"if-shell", "-F", "-t", string(id), "#{&&:#{==:#{pane_id},#{l:" + string(id) + "}},#{==:#{pane_in_mode}#{pane_input_off},00}}",
			"paste-buffer -d " + flags + " -b " + buffer + " -t '" + string(id) + "'",
			"delete-buffer -b " + buffer + " ; display-message -p refused",
		},
	}})
	if err == nil && out != "" {
		return ErrNoInput
	}
	return err
}

// Copy puts text in a paste buffer, and on the clipboard of the caller's terminal.
func (s Server) Copy(ctx context.Context, text string) error {
	_, err := s.run(ctx, call{stdin: text, commands: []command{{"load-buffer", "-w", "-"}}})
	return err
}
