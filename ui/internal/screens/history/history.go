// Package history is the view of ended requests. It loads them when it is first
// looked at, and never at start-up.
package history

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/browser/detail"
	"github.com/agenttui/agenttui/ui/internal/browser/operate"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation"
	"github.com/agenttui/agenttui/ui/internal/screens/filter"
	"github.com/agenttui/agenttui/ui/internal/screens/makerule"
)

// Binding goes to this view.
var Binding = keymap.Binding{Name: "view_history", Keys: []string{"3"}, Group: keymap.Looking, Hint: "History", Help: "History"}

var byRules = keymap.Binding{Name: "rule_decisions", Keys: []string{"h"}, Group: makerule.Group, Help: "In History, hide or show what rules decided"}

type view struct{ *browser.Browser }

// New returns the view.
func New(env *screen.Env) screen.Screen {
	v := &view{}
	v.Browser = browser.New(env, v.whenEmpty, rowset.History)
	return v
}

func (v *view) whenEmpty() (title, words string) {
	if v.Env.Store.History.WithoutRules() {
		return "Nothing to list", "What rules decided is hidden. Press " + v.Env.Keys.ToPress(byRules) + " to show it."
	}
	return "No request has ended yet", "Each one will be listed here, with how it ended and who ended it. So will each call that auto mode blocks, and each interrupt or end."
}

func (*view) Count(bool) int { return 0 }

// Leave lets the next look try again for what could not be read.
func (v *view) Leave() {
	v.Browser.Leave()
	v.Env.Store.History.Retry()
}

func (v *view) Sync(underDialog bool) tea.Cmd {
	return tea.Batch(v.Follow(underDialog, v.mendSelection), v.Env.Store.History.Load())
}

// mendSelection follows the newest record until the person chooses one.
func (v *view) mendSelection() {
	if !v.Selection.At.Chosen && !v.Detail.Zoomed {
		v.Selection.At = selection.On(v.Selection.RowAt(0), false)
	}
	v.Selection.StayInPlace()
}

func (v *view) Actions() []screen.Action {
	history := v.Env.Store.History
	toggle := screen.Action{Binding: screen.Hinted(byRules, "hide rule decisions"), Needs: keyguard.NoTyping, Run: screen.Do(history.ToggleRules)}
	if history.WithoutRules() {
		toggle.Hint = "show rule decisions"
	}
	return v.AllActions([]screen.Action{makerule.Action(v.Browser)}, operate.Actions(v.Browser), []screen.Action{toggle})
}

// Remark implements [screen.Remarker].
func (v *view) Remark() string {
	if !v.Env.Store.History.WithoutRules() {
		return ""
	}
	return v.Env.Theme.Urgent.Paint("rule decisions are hidden")
}

func (v *view) Hints() []keymap.Binding {
	return v.HintsFor(detail.Open, conversation.Binding, makerule.Binding, byRules, filter.Binding, detail.Details)
}
