// Package usage is a PLACEHOLDER.
package usage

import (
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/help"
)

// Binding opens this screen.
var Binding = keymap.Binding{Name: "usage", Keys: []string{"U"}, Group: keymap.Looking, Hint: "usage", Help: "Tokens and plan limits"}

// New returns the screen.
func New(env *screen.Env) screen.Screen { return help.New(env) }
