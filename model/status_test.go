package model_test

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

func TestState(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		steps func(*scene)
		want  model.State
	}{
		"a bare start is idle": {func(s *scene) { s.say(model.EventStart) }, model.StateIdle},
		"a prompt is work":     {func(s *scene) { s.say(model.EventPrompt) }, model.StateWorking},
		"an unknown event is only a sign of life": {func(s *scene) {
			s.say(model.EventPrompt)
			s.say("from the future")
		}, model.StateWorking},
		"compaction does not end a turn": {func(s *scene) {
			s.say(model.EventPrompt)
			s.say(model.EventStart)
		}, model.StateWorking},
		"Esc shows only in the registry": {func(s *scene) {
			s.say(model.EventPrompt)
			s.status(model.StatusIdle)
		}, model.StateIdle},
		"the registry may be ahead of Stop": {func(s *scene) {
			s.say(model.EventPrompt)
			stopped := s.tick()
			s.status(model.StatusIdle)
			s.send(model.Event{Kind: model.EventDone, At: stopped})
		}, model.StateDone},
		"the registry behind Stop leaves it unseen": {func(s *scene) {
			s.say(model.EventPrompt)
			s.say(model.EventDone)
			s.status(model.StatusIdle)
		}, model.StateDone},
		"an old status does not end a new turn": {func(s *scene) {
			before := s.tick()
			s.say(model.EventPrompt)
			s.Observe(s.stamp(model.Event{Kind: model.EventStatus, Status: model.StatusIdle, At: before}), s.now)
		}, model.StateWorking},
		"a late tool does not reopen a turn": {func(s *scene) {
			s.say(model.EventPrompt)
			during := s.tick()
			s.say(model.EventDone)
			s.send(model.Event{Kind: model.EventToolStart, At: during})
			s.finish("t1", "make", model.ResultRan)
		}, model.StateDone},
		"a late Stop does not end the next turn": {func(s *scene) {
			stopped := s.tick()
			s.say(model.EventPrompt)
			s.send(model.Event{Kind: model.EventDone, At: stopped})
		}, model.StateWorking},
		"a clock set back does not freeze the row": {func(s *scene) {
			s.say(model.EventDone)
			s.now = s.now.Add(-time.Hour)
			s.say(model.EventPrompt)
		}, model.StateWorking},
		"background subagents keep it working": {func(s *scene) {
			s.say(model.EventPrompt)
			s.send(model.Event{Kind: model.EventDone, Background: true})
			s.status(model.StatusIdle)
		}, model.StateWorking},
		"a session with no hooks finishes by its registry": {func(s *scene) {
			s.status(model.StatusBusy)
			s.status(model.StatusIdle)
		}, model.StateDone},
		"a session with no hooks waits by its registry": {func(s *scene) { s.status(model.StatusWaiting) }, model.StateWaiting},
		"a failure needs attention":                     {func(s *scene) { s.say(model.EventFailed) }, model.StateFailed},
		"seen is idle": {func(s *scene) {
			s.say(model.EventDone)
			s.must(s.MarkSeen(billing, s.now))
		}, model.StateIdle},
		"silence never reaps": {func(s *scene) {
			s.say(model.EventPrompt)
			s.wait(8 * time.Hour)
		}, model.StateWorking},
		"a request that overtakes its start ends with its call": {func(s *scene) {
			s.ask("make")
			s.start("t1", "make")
			s.finish("t1", "make", model.ResultRan)
		}, model.StateWorking},
		"so does one whose start is told twice": {func(s *scene) {
			s.start("t1", "make")
			s.start("t1", "make")
			s.ask("make")
			s.finish("t1", "make", model.ResultRan)
		}, model.StateWorking},
		"guard takes over from a hook that was let go": {func(s *scene) {
			s.put(model.RouteHook, bash("make", model.PromptHidden))
			s.decide(s.put(model.RouteGuard, bash("make", model.PromptShown)), model.Approved)
		}, model.StateWorking},
		"a background subagent's prompt closes onto an idle main thread": {func(s *scene) {
			s.send(model.Event{Kind: model.EventDone, Background: true})
			event := bash("make", model.PromptHidden)
			event.Subagent = helper
			s.put(model.RouteHook, event)
			s.status(model.StatusWaiting)
			s.wantState(model.StateWaiting)
			s.status(model.StatusIdle)
		}, model.StateWorking},
		"an allow that is ignored brings the row back": {func(s *scene) {
			id := s.ask("make")
			s.status(model.StatusWaiting)
			s.decide(id, model.Approved)
			s.wantState(model.StateWorking)
			s.wait(2 * time.Second)
		}, model.StateWaiting},
		"an allow that is taken does not": {func(s *scene) {
			id := s.ask("make")
			s.status(model.StatusWaiting)
			s.decide(id, model.Approved)
			s.status(model.StatusBusy)
			s.say(model.EventWaiting) // the notification trails the prompt by seconds
			s.wait(2 * time.Second)
		}, model.StateWorking},
		"another tool's end leaves a handed-back prompt waiting": {func(s *scene) {
			s.start("t1", "make")
			s.start("t2", "ls")
			s.decide(s.ask("make"), model.HandedBack)
			s.finish("t2", "ls", model.ResultRan)
		}, model.StateWaiting},
		"its own end does not": {func(s *scene) {
			s.start("t1", "make")
			s.decide(s.ask("make"), model.HandedBack)
			s.finish("t1", "make", model.ResultRan)
		}, model.StateWorking},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			test.steps(s)
			s.wantState(test.want)
		})
	}
}

func TestRowsAreInOrderOfUrgencyThenWait(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	for _, id := range []model.SessionID{"done", "working", "older", "newer"} {
		key := model.SessionKey{Agent: "claude", ID: id}
		s.must(s.Seat(key, model.Owner{Process: agent}, s.now))
		if id == "done" || id == "working" {
			s.send(model.Event{Kind: model.EventKind(id), Session: key})
			continue
		}
		event := bash("make", model.PromptShown)
		event.Session = key
		s.put(model.RouteHook, event)
	}
	got := ""
	for _, row := range s.Rows() {
		got += string(row.ID) + " "
	}
	if want := "older newer done working "; got != want {
		t.Errorf("rows are %q, want %q", got, want)
	}
}

func TestAFailureLongAfterTheTurnIsNotTheTurns(t *testing.T) {
	s := newScene(t)
	s.say(model.EventPrompt)
	s.status(model.StatusIdle)
	s.say(model.EventFailed)
	s.wantState(model.StateFailed)

	s.say(model.EventPrompt)
	s.say(model.EventDone)
	s.status(model.StatusIdle)
	s.wait(3 * time.Minute)
	s.say(model.EventFailed)
	s.wantState(model.StateDone)
}
