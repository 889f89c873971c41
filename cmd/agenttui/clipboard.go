package main

import (
	"context"
	"os"

	"github.com/agenttui/agenttui/internal/pane/tmux"
)

// clipboard returns [ui.Options.Copy]. By default tmux drops a pane's OSC 52, so it is asked to send its own.
func clipboard() func(context.Context, string) error {
	if socket := tmux.Claim(os.Getenv).Socket; socket != "" {
		return tmux.Server(socket).Copy
	}
	return nil
}
