// Package makerule is the dialog that makes a rule or changes one. It shows what
// the rule would do before it saves anything.
package makerule

import (
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Group is the heading of the keys that are about rules alone.
const Group keymap.Group = "Rules"

// Binding opens the dialog on the selected request.
var Binding = keymap.Binding{Name: "make_rule", Keys: []string{"R"}, Group: keymap.Requests, Hint: "make rule", Help: "Make a rule from this request"}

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
