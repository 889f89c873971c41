package faults

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/model"
)

const writeRules action = "write the rules"

// planRules gives most of the commands a rule, which races with the answers.
func (r *requestRound) planRules() {
	for _, command := range r.asked {
		switch r.random.IntN(5) {
		case 0, 1:
			r.rules = append(r.rules, model.Rule{Action: model.RuleAllow, Command: command})
		case 2:
			r.rules = append(r.rules, model.Rule{Action: model.RuleDeny, Command: command, Reason: "not " + command})
		}
	}
	// A rule that is there already takes a moment, so the faults must not wait for the requests. A batch has to.
	if r.ruledFromStart = !r.withBatches && r.random.IntN(2) == 0; r.ruledFromStart {
		r.early = true
	} else {
		r.add(r.moment(span), writeRules, "")
	}
}

// writeRules replaces the file as an editor does.
func (r *requestRound) writeRules() {
	path := filepath.Join(r.scene.State, "rules.toml")
	r.scene.WriteFile(path+".new", rulefile.Format(r.rules))
	if err := os.Rename(path+".new", path); err != nil {
		r.t.Fatal(err)
	}
}

// ruleMade reports whether a record is exactly what one of the round's rules would make.
func (r *requestRound) ruleMade(record model.Record) bool {
	outcomes := map[model.RuleAction]model.Outcome{model.RuleAllow: model.Approved, model.RuleDeny: model.Denied}
	return record.Actor == model.ActorRule && record.Via == "" && slices.ContainsFunc(r.rules, func(rule model.Rule) bool {
		return rule.Command == commandOf(record) && outcomes[rule.Action] == record.Outcome && rule.Reason == record.Reason &&
			slices.Equal(record.RuleIDs, []model.RuleID{rule.ID()})
	})
}

// ruleMustDecide reports whether nothing in the round can keep a rule from a request for a command.
func (r *requestRound) ruleMustDecide(command string) bool {
	return r.ruledFromStart && (r.disk == soundDisk || r.disk == slowDisk) && (r.victim == nobody || r.victim == operator) &&
		slices.ContainsFunc(r.rules, func(rule model.Rule) bool { return rule.Command == command })
}
