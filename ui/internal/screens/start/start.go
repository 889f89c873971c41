// Package start is the dialog that starts a session.
package start

import (
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Binding opens it.
var Binding = keymap.Binding{Name: "start", Keys: []string{"n"}, Group: keymap.Sessions, Hint: "new session", Help: "Start a session, or one in a new worktree"}

// Action returns the action that opens it.
func Action(*browser.Browser) screen.Action {
	return screen.Action{Binding: Binding, Off: "Unsupported"}
}
