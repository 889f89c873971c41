// Package review is a PLACEHOLDER.
package review

import (
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/help"
)

// Binding opens this screen.
var Binding = keymap.Binding{Name: "review", Keys: []string{"v"}, Group: keymap.Looking, Hint: "review", Help: "Review the changes"}

// New returns the screen.
func New(env *screen.Env) screen.Screen { return help.New(env) }

// Off says why the screen cannot open on what is selected, if it cannot.
func Off(*screen.Env) string { return "PLACEHOLDER" }
