package sessions

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// hooks is what the view knows of whether any agent has its hooks.
type hooks int

const (
	unchecked hooks = iota
	checking
	missing
	installed
)

// checkHooks finds that out once, when there is first no session to show.
func (v *view) checkHooks() tea.Cmd {
	check := v.Env.Installed
	if v.hooks != unchecked || check == nil || v.Selection.RowAt(0) != nil {
		return nil
	}
	v.hooks = checking
	return loop.Call(v.Env.Loop, func(context.Context) (bool, error) { return check(), nil }, func(found bool, _ error) tea.Cmd {
		if v.hooks = missing; found {
			v.hooks = installed
		}
		return nil
	})
}

func (v *view) whenEmpty() (title, words string) {
	const none, orElse = "No sessions yet", "\n\nTo look around first, run `agenttui demo`. If a session does not appear, `agenttui doctor` says why."
	switch toList := " Press " + v.Env.Keys.ToPress(idle) + " to list them."; {
	case v.Env.Store.Rows.Total(rowset.Muted) > 0:
		return "Nothing needs you", "Every session is idle or muted." + toList
	case v.Env.Store.Rows.Total(model.SectionIdle) > 0:
		return "Nothing needs you", "Every session is idle." + toList
	case v.hooks == checking:
		return none, ""
	case v.hooks == installed:
		return none, "The hooks are installed. Start an agent in any terminal, and it appears here." + orElse
	default:
		return none, "Run `agenttui install` once, then start an agent in any terminal." + orElse
	}
}
