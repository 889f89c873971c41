package work_test

import (
	"slices"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/conversation"
	"github.com/agenttui/agenttui/model"
)

func limit(agent model.Agent, minutes int, used float64, age time.Duration) []model.PlanLimit {
	return []model.PlanLimit{{Agent: agent, WindowMinutes: minutes, UsedPercent: used, Reported: time.Now().Add(-age)}}
}

func (r *rig) wantUsed(t *testing.T, want ...float64) {
	t.Helper()
	settle()
	var used []float64
	for _, limit := range r.Limits() {
		used = append(used, limit.UsedPercent)
	}
	if !slices.Equal(used, want) {
		t.Errorf("the limits are %+v, want these used: %v", r.Limits(), want)
	}
}

func TestEachWindowHasItsNewestReport(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.write("new", 1, conversation.Summary{Limits: limit("codex", 300, 40, time.Minute)})
		r.write("old", 9, conversation.Summary{Limits: slices.Concat(limit("codex", 10080, 7, time.Hour), limit("codex", 300, 5, time.Hour))})
		r.observe("new", model.StateIdle)
		r.observe("old", model.StateIdle)
		r.wantUsed(t, 40, 7)

		r.NoteUsage(keyOf("resting"), 0, limit("claude", 300, 10, 0))
		r.wantUsed(t, 10, 40, 7)
		r.NoteUsage(keyOf("busy"), 0, limit("claude", 300, 60, 0))
		r.wantUsed(t, 60, 40, 7)
		r.NoteUsage(keyOf("resting"), 0, limit("claude", 300, 10, 0))
		r.wantUsed(t, 60, 40, 7)
	})
}

func TestTheListOfLimitsIsBounded(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		for minutes := range 100 {
			r.NoteUsage(keyOf("billing"), 0, limit("claude", minutes, 1, 0))
			time.Sleep(time.Second)
		}
		if limits := r.Limits(); len(limits) != 16 || limits[0].WindowMinutes != 84 {
			t.Errorf("the limits are %+v", limits)
		}
	})
}

func TestTheCostJoinsTheTokensAndChangesNoEarlierRow(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.write("billing", 1, tokens(7))
		r.observe("billing", model.StateIdle)
		settle()
		before := r.row("billing")
		for _, cost := range []float64{0.5, 0.5, 0} {
			r.NoteUsage(keyOf("billing"), cost, nil)
		}
		row := r.row("billing")
		if *row.Usage != (model.Usage{Model: "m", OutputTokens: 7, CostUSD: 0.5}) || before.Usage.CostUSD != 0 || r.told[keyOf("billing")] != 2 {
			t.Errorf("the usage went from %+v to %+v, in %v updates", before.Usage, row.Usage, r.told)
		}
	})
}
