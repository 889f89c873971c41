package model_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestAnOrphanCanBeDeniedButNotApproved(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.ask("make")
	s.Exited(agent, s.tick())
	s.wantState(model.StateOrphan)
	if _, err := s.Answer(id, model.Answer{Outcome: model.Approved, Force: true}, user, s.now); !errors.Is(err, model.ErrConflict) {
		t.Errorf("approving returned %v", err)
	}
	s.decide(id, model.Denied)
	s.wantEnded(id, model.Denied, model.ActorUser)
}

func TestTheReaperDeniesInItsOwnName(t *testing.T) {
	t.Parallel()
	s := newScene(t, func(rules *model.Rules) { rules.DenyOrphans = true })
	id := s.ask("make")
	s.Exited(agent, s.tick())
	s.wait(orphanAfter)
	s.wantEnded(id, model.Denied, model.ActorReaper)
	if message := s.records[id].DenialMessage(); !strings.Contains(message, "reaper") || strings.Contains(message, "user") {
		t.Errorf("the model would read %q", message)
	}
}

func TestASessionThatDiesAtRestJustLeaves(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.say(model.EventDone)
	s.Exited(agent, s.tick())
	if rows := s.Rows(); len(rows) != 0 {
		t.Errorf("rows are %+v", rows)
	}
}

func TestAReusedPidKillsNothing(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.ask("make")
	s.Exited(model.Process{PID: agent.PID, Start: agent.Start + 1}, s.tick())
	s.wantState(model.StateApproval)
}

func TestAResumedSessionGetsItsRowBackButNotItsRequests(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.ask("make")
	s.Exited(agent, s.tick())
	s.must(s.Seat(billing, model.Owner{Process: model.Process{PID: 200}}, s.tick()))
	s.wantEnded(id, model.Orphaned, model.ActorReaper)
	s.wait(orphanAfter)
	s.wantState(model.StateIdle)
}

func TestARequestWhoseAskerDiedIsReapedWithoutItsSession(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	asker := model.Process{PID: 101}
	id, err := s.Ask(s.stamp(bash("make", model.PromptShown)), model.Sender{Route: model.RouteAgentState, Asker: asker}, "", s.now)
	s.must(err)
	s.Exited(asker, s.tick())
	s.wantState(model.StateOrphan)
	s.wait(orphanAfter)
	s.wantEnded(id, model.Orphaned, model.ActorReaper)
	s.wantState(model.StateWorking)
	if rows := s.Rows(); len(rows) != 2 || rows[1].State != model.StateQuarantined || rows[1].Last.ID != id {
		t.Errorf("rows are %+v", rows)
	}
}

func TestQuarantineByHandLastsUntilAPrompt(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.say(model.EventPrompt)
	s.must(s.Quarantine(billing, user, s.now))
	s.wantEnded(s.ask("make"), model.Quarantined, model.ActorUser)
	s.say(model.EventDone)
	s.wantState(model.StateQuarantined)
	s.say(model.EventPrompt)
	s.wantState(model.StateWorking)
}

func TestRefusalsMergeAndCannotPushOutAnOrphan(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.ask("make")
	s.Exited(agent, s.tick())
	s.wait(orphanAfter)
	for range 3 {
		s.Refuse(model.Refusal{Claimed: billing, Content: &model.Content{}}, s.tick())
	}
	rows := s.Rows()
	if len(rows) != 2 || rows[1].ID == billing.ID || rows[1].Summary != model.UnknownRequest || !strings.Contains(rows[1].Reason, "3 times") {
		t.Fatalf("rows are %+v", rows)
	}
	if err := s.Restore(rows[1].Key(), s.now); !errors.Is(err, model.ErrConflict) {
		t.Errorf("restoring a refused entry returned %v", err)
	}

	for i := range 5 * model.MaxRefusedEntries {
		s.Refuse(model.Refusal{Claimed: model.SessionKey{ID: model.SessionID(strconv.Itoa(i))}}, s.tick())
	}
	if got := len(s.Rows()); got != model.MaxRefusedEntries+1 {
		t.Errorf("there are %d rows", got)
	}
	s.wantState(model.StateQuarantined)
}

func TestLimits(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	numbered := func(i int) model.SessionKey {
		return model.SessionKey{Agent: "claude", ID: model.SessionID(strconv.Itoa(i))}
	}
	wantLimit := func(err error, limit int) {
		t.Helper()
		if !errors.Is(err, model.ErrLimit) || !strings.Contains(err.Error(), strconv.Itoa(limit)) {
			t.Fatalf("past the limit of %d the error is %v", limit, err)
		}
	}

	for range model.MaxOpenRequests {
		s.ask("make")
	}
	_, err := s.Ask(s.stamp(bash("make", model.PromptShown)), model.Sender{Route: model.RouteHook}, "", s.now)
	wantLimit(err, model.MaxOpenRequests)

	for i := 1; i < model.MaxSessions; i++ {
		s.must(s.Seat(numbered(i), model.Owner{Process: agent}, s.now))
	}
	wantLimit(s.Seat(numbered(0), model.Owner{Process: agent}, s.now), model.MaxSessions)

	const extra = 50
	for i := 1; i <= model.MaxQuarantined+extra; i++ {
		s.send(model.Event{Kind: model.EventStart, Session: numbered(i)})
		s.must(s.Quarantine(numbered(i), user, s.tick()))
	}
	_, hasDropped := s.Row(numbered(extra))
	_, hasKept := s.Row(numbered(extra + 1))
	if hasDropped || !hasKept {
		t.Errorf("the oldest kept should be %d: has %d is %v, has %d is %v", extra+1, extra, hasDropped, extra+1, hasKept)
	}
}

func TestOnlyTheUsersNewPromptLiftsQuarantine(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.say(model.EventStart)
	before := s.tick()
	s.must(s.Quarantine(billing, user, s.tick()))
	s.send(model.Event{Kind: model.EventPrompt, At: before})
	s.send(model.Event{Kind: model.EventPrompt, Injected: true})
	s.wantState(model.StateQuarantined)
}

func TestRestoringASessionThatHasSinceEnded(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		since func(*scene)
		want  model.State
	}{
		"it ended":            {func(s *scene) { s.say(model.EventEnd) }, ""},
		"it died at rest":     {func(s *scene) { s.say(model.EventDone); s.Exited(agent, s.tick()) }, ""},
		"it died in mid-turn": {func(s *scene) { s.Exited(agent, s.tick()) }, model.StateOrphan},
		"it ended and was resumed": {func(s *scene) {
			s.say(model.EventEnd)
			s.must(s.Seat(billing, model.Owner{Process: agent}, s.tick()))
		}, model.StateIdle},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.say(model.EventPrompt)
			s.must(s.Quarantine(billing, user, s.tick()))
			test.since(s)
			s.wantState(model.StateQuarantined)
			s.must(s.Restore(billing, s.tick()))
			s.wantState(test.want)
		})
	}
}
