package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// Background subagents outlive the turn that started them, so nothing that the
// main thread does says anything about them.

func TestASubagentsRequestOutlastsWhatTheMainThreadDoes(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]func(*scene.Claude){
		"Esc":          func(c *scene.Claude) { c.Esc() },
		"a failure":    func(c *scene.Claude) { c.Fail("overloaded") },
		"another turn": func(c *scene.Claude) { c.Stop("Waiting.").Prompt("and this").Stop("Still waiting.") },
		"an answer":    func(c *scene.Claude) { c.Asks("make main").AllowInPane().WantPhase(steer.Ran) },
		"a compaction": func(c *scene.Claude) { c.Compact() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			s.Dashboard(120, 30)
			claude := s.Claude("billing").Prompt("research it")
			index := claude.BackgroundSubagent("Explore").Asks("make index")

			step(claude)
			// Should the hook be let go, the agent's permission prompt comes up, and the row has to say so.
			s.Throughout(settle, func() error {
				row := claude.WantRow("any state", func(model.Session) bool { return true })
				return scene.Unless(row.Section == model.SectionAttention, "the subagent waits, and its row is %s", row.State)
			})
			index.WantHeld().Approve().WantPhase(steer.Ran)
		})
	}
}

func TestATurnThatGoesOnAfterASubagentsPromptFinishes(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("research it")
	subagent := claude.BackgroundSubagent("Explore")
	claude.Stop("Waiting for the subagent.")

	index := subagent.Use(scene.Bash("make index")).WantPhase(steer.Prompting)
	claude.WantState(model.StateWaiting)
	index.AllowInPane().WantPhase(steer.Ran)
	claude.WantState(model.StateWorking)
	subagent.End()
	claude.Stop("Found it.").WantState(model.StateDone)
}

func TestASubagentRefusedInThePaneLeavesItsParentWorking(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Dashboard(120, 30)
	claude := s.Claude("billing").Prompt("split the work")
	first, second := claude.Subagent("tester").Asks("make test"), claude.Subagent("builder").Asks("make build")

	wantEndedByAgent(t, s, first.RefuseInPane())
	second.WantHeld().Approve().WantPhase(steer.Ran)
	claude.WantState(model.StateWorking)
}
