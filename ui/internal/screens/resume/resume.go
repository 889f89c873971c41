// Package resume is the list of past sessions.
package resume

import (
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Binding opens it.
var Binding = keymap.Binding{Name: "resume", Keys: []string{"N"}, Group: keymap.Sessions, Hint: "resume", Help: "Resume a past session"}

// Action returns the action that opens it.
func Action(*screen.Env) screen.Action { return screen.Action{Binding: Binding, Off: "Unsupported"} }
