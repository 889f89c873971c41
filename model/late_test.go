package model_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

func TestAnEventOfAFinishedTurnChangesNothingHoweverLate(t *testing.T) {
	t.Parallel()
	for _, kind := range []model.EventKind{model.EventPrompt, model.EventWorking, model.EventToolStart, model.EventToolEnd, model.EventWaiting, model.EventFailed} {
		for _, delay := range []time.Duration{time.Second, 61 * time.Second, 24 * time.Hour} {
			s := newScene(t)
			late := s.stamp(model.Event{Kind: kind, Text: "old", Call: model.Call{ID: "t1", Summary: "Bash: make"}, Facts: model.Facts{Cwd: "/src/old"}})
			s.wait(delay)
			s.send(model.Event{Kind: model.EventPrompt, Text: "ship it", Facts: model.Facts{Cwd: "/src/billing"}})
			s.say(model.EventDone)
			before := s.wantState(model.StateDone)

			s.send(late)
			after, _ := s.Row(billing)
			after.Heard = before.Heard
			if diff := cmp.Diff(before, after); diff != "" {
				t.Errorf("%s from %v before the turn's end changed the row:\n%s", kind, delay, diff)
			}
		}
	}
}

func TestEventsCountAsNewAfterTheClockIsSetBack(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.say(model.EventPrompt)
	s.say(model.EventDone)
	s.now = s.now.Add(-2 * time.Minute)
	s.say(model.EventPrompt)
	s.wantState(model.StateWorking)
	s.wait(90 * time.Second)
	s.say(model.EventDone)
	s.wantState(model.StateDone)
}

func TestAnAnswerInThePaneIsNoticedThoughARestartLostTheWait(t *testing.T) {
	t.Parallel()
	t.Run("the request was saved", func(t *testing.T) {
		t.Parallel()
		s := newScene(t)
		s.status(model.StatusBusy)
		id := s.ask("make")
		s.restart()
		s.wantOpen(id)
		s.status(model.StatusBusy)
		s.wantEnded(id, model.AnsweredElsewhere, model.ActorAgent)
	})
	t.Run("only its sender remembers it", func(t *testing.T) {
		t.Parallel()
		s := newScene(t)
		ask := s.stamp(bash("make", model.PromptShown))
		s.status(model.StatusBusy)
		_, err := s.Ask(ask, model.Sender{Token: "hook", Route: model.RouteHook}, "r1", s.tick())
		s.must(err)
		s.wantEnded("r1", model.AnsweredElsewhere, model.ActorAgent)
	})
}

func TestAfterARestartOneApprovalEndsNoOtherRequest(t *testing.T) {
	t.Parallel()
	for _, sawWaitBefore := range []bool{true, false} {
		s := newScene(t)
		s.status(model.StatusBusy)
		first, second := s.ask("make one"), s.ask("make two")
		if sawWaitBefore {
			s.status(model.StatusWaiting)
		}
		if s.restart(); !sawWaitBefore {
			s.status(model.StatusWaiting)
		}
		s.decide(first, model.Approved)
		s.status(model.StatusBusy)
		s.wantOpen(second)
	}
}
