package model_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

// sequel is something that befalls an open request, and what must come of it.
type sequel struct {
	then    func(*scene, model.RequestID)
	outcome model.Outcome
	actor   model.Actor
	state   model.State
}

func (q sequel) play(s *scene, id model.RequestID) {
	s.t.Helper()
	q.then(s, id)
	s.wantEnded(id, q.outcome, q.actor)
	s.wantState(q.state)
}

func TestEveryUndecidedEndingNamesItsCause(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]sequel{
		"the tool ran":      {func(s *scene, _ model.RequestID) { s.finish("t1", "", model.ResultRan) }, model.AnsweredElsewhere, model.ActorAgent, model.StateWorking},
		"the prompt closed": {func(s *scene, _ model.RequestID) { s.status(model.StatusBusy) }, model.AnsweredElsewhere, model.ActorAgent, model.StateWorking},
		"Esc":               {func(s *scene, _ model.RequestID) { s.status(model.StatusIdle) }, model.Withdrawn, model.ActorAgent, model.StateIdle},
		"the turn ended":    {func(s *scene, _ model.RequestID) { s.say(model.EventDone) }, model.Withdrawn, model.ActorAgent, model.StateDone},
		"the session ended": {func(s *scene, _ model.RequestID) { s.say(model.EventEnd) }, model.Withdrawn, model.ActorAgent, ""},
		"time ran out":      {func(s *scene, _ model.RequestID) { s.wait(requestTimeout) }, model.Expired, model.ActorBridge, model.StateWaiting},
		"quarantine": {func(s *scene, _ model.RequestID) {
			s.must(s.Quarantine(billing, user, s.now))
		}, model.Quarantined, model.ActorUser, model.StateQuarantined},
		"the hook vanished": {func(s *scene, id model.RequestID) {
			s.SetConnected(id, "hook", false, s.now)
			s.wait(time.Second)
		}, model.TransportLost, model.ActorBridge, model.StateWaiting},
		"the hook vanished because of Esc": {func(s *scene, id model.RequestID) {
			s.SetConnected(id, "hook", false, s.now)
			s.status(model.StatusIdle)
			s.wait(time.Second)
		}, model.Withdrawn, model.ActorAgent, model.StateIdle},
		"the hook vanished because the agent died": {func(s *scene, id model.RequestID) {
			s.SetConnected(id, "hook", false, s.now)
			s.Exited(agent, s.tick())
			s.wait(orphanAfter - time.Second)
			s.wantOpen(id)
			s.wait(time.Second)
		}, model.Orphaned, model.ActorReaper, model.StateQuarantined},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.start("t1", "make")
			id := s.ask("make")
			s.status(model.StatusWaiting)
			test.play(s, id)
		})
	}
}

func TestADecisionThatCannotBeCommittedIsNotMade(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.ask("make")
	s.commitErr = errors.New("disk full")
	if _, err := s.Answer(id, model.Answer{Outcome: model.Approved}, user, s.now); !errors.Is(err, s.commitErr) {
		t.Fatalf("Answer returned %v", err)
	}
	s.wantOpen(id)
	s.commitErr = nil
	s.decide(id, model.Denied)
	s.wantEnded(id, model.Denied, model.ActorUser)
}

func TestAnswersThatDoNotFitAreRefused(t *testing.T) {
	t.Parallel()
	question := model.Content{Kind: model.KindQuestion, Tool: "Ask", Questions: []model.Question{{Text: "Which?"}}}
	plain := model.Content{Tool: "Bash", Command: "make"}
	for name, test := range map[string]struct {
		content model.Content
		answer  model.Answer
	}{
		"a bare yes to a question":     {question, model.Answer{Outcome: model.Approved}},
		"a blank answer":               {question, model.Answer{Outcome: model.Approved, Choices: [][]string{{" "}}}},
		"too many answers":             {question, model.Answer{Outcome: model.Approved, Choices: [][]string{{"a"}, {"b"}}}},
		"an unknown request, unforced": {model.Content{}, model.Answer{Outcome: model.Approved}},
		"a grant not offered":          {plain, model.Answer{Outcome: model.Approved, Grants: []int{0}}},
		"a stop that cannot work":      {plain, model.Answer{Outcome: model.Denied, Stop: true}},
		"an outcome that is not ours":  {plain, model.Answer{Outcome: model.Expired}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			id := s.put(model.RouteHook, model.Event{Kind: model.EventAsk, Ask: &model.Ask{Content: test.content, Prompt: model.PromptShown}})
			if _, err := s.Answer(id, test.answer, user, s.now); err == nil {
				t.Error("the answer was taken")
			}
			s.wantOpen(id)
		})
	}
}

