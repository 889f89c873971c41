package e2e_test

import (
	"slices"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestYesInThePaneReleasesTheHookWhileTheToolRuns(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane := s.Tmux().Window("billing")
	claude := pane.Claude("claude").Prompt("ship it")
	slow := scene.Bash("make build")
	slow.Slow = true
	build := claude.Use(slow).WantRequest()

	pane.WantText("Do you want to proceed?").Press("1")
	build.WantSilentHook().WantPhase(steer.Running).WantOutcome(model.AnsweredElsewhere, model.ActorAgent)
	claude.WantState(model.StateWorking)
	s.MustFail("answered", "agenttui", "deny", string(build.Request.ID))
}

func TestNoInThePaneIsNoDenialOfOurs(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")

	wantEndedByAgent(t, s, claude.Asks("make build").RefuseInPane())
	claude.WantState(model.StateIdle)
}

func TestAnswersInReverseOrderReachTheRightSubagents(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	dashboard := s.Dashboard(120, 30) // a subagent's request is held only while one watches
	claude := s.Claude("billing").Prompt("split the work")
	parents := claude.Runs("make lint")
	first := claude.Subagent("reviewer").Asks("make test")
	second := claude.Subagent("tester").Asks("make test")
	third := claude.Subagent("builder").Asks("make build")
	parents.Finish("clean")

	var labels []string
	for _, request := range claude.WantState(model.StateApproval).Requests {
		labels = append(labels, request.Subagent)
	}
	if want := []string{"reviewer", "tester", "builder"}; !slices.Equal(labels, want) {
		t.Errorf("the requests are labelled %q, want %q", labels, want)
	}
	s.WantOnly(claude.ID())
	dashboard.WantText("Needs attention (1)", "reviewer")

	third.Approve().WantPhase(steer.Ran)
	second.WantHeld().Deny().WantPhase(steer.Denied)
	first.WantHeld().Approve().WantPhase(steer.Ran)
	claude.WantState(model.StateWorking)
}

func TestAnAnswerInThePaneClosesOnlyItsOwnRequest(t *testing.T) {
	t.Parallel()
	claude := scene.Ready(t).Claude("billing").Prompt("twice")
	first, second := claude.Asks("make test"), claude.Asks("make test")

	second.AllowInPane().WantSilentHook().WantOutcome(model.AnsweredElsewhere, model.ActorAgent)
	first.WantHeld().Approve().WantPhase(steer.Ran)
}

func TestAHiddenPromptIsNotHeldWithNoDashboard(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Watch() // a script that watches is no dashboard
	claude := s.Claude("billing").Prompt("research it")

	claude.BackgroundSubagent("Explore").Use(scene.Bash("make index")).WantSilentHook().WantPhase(steer.Prompting)
	s.WantRecord("a request handed back", func(record model.Record) bool { return record.Outcome == model.HandedBack })
	claude.WantState(model.StateWaiting)
}

func TestAHiddenPromptIsHeldOnlyWhileSomeoneCanAnswer(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		limit, key string
		outcome    model.Outcome
		actor      model.Actor
	}{
		"a jump to its pane": {"1h", "Enter", model.HandedBack, model.ActorUser},
		"the dashboard quit": {"1h", "q", model.HandedBack, model.ActorBridge},
		"the time limit":     {"3s", "", model.Expired, model.ActorBridge},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t, `hidden_prompt_timeout = "`+test.limit+`"`)
			claude := s.Tmux().Window("billing").Claude("claude").Prompt("research it")
			dashboard := s.Dashboard(120, 30)
			dashboard.Attach()
			index := claude.BackgroundSubagent("Explore").Asks("make index")

			if test.key != "" {
				index.WantPhase(steer.Hidden).WantHeld()
				dashboard.WantText("$ make index").Decide(test.key)
			}
			index.WantSilentHook().WantPhase(steer.Prompting).WantOutcome(test.outcome, test.actor)
			claude.WantState(model.StateWaiting)
		})
	}
}

func TestABackgroundSubagentCanBeAnsweredAfterTheTurn(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	dashboard := s.Dashboard(120, 30)
	claude := s.Claude("billing").Prompt("research it")
	subagent := claude.BackgroundSubagent("Explore")
	before := subagent.Asks("make before")
	claude.Stop("Waiting for the subagent.")

	dashboard.WantText("make before", "Explore").Decide("a")
	before.WantPhase(steer.Ran)
	subagent.Asks("make after").Approve().WantPhase(steer.Ran)
}

func TestAnIgnoredAllowBringsTheRowBack(t *testing.T) {
	t.Parallel()
	claude := scene.Ready(t).Claude("billing").Prompt("ship it")
	stubborn := scene.Bash("make build")
	stubborn.IgnoreAllow = true

	build := claude.Use(stubborn).WantRequest().Approve()
	if row := claude.WantState(model.StateWaiting); row.Summary != "Bash: make build" {
		t.Errorf("the row does not say what waits: %q", row.Summary)
	}
	build.AllowInPane()
	claude.WantState(model.StateWorking)
}

func TestADecisionThatLostToThePaneIsCorrected(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")

	// With the hook stopped, the denial is recorded but cannot reach the agent.
	build.SignalHook(syscall.SIGSTOP).Deny().AllowInPane().WantPhase(steer.Ran).SignalHook(syscall.SIGCONT)
	s.WantRecord("a denial with a correction", func(record model.Record) bool { return record.Outcome == model.Denied && record.Correction != "" })
}

func TestALostHookLeavesTheRowWaitingUntilThePaneAnswers(t *testing.T) {
	t.Parallel()
	claude := scene.Ready(t).Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")

	build.SignalHook(syscall.SIGTERM).WantOutcome(model.TransportLost, model.ActorBridge)
	claude.WantState(model.StateWaiting)
	build.AllowInPane()
	claude.WantState(model.StateWorking)
}

func TestAnAnswerInThePaneWhileTheBridgeIsDownClearsTheRequest(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")

	s.Bridge().Kill()
	build.AllowInPane().WantPhase(steer.Ran)
	s.StartBridge()
	claude.WantRow("work and no request", func(row model.Session) bool { return row.State == model.StateWorking && len(row.Requests) == 0 })
	build.WantSilentHook()
}

func TestADenialIsNotTakenForAPromptThatIsStillUp(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	claude.Asks("make one").Deny().WantPhase(steer.Denied)
	watcher := s.Watch()

	second := claude.Asks("make one") // the model tries the same again at once
	s.Throughout(2*settle, func() error { return scene.Unless(!second.State().Hooks[0].Exited, "the second hook was let go") })
	second.Approve().WantPhase(steer.Ran)
	claude.Stop("Shipped.").WantState(model.StateDone)
	watcher.WantNever("waiting", func(row model.Session) bool { return row.State == model.StateWaiting })
}
