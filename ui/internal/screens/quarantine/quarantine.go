// Package quarantine is the view of orphans, refused reports and the sessions that were set aside.
package quarantine

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/browser/answer"
	"github.com/agenttui/agenttui/ui/internal/browser/detail"
	"github.com/agenttui/agenttui/ui/internal/browser/operate"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation"
	"github.com/agenttui/agenttui/ui/internal/screens/resume"
	"github.com/agenttui/agenttui/ui/internal/screens/steer"
)

// Binding goes to this view.
var Binding = keymap.Binding{Name: "view_quarantine", Keys: []string{"2"}, Group: keymap.Looking, Hint: "Quarantine", Help: "Quarantine"}

type view struct{ *browser.Browser }

// New returns the view.
func New(env *screen.Env) screen.Screen {
	return &view{browser.New(env, whenEmpty, model.SectionQuarantine)}
}

func whenEmpty() (title, words string) {
	return "Quarantine is empty", "Sessions that died in mid-turn, and reports that no known agent sent, are kept here for you to inspect."
}

func (v *view) Count(bool) int { return v.Env.Store.Rows.Total(model.SectionQuarantine) }

func (v *view) Sync(underDialog bool) tea.Cmd { return v.Follow(underDialog, v.Selection.StayInPlace) }

// Actions includes the answers, so that their keys can say why nothing here is decided.
func (v *view) Actions() []screen.Action {
	operations := slices.Concat(operate.Actions(v.Browser), steer.Actions(v.Browser), []screen.Action{v.MarkAction(), resume.Action(v.Env)})
	return v.AllActions(answer.Actions(v.Browser), operations, nil)
}

func (v *view) Hints() []keymap.Binding {
	if v.Selection.Marking() {
		return v.HintsFor(browser.Mark, operate.Restore, operate.Purge, screen.Back)
	}
	row := v.Selected()
	if row == nil {
		return []keymap.Binding{screen.Back}
	}
	return v.HintsFor(
		operate.Restore, operate.Purge, screen.HintIf(row.Alive, steer.Interrupt), screen.HintIf(row.Alive, steer.End),
		screen.HintIf(!row.Alive && !row.Refused, resume.Binding), detail.Details, conversation.Binding,
	)
}
