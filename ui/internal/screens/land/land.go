// Package land is the dialog that lands or discards a worktree's work.
package land

import (
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Binding opens it.
var Binding = keymap.Binding{Name: "land", Keys: []string{"W"}, Group: keymap.Sessions, Hint: "land", Help: "Land or discard the worktree's work"}

// Action returns the action that opens it.
func Action(*screen.Env, *rowset.Row) screen.Action {
	return screen.Action{Binding: Binding, Off: "Unsupported"}
}
