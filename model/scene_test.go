package model_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

var (
	billing = model.SessionKey{Agent: "claude", ID: "billing"}
	agent   = model.Process{PID: 100, Start: 1}
	user    = model.Operator{Actor: model.ActorUser, Via: model.ViaDashboard}
	helper  = model.Subagent{ID: "a1", Type: "Explore"}
)

const (
	orphanAfter    = 30 * time.Second
	requestTimeout = time.Hour
	hiddenTimeout  = 2 * time.Minute
)

// scene is a board with one seated session, and a clock that moves 10 ms a step.
type scene struct {
	*model.Board
	t           *testing.T
	now         time.Time
	minted      int
	commitErr   error
	records     map[model.RequestID]model.Record
	corrections map[model.RequestID]string
}

func newScene(t *testing.T, adjust ...func(*model.Rules)) *scene {
	t.Helper()
	s := &scene{
		t: t, now: time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC),
		records: map[model.RequestID]model.Record{}, corrections: map[model.RequestID]string{},
	}
	rules := s.rules()
	for _, change := range adjust {
		change(&rules)
	}
	s.Board = model.NewBoard(rules)
	s.must(s.Seat(billing, model.Owner{Process: agent, Program: "claude"}, s.now))
	return s
}

func (s *scene) rules() model.Rules {
	return model.Rules{
		OrphanAfter: orphanAfter, RequestTimeout: requestTimeout, HiddenPromptTimeout: hiddenTimeout,
		Commit: func(model.Record) error { return s.commitErr },
		Mint:   func() string { s.minted++; return strconv.Itoa(s.minted) },
	}
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) tick() time.Time {
	s.now = s.now.Add(10 * time.Millisecond)
	return s.now
}

func (s *scene) wait(d time.Duration) {
	s.now = s.now.Add(d)
	s.Advance(s.now)
}

func (s *scene) stamp(event model.Event) model.Event {
	if now := s.tick(); event.At.IsZero() {
		event.At = now
	}
	if event.Session.ID == "" {
		event.Session = billing
	}
	return event
}

func (s *scene) send(event model.Event) { s.Apply(s.stamp(event), s.now) }

func (s *scene) say(kind model.EventKind) { s.send(model.Event{Kind: kind}) }

func (s *scene) status(status model.Status) {
	s.Observe(s.stamp(model.Event{Kind: model.EventStatus, Status: status}), s.now)
}

func (s *scene) start(id model.ToolUseID, command string) {
	s.send(model.Event{Kind: model.EventToolStart, Call: model.Call{ID: id, Fingerprint: command, Summary: "Bash: " + command}})
}

func (s *scene) finish(id model.ToolUseID, command string, result model.Result) {
	s.send(model.Event{Kind: model.EventToolEnd, Call: model.Call{ID: id, Fingerprint: command}, Result: result})
}

func bash(command string, prompt model.Prompt) model.Event {
	return model.Event{
		Kind: model.EventAsk, Call: model.Call{Fingerprint: command},
		Ask: &model.Ask{Content: model.Content{Tool: "Bash", Command: command}, Prompt: prompt},
	}
}

func (s *scene) put(route model.Route, event model.Event) model.RequestID {
	s.t.Helper()
	id, err := s.Ask(s.stamp(event), model.Sender{Token: string(route), Route: route}, "", s.now)
	s.must(err)
	return id
}

func (s *scene) ask(command string) model.RequestID {
	s.t.Helper()
	return s.put(model.RouteHook, bash(command, model.PromptShown))
}

func (s *scene) decide(id model.RequestID, outcome model.Outcome) {
	s.t.Helper()
	_, err := s.Answer(id, model.Answer{Outcome: outcome}, user, s.tick())
	s.must(err)
}

func (s *scene) restart() {
	s.t.Helper()
	saved, err := s.Save(billing)
	s.must(err)
	s.Board = model.NewBoard(s.rules())
	_, err = s.Load(saved, func(model.RequestID) bool { return false }, s.now)
	s.must(err)
}

func (s *scene) drain() {
	s.t.Helper()
	changes := s.Drain()
	for _, record := range changes.Ended {
		if _, twice := s.records[record.Request]; twice {
			s.t.Fatalf("request %s ended twice", record.Request)
		}
		s.records[record.Request] = record
	}
	for _, correction := range changes.Corrections {
		s.corrections[correction.Request] = correction.Text
	}
}

func (s *scene) wantState(want model.State) model.Session {
	s.t.Helper()
	row, _ := s.Row(billing)
	if row.State != want {
		s.t.Fatalf("state is %q, want %q: %+v", row.State, want, row)
	}
	return row
}

// wantEnded with no outcome wants the request still open.
func (s *scene) wantEnded(id model.RequestID, outcome model.Outcome, actor model.Actor) {
	s.t.Helper()
	s.drain()
	if got := s.records[id]; got.Outcome != outcome || got.Actor != actor {
		s.t.Fatalf("request %s ended as %q by %q, want %q by %q", id, got.Outcome, got.Actor, outcome, actor)
	}
}

func (s *scene) wantOpen(ids ...model.RequestID) {
	s.t.Helper()
	for _, id := range ids {
		s.wantEnded(id, "", "")
	}
}
