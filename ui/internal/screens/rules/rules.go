// Package rules is the view of every machine's rules, and of those that its
// journal suggests. It loads them when it is first looked at.
package rules

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/filter"
	"github.com/agenttui/agenttui/ui/internal/screens/makerule"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Binding goes to this view.
var Binding = keymap.Binding{Name: "view_rules", Keys: []string{"5"}, Group: keymap.Looking, Hint: "Rules", Help: "Rules"}

var (
	add    = keymap.Binding{Name: "add_rule", Keys: []string{"enter"}, Group: makerule.Group, Hint: "add", Help: "Add the suggested rule"}
	edit   = keymap.Binding{Name: "edit_rule", Keys: []string{"e"}, Group: makerule.Group, Hint: "edit", Help: "Edit the rule"}
	revoke = keymap.Binding{Name: "revoke_rule", Keys: []string{"x"}, Group: makerule.Group, Hint: "revoke", Help: "Revoke the rule"}
	write  = keymap.Binding{Name: "new_rule", Keys: []string{"n"}, Group: makerule.Group, Hint: "new rule", Help: "Write a rule for a command"}
)

type view struct {
	env     *screen.Env
	entries entries
	// ruleList and suggestedList are how far the two lists are scrolled.
	ruleList, suggestedList list.List
	detail                  scroll.View
	// visible is the number of entries in the last drawing.
	visible     int
	underDialog bool
}

// New returns the view.
func New(env *screen.Env) screen.Screen { return &view{env: env} }

func (*view) Selected() *rowset.Row { return nil }
func (*view) Count(bool) int        { return 0 }
func (v *view) Leave()              { v.env.Store.Rules.Expire() }

func (v *view) Sync(underDialog bool) tea.Cmd {
	if v.underDialog = underDialog; !underDialog {
		v.entries.follow(v.env.Store)
	}
	return v.env.Store.Rules.Load()
}

func (v *view) move(by int) {
	v.entries.move(by)
	v.detail.Top()
}

func (v *view) Actions() []screen.Action {
	actions := append(v.changes(), screen.Moves(v.move, func(by int) { v.move(by * max(v.visible-1, 1)) }, &v.detail)...)
	return append(actions, filter.Action(v.env, v.move), filter.Back(v.env))
}

// changes returns the actions that lead to a change of rules. Each only opens a dialog, which says what it is about.
// Its key must stand alone, or a sentence that begins with it would be one enter from the change.
func (v *view) changes() []screen.Action {
	noRule, noSuggestion := "No rule is selected", "No suggestion is selected"
	at, found := v.entries.selected()
	switch {
	case !found:
		if all := v.env.Store.Rules.All(); len(all) > 0 {
			at.machine = all[0].Machine
		}
	case at.suggested:
		noRule, noSuggestion = "That is only a suggestion; press "+v.env.Keys.ToPress(add)+" to add it", ""
	default:
		noRule, noSuggestion = "", "That is a rule already; press "+v.env.Keys.ToPress(edit)+" to edit it"
	}
	fixed := v.env.Store.Rules.WhyFixed(at.machine)
	opens := func(binding keymap.Binding, off string, open func()) screen.Action {
		return screen.Action{Binding: binding, Needs: keyguard.NoRepeat, Off: cmp.Or(fixed, off), Run: screen.Do(open)}
	}
	return []screen.Action{
		opens(add, noSuggestion, func() { makerule.Add(v.env, at.machine, at.Rule) }),
		opens(edit, noRule, func() { makerule.Edit(v.env, at.machine, at.ListedRule) }),
		opens(revoke, noRule, func() { v.env.Stack.Open(newRevoker(v.env, at)) }),
		opens(write, "", func() { makerule.Add(v.env, at.machine, model.Rule{Action: model.RuleAllow}) }),
	}
}

func (*view) Hints() []keymap.Binding {
	return []keymap.Binding{add, edit, revoke, write, filter.Binding}
}
