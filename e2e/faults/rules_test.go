package faults

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/model"
)

func TestFaultsWithRulesAndBatches(t *testing.T) { playRounds(t, (*rounds+1)/2, newRulePlan) }

// newRulePlan adds to a seed's plan rules for most of its commands, and batches that race with them.
func newRulePlan(seed int) plan {
	p, random := newPlan(seed), rand.New(rand.NewPCG(uint64(seed), 1))
	moment := func() time.Duration { return time.Duration(random.Int64N(int64(span))).Round(time.Microsecond) }
	p.commands = []string{"make target-0", "make target-1", "make target-2"}
	for _, command := range p.commands {
		switch random.IntN(5) {
		case 0, 1:
			p.rules = append(p.rules, model.Rule{Action: model.RuleAllow, Command: command})
		case 2:
			p.rules = append(p.rules, model.Rule{Action: model.RuleDeny, Command: command, Reason: "not " + command})
		}
	}
	// A rule that is there already takes a moment, so the faults must not wait for the requests.
	if p.ruledFromStart = random.IntN(2) == 0; p.ruledFromStart {
		p.early = true
	} else {
		p = p.with(step{at: moment(), action: writeRules})
	}
	for _, answer := range []action{approve, deny} {
		p = p.with(step{moment(), answer, strings.Join(p.commands, batchSeparator)})
	}
	return p
}

// writeRules replaces the file as an editor does.
func (r *round) writeRules() {
	path := filepath.Join(r.scene.State, "rules.toml")
	r.scene.WriteFile(path+".new", rulefile.Format(r.rules))
	if err := os.Rename(path+".new", path); err != nil {
		r.t.Fatal(err)
	}
}

// ruleMade reports whether a record is exactly what one of the round's rules would make.
func (r *round) ruleMade(record model.Record) bool {
	outcomes := map[model.RuleAction]model.Outcome{model.RuleAllow: model.Approved, model.RuleDeny: model.Denied}
	return record.Actor == model.ActorRule && record.Via == "" && slices.ContainsFunc(r.rules, func(rule model.Rule) bool {
		return rule.Command == commandOf(record) && outcomes[rule.Action] == record.Outcome && rule.Reason == record.Reason &&
			slices.Equal(record.RuleIDs, []model.RuleID{rule.ID()})
	})
}

// ruleMustDecide reports whether nothing in the round can keep a rule from a request for a command.
func (r *round) ruleMustDecide(command string) bool {
	diskFills := slices.ContainsFunc(r.steps, func(s step) bool { return s.action == fillDisk })
	return r.ruledFromStart && !diskFills && (r.victim == nobody || r.victim == operator) &&
		slices.ContainsFunc(r.rules, func(rule model.Rule) bool { return rule.Command == command })
}
