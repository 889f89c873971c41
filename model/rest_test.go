package model_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agenttui/agenttui/model"
)

func (s *scene) askUnknown() model.RequestID {
	return s.put(model.RouteHook, model.Event{
		Kind: model.EventAsk, Ask: &model.Ask{Prompt: model.PromptShown}, Facts: model.Facts{Cwd: "/tmp", Project: "tmp"},
	})
}

func TestWhatIsNoTurnLeavesTheRowAsItWas(t *testing.T) {
	t.Parallel()
	rests := map[model.State]func(*scene){
		model.StateIdle:   func(*scene) {},
		model.StateDone:   func(s *scene) { s.send(model.Event{Kind: model.EventDone, Text: "Shipped."}) },
		model.StateFailed: func(s *scene) { s.send(model.Event{Kind: model.EventFailed, Text: "overloaded"}) },
	}
	for name, steps := range map[string]func(*scene){
		"an Unknown request that is denied": func(s *scene) { s.decide(s.askUnknown(), model.Denied) },
		"a compaction":                      func(s *scene) { s.say(model.EventCompacting) },
		"a compaction, and then busy":       func(s *scene) { s.say(model.EventCompacting); s.status(model.StatusBusy) },
		"busy, and then a compaction":       func(s *scene) { s.status(model.StatusBusy); s.say(model.EventCompacting) },
		"a whole compaction across a restart": func(s *scene) {
			s.say(model.EventCompacting)
			s.restart()
			s.status(model.StatusBusy)
			s.wait(time.Minute)
			s.status(model.StatusIdle)
		},
	} {
		for state, comeToRest := range rests {
			t.Run(name+" when "+string(state), func(t *testing.T) {
				t.Parallel()
				s := newScene(t)
				s.send(model.Event{Kind: model.EventStart, Facts: model.Facts{Cwd: "/src/billing", Project: "billing"}})
				comeToRest(s)
				s.status(model.StatusIdle)
				before := s.wantState(state)
				s.wait(time.Hour)
				steps(s)
				s.wait(time.Minute)
				if diff := cmp.Diff(before, s.wantState(state), cmpopts.IgnoreFields(model.Session{}, "Heard")); diff != "" {
					t.Errorf("(-before +after):\n%s", diff)
				}
			})
		}
	}
}

func TestWhatIsATurnSetsTheRowWorking(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string]func(*scene){
		"a compaction in mid-turn":     func(s *scene) { s.status(model.StatusBusy); s.say(model.EventPrompt); s.say(model.EventCompacting) },
		"a prompt during a compaction": func(s *scene) { s.say(model.EventCompacting); s.say(model.EventPrompt) },
		"an Unknown request, once it is approved": func(s *scene) {
			_, err := s.Answer(s.askUnknown(), model.Answer{Outcome: model.Approved, Force: true}, user, s.tick())
			s.must(err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.say(model.EventDone)
			steps(s)
			s.wantState(model.StateWorking)
		})
	}
}

func TestAFailureThatIsToldTwiceStaysSeen(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.say(model.EventPrompt)
	s.send(model.Event{Kind: model.EventFailed, Text: "overloaded: API Error: 529"})
	s.must(s.MarkSeen(billing, s.tick()))
	s.Observe(s.stamp(model.Event{Kind: model.EventFailed, Text: "API Error: 529"}), s.now)
	if row := s.wantState(model.StateIdle); row.Message != "overloaded: API Error: 529" {
		t.Errorf("the message is %q", row.Message)
	}
	s.say(model.EventPrompt)
	s.say(model.EventFailed)
	s.wantState(model.StateFailed)
}

func TestALastMessageIsWholeOrKeepsBothEnds(t *testing.T) {
	t.Parallel()
	for length, whole := range map[int]bool{10_000: true, 64_000: true, 64_001: false, 1 << 20: false} {
		s := newScene(t)
		message := "First." + strings.Repeat("語", length-len("First.Go on?")) + "Go on?"
		s.send(model.Event{Kind: model.EventDone, Text: message}.WithinLimits())
		got := s.wantState(model.StateDone).Message
		keepsEnds := strings.HasPrefix(got, "First.語") && strings.HasSuffix(got, "語Go on?") && utf8.ValidString(got)
		if !keepsEnds || (got == message) != whole || strings.Contains(got, "left out") == whole || utf8.RuneCountInString(got) > 64_000 {
			t.Errorf("of %d characters, %d were kept: %.20q", length, utf8.RuneCountInString(got), got)
		}
		// A row changes often only while it works.
		if s.say(model.EventPrompt); s.wantState(model.StateWorking).Message != "" {
			t.Error("a working row carries the last turn's message")
		}
	}
}

func TestATranscriptFinishesOnlyATurnThatStillRuns(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.say(model.EventPrompt)
	s.Observe(s.stamp(model.Event{Kind: model.EventDone}), s.now)
	s.wantState(model.StateDone)
	s.must(s.MarkSeen(billing, s.tick()))
	s.Observe(s.stamp(model.Event{Kind: model.EventDone}), s.now)
	s.wantState(model.StateIdle)
}
