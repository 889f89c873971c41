package browser

import (
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Group is the binding that groups sessions by project.
var Group = keymap.Binding{Name: "group", Keys: []string{"P"}, Group: keymap.Looking, Hint: "group", Help: "Group by project, or ungroup"}

// GroupAction returns the action that groups each list by project, or undoes that.
func (b *Browser) GroupAction() screen.Action {
	rows := b.Env.Store.Rows
	action := screen.Action{Binding: Group, Needs: keyguard.NoTyping, Run: screen.Do(func() { rows.Group(!rows.Grouped()) })}
	if rows.Grouped() {
		action.Hint = "ungroup"
	}
	return action
}
