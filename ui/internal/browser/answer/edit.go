package answer

import (
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Edit opens the selected request's command for editing.
var Edit = keymap.Binding{Name: "edit", Keys: []string{"e"}, Group: keymap.Requests, Hint: "edit", Help: "Edit the command, then approve it"}

func (a answerer) editAction() screen.Action {
	target := &screen.Target{Row: a.Selection.At.Row, Request: a.Selection.At.Request, Content: a.Detail.Content()}
	return screen.Action{Binding: Edit, Needs: keyguard.TimeToRead, OpensTextBox: true, Target: target, Off: a.whyNotDeny(), Run: screen.Do(a.askReason)}
}