func TestASenderCannotDecide(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.put(model.RouteGuard, bash("make", model.PromptShown))
	if err := s.Conclude(billing, id, model.Receipt{Outcome: model.Approved}, s.now); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("Conclude returned %v", err)
	}
	s.wantOpen(id)
}

func TestAmbiguousRequestsStayOpenUntilTheTurnEnds(t *testing.T) {
	t.Parallel()
	for name, announced := range map[string]bool{"announced together": true, "never announced": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			if announced {
				s.start("t1", "make")
				s.start("t2", "make")
			}
			first, second := s.ask("make"), s.ask("make")
			s.status(model.StatusWaiting)
			s.decide(first, model.Approved)
			s.status(model.StatusBusy)
			s.finish("t1", "make", model.ResultRan)
			s.wantOpen(second)
			s.say(model.EventDone)
			s.wantEnded(second, model.Withdrawn, model.ActorAgent)
		})
	}
}

func TestIdenticalRequestsInTurnAreToldApart(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.start("t1", "make")
	first := s.ask("make")
	s.start("t2", "make")
	second := s.ask("make")
	s.finish("t2", "make", model.ResultRan)
	s.wantOpen(first)
	s.wantEnded(second, model.AnsweredElsewhere, model.ActorAgent)
}

func TestHookAndGuardShareOneRequest(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.ask("make")
	if twin := s.put(model.RouteGuard, bash("make", model.PromptShown)); twin != id {
		t.Fatalf("guard opened %s beside %s", twin, id)
	}
	s.SetConnected(id, "hook", false, s.now)
	s.finish("", "make", model.ResultError) // only guard can say why
	s.wait(time.Minute)
	s.wantOpen(id)

	early := s.put(model.RouteGuard, bash("ls", model.PromptShown))
	s.must(s.Conclude(billing, early, model.Receipt{Outcome: model.AnsweredElsewhere, Host: model.HostAllowed}, s.now))
	if late := s.ask("ls"); late != "" {
		t.Errorf("a hook that trailed guard opened %s", late)
	}
}

func TestHiddenPromptsAreHeldOnlyForADashboard(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	hidden := func() model.RequestID {
		event := bash("make", model.PromptHidden)
		event.Subagent = helper
		return s.put(model.RouteHook, event)
	}
	s.wantEnded(hidden(), model.HandedBack, model.ActorBridge)

	s.SetWatched(true, s.now)
	visited := hidden()
	s.wantOpen(visited)
	s.must(s.Visit(billing, user, s.now))
	s.wantEnded(visited, model.HandedBack, model.ActorUser)

	overdue := hidden()
	s.wait(hiddenTimeout)
	s.wantEnded(overdue, model.Expired, model.ActorBridge)

	deserted, shown := hidden(), s.ask("ls")
	s.SetWatched(false, s.now)
	s.wantEnded(deserted, model.HandedBack, model.ActorBridge)
	s.wantOpen(shown)
}

func TestARestoredHiddenPromptWaitsOnlyBrieflyUnlessSomeoneCanAnswer(t *testing.T) {
	t.Parallel()
	for _, watched := range []bool{false, true} {
		s := newScene(t)
		s.SetWatched(true, s.now)
		id := s.put(model.RouteHook, bash("make", model.PromptHidden))
		s.restart() // so that what is saved has that short wait in it
		saved, err := s.Save(billing)
		s.must(err)
		s.Board = model.NewBoard(s.rules())
		s.SetWatched(watched, s.now)
		_, err = s.Load(saved, func(model.RequestID) bool { return false }, s.now)
		s.must(err)
		s.SetConnected(id, "hook", true, s.now)

		if s.wait(10 * time.Second); watched {
			s.wantOpen(id)
		} else {
			s.wantEnded(id, model.HandedBack, model.ActorBridge)
		}
	}
}

