package e2e_test

import (
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func resumeElsewhere(s *scene.Scene, first *scene.Claude) *scene.Claude {
	return s.Claude("billing", "--resume", string(first.ID()))
}

func wantRunBy(claude *scene.Claude, state model.State) {
	claude.WantRow("its process, and "+string(state), func(row model.Session) bool { return row.PID == claude.PID && row.State == state })
}

func isLost(row model.Session) bool {
	return row.State == model.StateOrphan || row.State == model.StateQuarantined
}

func TestARequestOutlastsWhatASecondProcessDoes(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]func(*scene.Claude){
		"nothing":       func(*scene.Claude) {},
		"a turn":        func(c *scene.Claude) { c.Prompt("go").Runs("make build").Finish("ok"); c.Stop("Done.") },
		"Esc":           func(c *scene.Claude) { c.Prompt("go").Esc().Notify("idle_prompt") },
		"a failure":     func(c *scene.Claude) { c.Prompt("go").Fail("overloaded") },
		"a clear":       func(c *scene.Claude) { c.Clear().Exit() },
		"an exit":       func(c *scene.Claude) { c.Exit() },
		"a death":       func(c *scene.Claude) { c.Prompt("go").Asks("make docs"); c.Kill() },
		"the same call": func(c *scene.Claude) { c.Prompt("go").Asks("make build").Approve().WantPhase(steer.Ran) },
		"a Yes": func(c *scene.Claude) {
			c.Prompt("go").Asks("make build").AllowInPane().WantOutcome(model.AnsweredElsewhere, model.ActorAgent)
		},
		"a No": func(c *scene.Claude) {
			c.Prompt("go").Asks("make docs").RefuseInPane().WantOutcome(model.Withdrawn, model.ActorAgent)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			watcher := s.Watch()
			first := s.Claude("billing").Prompt("ship it")
			build := first.Asks("make build")

			step(resumeElsewhere(s, first))
			wantListingsRead(s)
			build.WantHeld().Approve().WantPhase(steer.Ran)
			first.Stop("Shipped.")
			wantRunBy(first, model.StateDone)
			s.WantOnly(first.ID())
			watcher.WantNever("an orphan or in quarantine", isLost)
		})
	}
}

func TestTheSecondsRequestOutlastsWhatTheFirstDoes(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]func(*scene.Scene, *scene.Claude, *scene.Call){
		"a finish": func(_ *scene.Scene, c *scene.Claude, build *scene.Call) {
			build.AllowInPane().WantPhase(steer.Ran)
			c.Stop("Shipped.").Prompt("more").Esc()
		},
		"an exit": func(_ *scene.Scene, c *scene.Claude, build *scene.Call) {
			c.Exit()
			build.WantOutcome(model.Withdrawn, model.ActorAgent)
		},
		"a death": func(_ *scene.Scene, c *scene.Claude, build *scene.Call) {
			c.Kill()
			build.WantOutcome(model.Orphaned, model.ActorReaper)
		},
		"a restart of the bridge": func(s *scene.Scene, _ *scene.Claude, build *scene.Call) {
			s.Must("agenttui", "bridge", "stop")
			s.StartBridge()
			wantListingsRead(s)
			build.WantHeld().Approve().WantPhase(steer.Ran)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			first := s.Claude("billing").Prompt("ship it")
			build := first.Asks("make build")
			second := resumeElsewhere(s, first).Prompt("document it")
			docs := second.Asks("make docs")

			step(s, first, build)
			wantListingsRead(s)
			docs.WantHeld().Approve().WantPhase(steer.Ran)
			second.Stop("Written.")
			if first.Alive() {
				first.Exit()
			}
			second.Prompt("again").Stop("Written again.")
			wantRunBy(second, model.StateDone)
			s.WantOnly(second.ID())
		})
	}
}

func TestARowStaysWhileAnyProcessHasItsSessionOpen(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*scene.Claude){"an exit": (*scene.Claude).Exit, "a death": func(c *scene.Claude) { c.Kill() }} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			watcher := s.Watch()
			first := s.Claude("billing").Prompt("ship it")
			pane := s.Tmux().Window("billing")
			second := pane.Claude("claude --continue")
			wantListingsRead(s)
			wantRunBy(first, model.StateWorking)

			third := resumeElsewhere(s, first).Prompt("document it").Stop("Written.")
			wantRunBy(third, model.StateDone)
			leave(third)
			wantRunBy(first, model.StateWorking)
			leave(first)
			wantRunBy(second, model.StateIdle)
			second.WantPane(pane, model.SourceTerminal)
			second.Exit()
			s.WantOnly()
			watcher.WantNever("an orphan or in quarantine", isLost)
		})
	}
}
