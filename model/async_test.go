package model_test

import (
	"testing"

	"github.com/agenttui/agenttui/model"
)

// askAsync puts a question in a turn, and ends its call at once.
func (s *scene) askAsync(call model.ToolUseID) model.RequestID {
	s.t.Helper()
	s.say(model.EventPrompt)
	content := model.Content{Kind: model.KindQuestion, Tool: "ask", Questions: []model.Question{{Text: "Which database?"}}}
	id := s.put(model.RouteHook, model.Event{
		Kind: model.EventToolStart, Call: model.Call{ID: call, Fingerprint: "ask"},
		Ask: &model.Ask{Content: content, Prompt: model.PromptOnly, Async: true},
	})
	s.finish(call, "ask", model.ResultRan)
	return id
}

func TestAnAsyncQuestionLastsUntilTheUsersNextPrompt(t *testing.T) {
	t.Parallel()
	for _, call := range []model.ToolUseID{"c1", ""} {
		s := newScene(t)
		before := s.tick()
		id := s.askAsync(call)
		s.start("c2", "ls")
		s.say(model.EventDone)
		s.restart()
		s.send(model.Event{Kind: model.EventPrompt, Injected: true})
		s.send(model.Event{Kind: model.EventPrompt, Text: "from before", At: before})
		s.say(model.EventAtPrompt)
		s.wantOpen(id)
		s.wantState(model.StateQuestion)
		s.must(s.AtPrompt(billing))

		s.say(model.EventPrompt)
		s.wantEnded(id, model.AnsweredElsewhere, model.ActorAgent)
		s.wantState(model.StateWorking)
	}
}

func TestAnAsyncQuestionHidesNothingMoreUrgent(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.askAsync("c1")
	s.put(model.RouteHook, bash("make", model.PromptHidden)) // with no dashboard, it is handed back
	if row := s.wantState(model.StateWaiting); row.Summary != "Bash: make" {
		t.Errorf("the row says %q", row.Summary)
	}
	s.finish("", "make", model.ResultRan)
	s.wantState(model.StateQuestion)

	for kind, want := range map[model.EventKind]model.State{model.EventFailed: model.StateFailed, model.EventInterrupted: model.StateIdle} {
		s := newScene(t)
		id := s.askAsync("c1")
		s.say(kind)
		s.wantState(want)
		s.wantEnded(id, model.Withdrawn, model.ActorAgent)
	}
}

func TestAnAsyncQuestionMakesNoOrphan(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	id := s.askAsync("c1")
	s.say(model.EventDone)
	s.Exited(agent, s.tick())
	s.wantEnded(id, model.Withdrawn, model.ActorAgent)
	if rows := s.Rows(); len(rows) > 0 {
		t.Errorf("the rows are %+v", rows)
	}
}
