// Package conversation is a PLACEHOLDER.
package conversation

import (
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/help"
)

// Binding opens this screen.
var Binding = keymap.Binding{Name: "conversation", Keys: []string{"c"}, Group: keymap.Looking, Hint: "conversation", Help: "Read the conversation"}

// New returns the screen.
func New(env *screen.Env) screen.Screen { return help.New(env) }

// Off says why the screen cannot open on what is selected, if it cannot.
func Off(*screen.Env) string { return "PLACEHOLDER" }
