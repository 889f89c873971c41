// Package makerule is the dialog that makes a rule or changes one. It shows what
// the rule would do before it saves anything.
package makerule

import (
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Binding opens the dialog on the selected request.
var Binding = keymap.Binding{Name: "make_rule", Keys: []string{"R"}, Group: keymap.Requests, Hint: "rule", Help: "Make a rule from this request"}

// Action returns the action that opens the dialog on the request or the record that a browser has selected.
func Action(*browser.Browser) screen.Action {
	return screen.Action{Binding: Binding, Needs: keyguard.NoTyping, Off: "This bridge has no rules"}
}