func TestTheTranscriptCorrectsADecisionThatLostTheRace(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		outcome   model.Outcome
		result    model.Result
		corrected bool
	}{
		{model.Approved, model.ResultRan, false},
		{model.Approved, model.ResultError, false},
		{model.Approved, model.ResultRefused, true},
		{model.Denied, model.ResultError, false},
		{model.Denied, model.ResultRan, true},
		{model.Denied, model.ResultRefused, true},
	} {
		s := newScene(t)
		s.start("t1", "make")
		id := s.ask("make")
		s.decide(id, test.outcome)
		s.finish("t1", "", test.result)
		s.wantEnded(id, test.outcome, model.ActorUser)
		if got := s.corrections[id]; (got != "") != test.corrected {
			t.Errorf("%s then %s: correction is %q", test.outcome, test.result, got)
		}
	}
}

func TestRequestsSurviveARestart(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	resumed, deserted, decided := s.ask("make"), s.ask("ls"), s.ask("pwd")
	saved, err := s.Save(billing)
	s.must(err)

	s.Board = model.NewBoard(s.rules())
	_, err = s.Load(saved, func(id model.RequestID) bool { return id == decided }, s.now)
	s.must(err)
	s.SetConnected(resumed, "hook", true, s.now)
	s.wait(time.Minute)
	s.wantEnded(deserted, model.TransportLost, model.ActorBridge)
	if row := s.wantState(model.StateApproval); len(row.Requests) != 1 || row.Requests[0].ID != resumed {
		t.Errorf("open requests are %+v", row.Requests)
	}
}

func TestSendersShareOnlyWhatTheyBothAsk(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		action string
		grants []model.Grant
		shared bool
	}{
		"the same":       {"make", []model.Grant{{Allows: "make"}}, true},
		"with no grants": {"make", nil, true},
		"another action": {"make purge", nil, false},
		"other grants":   {"make", []model.Grant{{Allows: "everything"}}, false},
	} {
		s := newScene(t)
		put := func(route model.Route, action string, grants []model.Grant) model.RequestID {
			event := bash("make", model.PromptShown)
			event.Ask.Content.Grants = grants
			id, err := s.Ask(s.stamp(event), model.Sender{Route: route, Action: action}, "", s.now)
			s.must(err)
			return id
		}
		first := put(model.RouteGuard, "make", []model.Grant{{Allows: "make"}})
		if second := put(model.RouteHook, test.action, test.grants); (first == second) != test.shared {
			t.Errorf("%s: the requests are %s and %s", name, first, second)
		}
	}
}

func TestAQuestionThatOvertakesItsStartIsOneRequest(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.ask("which")
	start := bash("which", model.PromptOnly)
	start.Kind, start.Call.ID = model.EventToolStart, "t1"
	s.send(start)
	if second := s.put(model.RouteHook, start); second != id {
		t.Errorf("the start opened %s beside %s", second, id)
	}
}

func TestADecisionThatNoSenderCameBackForLeavesTheRowWaiting(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.ask("make")
	s.restart()
	s.decide(id, model.Approved)
	s.wantState(model.StateWaiting)
	s.must(s.Conclude(billing, id, model.Receipt{Delivered: true}, s.tick()))
	s.wantState(model.StateWorking)
}

func TestARequestLostWithTheBridgeSaysSo(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.ask("make")
	s.restart()
	s.wait(time.Minute)
	s.wantEnded(id, model.TransportLost, model.ActorBridge)
	if reason := s.records[id].Reason; !strings.Contains(reason, "the bridge stopped") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestAFinishedSubagentLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.SetWatched(true, s.now)
	s.send(model.Event{Kind: model.EventToolStart, Subagent: helper, Call: model.Call{ID: "t1", Summary: "Bash: make"}})
	askAs := func(subagent model.Subagent) model.RequestID {
		event := bash("make", model.PromptHidden)
		event.Subagent = subagent
		return s.put(model.RouteHook, event)
	}
	s.decide(askAs(helper), model.HandedBack)
	own, others := askAs(helper), askAs(model.Subagent{ID: "a2"})

	s.send(model.Event{Kind: model.EventSubagentDone, Subagent: helper})
	s.wantEnded(own, model.Withdrawn, model.ActorAgent)
	s.decide(others, model.Approved)
	if row := s.wantState(model.StateWorking); row.Summary != "Working" {
		t.Errorf("the row reads %q", row.Summary)
	}
}

