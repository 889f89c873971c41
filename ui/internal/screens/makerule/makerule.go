// Package makerule is the dialog that makes a rule or changes one. It shows what
// the rule would do before it saves anything.
package makerule

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Group is the heading of the keys that are about rules alone.
const Group keymap.Group = "Rules"

// Binding opens the dialog on the selected request.
var Binding = keymap.Binding{Name: "make_rule", Keys: []string{"R"}, Group: keymap.Requests, Hint: "rule", Help: "Make a rule from this request"}

// Action returns the action that opens the dialog on the request or the record that a browser has selected.
func Action(b *browser.Browser) screen.Action {
	action := screen.Action{Binding: Binding, Needs: keyguard.NoTyping, Off: "No request is selected to make a rule from"}
	row, request := b.Selected(), b.Selection.Request()
	if row == nil || request == nil && row.Record == nil {
		return action
	}
	id, summary := row.Ref().Record, row.Summary
	if request != nil {
		id, summary = request.ID, request.Summary
	}
	action.Off = b.Env.Store.Rules.WhyFixed(row.Machine)
	action.Target = &screen.Target{Row: row.Ref(), Request: id}
	action.Run = func() tea.Cmd {
		m := open(b.Env, row.Machine, "Make a rule")
		m.subject = page.NameOf(row, "").Title + " · " + summary
		client := b.Env.Store.Machine(row.Machine).Client
		return loop.Call(b.Env.Loop, func(ctx context.Context) (model.RuleOffer, error) {
			return client.OfferRules(ctx, id)
		}, func(offer model.RuleOffer, err error) tea.Cmd {
			if err != nil {
				m.failure = "Cannot make a rule from this request: " + err.Error()
			} else {
				m.draft = fromOffer(offer, row.Key())
			}
			return nil
		})
	}
	return action
}

// Add opens the dialog on a rule that a machine does not have yet. One that matches nothing opens for typing a command.
func Add(env *screen.Env, machine string, rule model.Rule) {
	m := open(env, machine, "Add a rule")
	if m.draft = fromRule(rule); rule.Matches() == "" {
		m.editWords()
	}
}

// Edit opens the dialog on one of a machine's rules.
func Edit(env *screen.Env, machine string, rule model.ListedRule) {
	m := open(env, machine, "Edit a rule")
	m.subject, m.draft = "Replaces: "+rule.String(), fromRule(rule.Rule)
	m.draft.replaces = &rule
}

// Outcome says what a change to the rules did to the requests that waited.
func Outcome(decided []model.Record) string {
	approved := 0
	for _, record := range decided {
		if record.Outcome == model.Approved {
			approved++
		}
	}
	switch denied := len(decided) - approved; {
	case len(decided) == 0:
		return "No waiting request was decided"
	case denied == 0:
		return "Approved " + page.Count(approved, "waiting request")
	case approved == 0:
		return "Denied " + page.Count(denied, "waiting request")
	default:
		return "Approved " + page.Count(approved, "waiting request") + ", and denied " + page.Count(denied, "other")
	}
}
