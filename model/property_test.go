package model_test

import (
	"errors"
	"flag"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
)

// TestMain seeds the property tests. -rapid.seed=0 explores afresh.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.steps", "80"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// chaos drives a board at random, and keeps its own account of what must be true.
type chaos struct {
	*scene
	opened map[model.RequestID]bool
	// byUser are the endings that the user really asked for.
	byUser map[model.RequestID]model.Outcome
	// reserved are the decisions that wait for the disk.
	reserved map[model.RequestID]func(committed bool, now time.Time)
}

// useSlowDisk has decisions reserved, to be committed or to fail at some later step.
func (c *chaos) useSlowDisk(*rapid.T) {
	rules := c.rules()
	rules.Reserve = func(decision model.Record, finish func(bool, time.Time)) { c.reserved[decision.Request] = finish }
	c.SetRules(rules)
}

func (c *chaos) finishReserved(t *rapid.T) {
	for _, id := range slices.Sorted(maps.Keys(c.reserved)) {
		committed := rapid.Bool().Draw(t, "committed")
		if c.reserved[id](committed, c.tick()); !committed {
			delete(c.byUser, id)
		}
	}
	clear(c.reserved)
}

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func (c *chaos) key(t *rapid.T) model.SessionKey {
	return model.SessionKey{Agent: "claude", ID: oneOf[model.SessionID](t, "session", "billing", "docs")}
}

func (c *chaos) process(t *rapid.T) model.Process {
	return model.Process{PID: oneOf(t, "pid", 100, 200), Start: 1}
}

func (c *chaos) request(t *rapid.T) model.RequestID {
	return oneOf(t, "request", append(slices.Sorted(maps.Keys(c.opened)), "none")...)
}

func (c *chaos) event(t *rapid.T, kind model.EventKind) model.Event {
	return model.Event{
		Kind: kind, Session: c.key(t), At: c.tick().Add(-oneOf(t, "lag", 0, 0, time.Second, time.Hour)),
		Subagent:   oneOf(t, "subagent", model.Subagent{}, model.Subagent{}, helper),
		Call:       model.Call{ID: oneOf[model.ToolUseID](t, "call", "", "t1", "t2"), Fingerprint: oneOf(t, "input", "make", "ls")},
		Result:     oneOf(t, "result", model.ResultRan, model.ResultRefused, model.ResultBlocked),
		Status:     oneOf(t, "status", model.StatusBusy, model.StatusIdle, model.StatusWaiting),
		Background: rapid.Bool().Draw(t, "background"),
	}
}

func (c *chaos) route(t *rapid.T) model.Route {
	return oneOf(t, "route", model.RouteHook, model.RouteGuard, model.RouteMCP, model.RouteAgentState)
}

func (c *chaos) ask(t *rapid.T) {
	event := c.event(t, model.EventAsk)
	if _, alive := c.Owner(event.Session); !alive {
		return
	}
	event.Ask = bash("make", oneOf(t, "prompt", model.PromptShown, model.PromptShown, model.PromptHidden, model.PromptOnly, model.PromptOversize)).Ask
	route := c.route(t)
	if id, err := c.Ask(event, model.Sender{Token: string(route), Route: route}, "", c.now); err == nil && id != "" {
		c.opened[id] = true
	}
}

func (c *chaos) answer(t *rapid.T) {
	id, outcome := c.request(t), oneOf(t, "outcome", model.Approved, model.Denied, model.HandedBack)
	if _, err := c.Answer(id, model.Answer{Outcome: outcome}, user, c.tick()); err == nil {
		c.byUser[id] = outcome
	}
}

func (c *chaos) restart(t *rapid.T) {
	c.finishReserved(t)
	c.drain()
	old := c.Board
	c.Board = model.NewBoard(c.rules())
	for _, id := range []model.SessionID{"billing", "docs"} {
		saved, err := old.Save(model.SessionKey{Agent: "claude", ID: id})
		if c.must(err); saved != nil {
			_, err = c.Load(saved, func(model.RequestID) bool { return false }, c.now)
			c.must(err)
		}
	}
}

