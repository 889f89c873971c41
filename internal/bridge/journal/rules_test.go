package journal_test

import (
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

func TestRuleDecisionsAreVisitedOnceUpToAPosition(t *testing.T) {
	t.Parallel()
	j := open(t, newPath(t))
	write := func(first, last int) {
		var synced []<-chan error
		for i := first; i < last; i++ {
			decision := record(numbered(i), model.Approved)
			if i%3 != 0 {
				decision.Actor, decision.RuleIDs = model.ActorRule, []model.RuleID{model.RuleID(numbered(i))}
			}
			j.StageDetail(command(decision.Request))
			synced = append(synced, j.StageDecision(decision))
		}
		for _, result := range synced {
			must(t, <-result)
		}
	}
	write(0, 1200) // more than two pages
	saved, err := j.Saved(t.Context())
	must(t, err)
	write(1200, 1210)

	visits, seen := 0, map[model.RuleID]bool{}
	must(t, j.EachRuleDecision(t.Context(), saved.End, func(decision journal.RuleDecision) {
		visits++
		seen[decision.Rules[0]] = true
	}))
	if visits != 800 || len(seen) != 800 {
		t.Errorf("%d visits met %d of the 800 decisions", visits, len(seen))
	}
}