func TestADeadSessionCannotAsk(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.say(model.EventPrompt)
	s.Exited(agent, s.tick())
	if id, err := s.Ask(s.stamp(bash("make", model.PromptShown)), model.Sender{Route: model.RouteGuard}, "", s.now); err == nil {
		t.Errorf("it opened %s", id)
	}
}

func TestAStopWithSubagentsAtWorkLeavesRequestsThatEndThemselves(t *testing.T) {
	s := newScene(t)
	s.say(model.EventPrompt)
	hooked, exact := s.ask("make"), s.put(model.RouteMCP, bash("make test", model.PromptShown))
	s.send(model.Event{Kind: model.EventDone, Background: true})
	s.wantEnded(hooked, model.Withdrawn, model.ActorAgent)
	s.wantOpen(exact)
}

func TestGuardNamesTheCauseThoughTheTurnsEndOvertakesIt(t *testing.T) {
	t.Parallel()
	says := func(receipt model.Receipt) func(*scene, model.RequestID) {
		return func(s *scene, id model.RequestID) { s.must(s.Conclude(billing, id, receipt, s.tick())) }
	}
	for name, test := range map[string]sequel{
		"the host answered":  {says(model.Receipt{Outcome: model.AnsweredElsewhere}), model.AnsweredElsewhere, model.ActorAgent, model.StateDone},
		"the host was lost":  {says(model.Receipt{Outcome: model.TransportLost, Host: model.HostLost}), model.TransportLost, model.ActorBridge, model.StateDone},
		"its time had gone":  {says(model.Receipt{Outcome: model.Expired}), model.Expired, model.ActorBridge, model.StateDone},
		"guard says nothing": {func(s *scene, _ model.RequestID) { s.wait(5 * time.Second) }, model.Withdrawn, model.ActorAgent, model.StateDone},
		"the agent exits":    {func(s *scene, _ model.RequestID) { s.Exited(agent, s.tick()) }, model.Withdrawn, model.ActorAgent, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			id := s.put(model.RouteGuard, bash("make", model.PromptShown))
			s.say(model.EventDone)
			if _, err := s.Answer(id, model.Answer{Outcome: model.Approved}, user, s.tick()); !errors.Is(err, model.ErrConflict) {
				t.Fatalf("an approval after the turn returned %v", err)
			}
			test.play(s, id)
		})
	}
}

func TestANewTurnsRequestDoesNotJoinOneFromTheLast(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.put(model.RouteGuard, bash("make", model.PromptShown))
	s.say(model.EventDone)
	s.say(model.EventPrompt)
	id := s.ask("make")
	s.wantState(model.StateApproval)
	s.decide(id, model.Approved)
}

func TestASubagentThatIsHeldOutlivesItsParentsTurn(t *testing.T) {
	s := newScene(t)
	s.SetWatched(true, s.now)
	s.say(model.EventPrompt)
	event := bash("make", model.PromptHidden)
	event.Subagent = helper
	id := s.put(model.RouteHook, event)
	s.say(model.EventDone)
	s.wantState(model.StateApproval)
	s.decide(id, model.Approved)
	s.wantState(model.StateDone)
}

func TestAMuchLaterCallShowsThatAHandedBackPromptWasAnswered(t *testing.T) {
	for name, c := range map[string]struct {
		registry bool
		want     model.State
	}{"with no registry": {false, model.StateWorking}, "unless a registry says otherwise": {true, model.StateWaiting}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.start("c1", "make serve")
			s.SetWatched(true, s.now)
			s.put(model.RouteHook, bash("make serve", model.PromptHidden))
			s.wait(time.Minute)
			s.SetWatched(false, s.now)
			if c.registry {
				s.status(model.StatusWaiting)
			}
			s.wait(5 * time.Second)
			s.start("c2", "ls")
			s.wantState(model.StateWaiting)
			s.wait(time.Minute)
			s.start("c3", "curl localhost")
			s.wantState(c.want)
		})
	}
}
