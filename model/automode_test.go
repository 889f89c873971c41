package model_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

func blockOf(id model.ToolUseID, command string) model.Event {
	return model.Event{
		Kind: model.EventToolEnd, Result: model.ResultBlocked, Text: "Blocked by classifier",
		Call:  model.Call{ID: id, Fingerprint: command, Summary: "Bash: " + command},
		Input: &model.Content{Tool: "Bash", Command: command},
	}
}

// block has auto mode block so many new calls, one after another.
func (s *scene) block(count int) {
	for range count {
		id := model.ToolUseID(fmt.Sprint("blocked-", s.tick().UnixMilli()))
		s.start(id, "git push -f")
		s.send(blockOf(id, "git push -f"))
	}
}

func (s *scene) runTool() {
	id := model.ToolUseID(fmt.Sprint("ran-", s.tick().UnixMilli()))
	s.start(id, "ls")
	s.finish(id, "ls", model.ResultRan)
}

func (s *scene) transcribeBlock(id model.ToolUseID, reason string) {
	s.Observe(s.stamp(model.Event{Kind: model.EventToolEnd, Result: model.ResultBlocked, Text: reason, Call: model.Call{ID: id}}), s.now)
}

func TestOnlyRepeatedBlocksNeedAttention(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		steps   func(*scene)
		want    model.State
		records int
	}{
		"two in a row":                  {func(s *scene) { s.block(2) }, model.StateWorking, 2},
		"three in a row":                {func(s *scene) { s.block(3) }, model.StateBlocked, 3},
		"three with a tool between":     {func(s *scene) { s.block(2); s.runTool(); s.block(1) }, model.StateWorking, 3},
		"three across a restart":        {func(s *scene) { s.block(2); s.drain(); s.restart(); s.block(1) }, model.StateBlocked, 3},
		"the agent tries another":       {func(s *scene) { s.block(3); s.start("t", "ls") }, model.StateBlocked, 3},
		"the agent finds a way":         {func(s *scene) { s.block(3); s.runTool() }, model.StateWorking, 3},
		"the turn ends":                 {func(s *scene) { s.block(3); s.say(model.EventDone) }, model.StateDone, 3},
		"Esc":                           {func(s *scene) { s.block(3); s.status(model.StatusIdle) }, model.StateIdle, 3},
		"the user types":                {func(s *scene) { s.block(3); s.say(model.EventPrompt); s.block(1) }, model.StateWorking, 4},
		"the user has seen them":        {func(s *scene) { s.block(3); s.must(s.MarkSeen(billing, s.now)); s.block(1) }, model.StateWorking, 4},
		"the agent goes back to asking": {func(s *scene) { s.block(3); s.decide(s.ask("make"), model.Approved) }, model.StateWorking, 4},
		"another agent writes to it": {func(s *scene) {
			s.block(3)
			s.send(model.Event{Kind: model.EventPrompt, Injected: true})
		}, model.StateBlocked, 3},
		"twenty in all": {func(s *scene) {
			for range 20 {
				s.wantState(model.StateWorking)
				s.runTool()
				s.block(1)
			}
		}, model.StateBlocked, 20},
		"one that is told four times": {func(s *scene) {
			s.send(blockOf("t1", "make"))
			s.send(blockOf("t1", "make"))
			s.drain()
			s.restart()
			s.send(blockOf("t1", "make"))
			s.transcribeBlock("t1", "")
		}, model.StateWorking, 1},
		"a transcript with no mark repeats one as an error": {func(s *scene) {
			s.block(2)
			s.send(blockOf("t1", "make"))
			s.Observe(s.stamp(model.Event{Kind: model.EventToolEnd, Result: model.ResultError, Call: model.Call{ID: "t1"}}), s.now)
		}, model.StateBlocked, 3},
		"a subagent's, while the main thread works": {func(s *scene) {
			for _, id := range []model.ToolUseID{"t1", "t2", "t3"} {
				event := blockOf(id, "make")
				event.Subagent = helper
				s.send(event)
				s.runTool()
			}
			s.wantState(model.StateBlocked)
			s.send(model.Event{Kind: model.EventSubagentDone, Subagent: helper})
		}, model.StateWorking, 3},
		"late, after their turn": {func(s *scene) {
			during := s.tick()
			s.say(model.EventDone)
			for _, id := range []model.ToolUseID{"t1", "t2", "t3"} {
				event := blockOf(id, "make")
				event.At = during
				s.send(event)
			}
		}, model.StateDone, 3},
		"in quarantine": {func(s *scene) {
			s.must(s.Quarantine(billing, user, s.tick()))
			s.block(3)
			s.wantState(model.StateQuarantined)
			s.must(s.Restore(billing, s.tick()))
		}, model.StateWorking, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.say(model.EventPrompt)
			test.steps(s)
			s.wantState(test.want)
			if s.drain(); len(s.records) != test.records {
				t.Errorf("there are %d records, want %d: %+v", len(s.records), test.records, s.records)
			}
		})
	}
}

func TestABlockStaysOnTheRowUntilTheUserTypes(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	want := func(state model.State, summary, reason string) {
		t.Helper()
		if row := s.wantState(state); row.Summary != summary || row.Reason != reason {
			t.Errorf("the row says %q and %q, want %q and %q", row.Summary, row.Reason, summary, reason)
		}
	}
	const one = "Blocked by classifier · Auto mode blocked Bash: git push -f"
	s.say(model.EventPrompt)
	s.block(1)
	want(model.StateWorking, "Auto mode blocked Bash: git push -f", one)
	s.wantEnded("r1", model.Blocked, model.ActorAgent)
	s.start("t", "ls")
	want(model.StateWorking, "Bash: ls", one)
	s.block(1)
	s.say(model.EventDone)
	want(model.StateDone, "Done", one+" · 2 blocks since the last prompt")

	late := blockOf("t9", "make")
	late.At = s.tick()
	s.wait(time.Second)
	s.say(model.EventPrompt)
	s.send(late)
	want(model.StateWorking, "Working", "")
}

func TestATranscriptAddsToABlockOrTellsOfOne(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.send(blockOf("t1", "make deploy"))
	s.transcribeBlock("t1", "[Production Deploy]")
	s.drain()
	const both = "Blocked by classifier: [Production Deploy]"
	record := s.records["r1"].Corrected(model.Correction{Text: s.corrections["r1"]})
	if row := s.wantState(model.StateWorking); record.Reason != both || record.Correction != "" || !strings.Contains(row.Reason, both) {
		t.Errorf("the record is %+v, and the row says %q", record, row.Reason)
	}

	s.Observe(s.stamp(model.Event{Kind: model.EventInfo, Call: model.Call{ID: "t2", Summary: "Bash: make purge"}}), s.now)
	s.transcribeBlock("t2", "Classifier unavailable")
	s.drain()
	if got := s.records["r2"]; got.Summary != "Bash: make purge" || got.Tool != "Bash" || got.Reason != "Classifier unavailable" {
		t.Errorf("the record is %+v", got)
	}
}

func TestALargeBlockedCallIsCutToItsSummary(t *testing.T) {
	t.Parallel()
	event := blockOf("t1", "echo "+strings.Repeat("x", 1<<20)).WithinLimits()
	if input := event.Input; input.Command != "" || !strings.HasPrefix(input.Summary(), "Bash: echo xxx") {
		t.Errorf("the input is %.200v", input)
	}
}
