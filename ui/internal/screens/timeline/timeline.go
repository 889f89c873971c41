// Package timeline is a PLACEHOLDER.
package timeline

import (
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/quarantine"
)

// Binding opens this screen.
var Binding = keymap.Binding{Name: "view_timeline", Keys: []string{"4"}, Group: keymap.Looking, Hint: "Timeline", Help: "Timeline"}

// New returns the screen.
func New(env *screen.Env) screen.Screen { return quarantine.New(env) }
