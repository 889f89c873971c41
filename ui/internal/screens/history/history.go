// Package history is the view of ended requests. It loads them when it is first
// looked at, and never at start-up.
package history

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/browser/detail"
	"github.com/agenttui/agenttui/ui/internal/browser/operate"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/filter"
)

// Binding goes to this view.
var Binding = keymap.Binding{Name: "view_history", Keys: []string{"3"}, Group: keymap.Looking, Hint: "History", Help: "History"}

type view struct{ *browser.Browser }

// New returns the view.
func New(env *screen.Env) screen.Screen { return &view{browser.New(env, whenEmpty, rowset.History)} }

func whenEmpty() (title, words string) {
	return "No request has ended yet", "Each one will be listed here, with how it ended and who ended it. So will each call that auto mode blocks."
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
	return v.AllActions(nil, operate.Actions(v.Browser), nil)
}

func (v *view) Hints() []keymap.Name { return v.HintsFor(detail.Details, detail.Open, filter.Binding) }
