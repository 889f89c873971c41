package model_test

import (
	"errors"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

// slowDisk keeps reserved decisions waiting until a test finishes them.
type slowDisk struct {
	waiting []func(committed bool, now time.Time)
}

func (d *slowDisk) use(rules *model.Rules) {
	rules.Reserve = func(_ model.Record, finish func(bool, time.Time)) { d.waiting = append(d.waiting, finish) }
}

func (d *slowDisk) finish(committed bool, now time.Time) {
	for _, finish := range d.waiting {
		finish(committed, now)
	}
	d.waiting = nil
}

func TestAReservedDecisionShowsOnlyOnceItIsCommitted(t *testing.T) {
	t.Parallel()
	var disk slowDisk
	s := newScene(t, disk.use)
	id := s.ask("make")
	s.decide(id, model.Approved)
	s.wantOpen(id)
	s.wantState(model.StateApproval)
	if _, err := s.Answer(id, model.Answer{Outcome: model.Denied}, user, s.tick()); !errors.Is(err, model.ErrConflict) {
		t.Fatalf("a second answer returned %v", err)
	}

	disk.finish(false, s.tick())
	s.wantOpen(id)
	s.decide(id, model.Denied)
	disk.finish(true, s.tick())
	s.wantEnded(id, model.Denied, model.ActorUser)
	s.wantState(model.StateWorking)
}

func TestWhatEndsAReservedRequestCountsOnlyIfTheDecisionFails(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		meanwhile  func(*scene)
		otherwise  model.Ending
		state      model.State
		correction string
	}{
		"the turn ends": {
			func(s *scene) { s.say(model.EventDone) },
			model.Ending{Outcome: model.Withdrawn, Actor: model.ActorAgent}, model.StateDone, "",
		},
		"the session ends": {
			func(s *scene) { s.say(model.EventEnd) },
			model.Ending{Outcome: model.Withdrawn, Actor: model.ActorAgent}, "", "",
		},
		"the pane answers": {
			func(s *scene) { s.finish("", "make", model.ResultRan) },
			model.Ending{Outcome: model.AnsweredElsewhere, Actor: model.ActorAgent}, model.StateWorking, "the pane answered first",
		},
		"its time passes": {
			func(s *scene) { s.wait(requestTimeout) },
			model.Ending{Outcome: model.Expired, Actor: model.ActorBridge}, model.StateWorking, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := func(committed bool) (*scene, model.RequestID) {
				var disk slowDisk
				s := newScene(t, disk.use)
				id := s.ask("make")
				s.decide(id, model.Approved)
				test.meanwhile(s)
				s.wantOpen(id)
				disk.finish(committed, s.tick())
				return s, id
			}
			s, id := run(true)
			s.wantEnded(id, model.Approved, model.ActorUser)
			s.wantState(test.state)
			if s.corrections[id] != test.correction {
				t.Errorf("the correction is %q", s.corrections[id])
			}
			s, id = run(false)
			s.wantEnded(id, test.otherwise.Outcome, test.otherwise.Actor)
		})
	}
}

func TestTheReapersDenialFallsBackToOrphaned(t *testing.T) {
	t.Parallel()
	for committed, want := range map[bool]model.Outcome{true: model.Denied, false: model.Orphaned} {
		var disk slowDisk
		s := newScene(t, disk.use, func(rules *model.Rules) { rules.DenyOrphans = true })
		id := s.ask("make")
		s.Exited(agent, s.tick())
		s.wait(orphanAfter)
		disk.finish(committed, s.tick())
		s.wantEnded(id, want, model.ActorReaper)
		s.wantState(model.StateQuarantined)
	}
}

func TestARowShowsTheEditedCommandThatRuns(t *testing.T) {
	t.Parallel()
	for name, meanwhile := range map[string]time.Duration{"at once": 0, "synced after its time limit": requestTimeout} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var disk slowDisk
			s := newScene(t, disk.use)
			s.start("c1", "make deploy")
			_, err := s.Decide(s.ask("make deploy"), model.Ending{Outcome: model.Approved, Actor: model.ActorUser, EditedCommand: "make test"}, s.tick())
			s.must(err)
			s.wait(meanwhile)
			disk.finish(true, s.tick())
			if summary := s.wantState(model.StateWorking).Summary; summary != "Bash: make test" {
				t.Errorf("the row says %q", summary)
			}
		})
	}
}