func (c *chaos) actions() map[string]func(*rapid.T) {
	script := model.Operator{Actor: model.ActorScript}
	return map[string]func(*rapid.T){
		"": c.check, "ask": c.ask, "ask again": c.ask, "answer": c.answer, "restart": c.restart,
		"slow disk": c.useSlowDisk, "sync": c.finishReserved,
		"report": func(t *rapid.T) {
			c.Apply(c.event(t, oneOf(t, "kind", model.EventStart, model.EventPrompt, model.EventWorking, model.EventToolStart, model.EventToolEnd,
				model.EventWaiting, model.EventResumed, model.EventAtPrompt, model.EventDone, model.EventFailed, model.EventSubagentDone, model.EventCompacting, model.EventEnd)), c.now)
		},
		"observe": func(t *rapid.T) {
			c.Observe(c.event(t, oneOf(t, "kind", model.EventStatus, model.EventInterrupted, model.EventToolEnd)), c.now)
		},
		"conclude": func(t *rapid.T) {
			_ = c.Conclude(c.key(t), c.request(t), model.Receipt{Outcome: oneOf(t, "outcome", model.Outcomes()...)}, c.tick())
		},
		"connect": func(t *rapid.T) {
			c.SetConnected(c.request(t), string(c.route(t)), rapid.Bool().Draw(t, "connected"), c.tick())
		},
		"seat":       func(t *rapid.T) { _ = c.Seat(c.key(t), model.Owner{Process: c.process(t)}, c.tick()) },
		"exit":       func(t *rapid.T) { c.Exited(c.process(t), c.tick()) },
		"wait":       func(t *rapid.T) { c.wait(oneOf(t, "time", time.Second, time.Minute, 2*time.Hour)) },
		"watch":      func(t *rapid.T) { c.SetWatched(rapid.Bool().Draw(t, "watched"), c.tick()) },
		"disk":       func(t *rapid.T) { c.commitErr = oneOf(t, "error", nil, nil, errors.New("disk full")) },
		"quarantine": func(t *rapid.T) { _ = c.Quarantine(c.key(t), script, c.tick()) },
		"restore":    func(t *rapid.T) { _ = c.Restore(c.key(t), c.tick()) },
		"purge":      func(t *rapid.T) { _ = c.Purge(c.key(t)) },
		"visit":      func(t *rapid.T) { _ = c.Visit(c.key(t), script, c.tick()) },
	}
}

func (c *chaos) check(t *rapid.T) {
	c.drain()
	rows, open := map[model.SessionKey]bool{}, map[model.RequestID]bool{}
	for _, row := range c.Rows() {
		if rows[row.Key()] || row.State == "" || row.Section != row.State.Section() {
			t.Fatalf("row is not in exactly one section: %+v", row)
		}
		rows[row.Key()] = true
		for _, request := range row.Requests {
			if row.Section != model.SectionAttention || (request.Answerable && !row.Alive) {
				t.Fatalf("request %s does not fit its row: %+v", request.ID, row)
			}
			open[request.ID] = true
		}
	}
	for id := range c.opened {
		record, ended := c.records[id]
		if c.reserved[id] != nil {
			if ended {
				t.Fatalf("request %s ended as %q while its decision was reserved", id, record.Outcome)
			}
			continue
		}
		if ended == open[id] {
			t.Fatalf("request %s: ended is %v and open is %v", id, ended, open[id])
		}
		if want, asked := c.byUser[id]; (asked || record.Outcome.IsDecision() || record.Actor == model.ActorUser) && record.Outcome != want {
			t.Fatalf("request %s ended as %q by %q, but the user said %q", id, record.Outcome, record.Actor, want)
		}
	}
}

func TestAnyOrderOfEventsEndsEachRequestOnceAndTruly(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		c := &chaos{scene: newScene(t), opened: map[model.RequestID]bool{}, byUser: map[model.RequestID]model.Outcome{}}
		c.reserved = map[model.RequestID]func(bool, time.Time){}
		rt.Repeat(c.actions())
		c.finishReserved(rt)

		c.Exited(model.Process{PID: 100, Start: 1}, c.tick())
		c.Exited(model.Process{PID: 200, Start: 1}, c.tick())
		c.wait(orphanAfter)
		c.check(rt)
		maps.DeleteFunc(c.records, func(_ model.RequestID, r model.Record) bool {
			return r.Outcome == model.Blocked && r.Actor == model.ActorAgent
		})
		if len(c.records) != len(c.opened) {
			rt.Fatalf("%d requests were opened and %d ended", len(c.opened), len(c.records))
		}
		if next := c.Advance(c.now); !next.IsZero() {
			rt.Fatalf("with every agent gone, the board still wants waking at %v", next)
		}
	})
}
