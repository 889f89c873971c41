// Package message has the dialogs that write a message to a session, and that show its queue.
package message

import (
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// The bindings.
var (
	Binding = keymap.Binding{Name: "reply", Keys: []string{"r"}, Group: keymap.Sessions, Hint: "reply", Help: "Send a message, now or when the turn ends"}
	Queue   = keymap.Binding{Name: "queue", Keys: []string{"Q"}, Group: keymap.Sessions, Hint: "queue", Help: "Edit or withdraw queued messages"}
)

// Action returns the action that writes a message.
func Action(*browser.Browser) screen.Action {
	return screen.Action{Binding: Binding, Off: "Unsupported"}
}

// QueueAction returns the action that shows the queue.
func QueueAction(*browser.Browser) screen.Action {
	return screen.Action{Binding: Queue, Off: "Unsupported"}
}
