package agents_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

// sample is one line of testdata/AGENT.jsonl: a hook's call, and what it means.
type sample struct {
	Name    string
	Args    []string
	Payload json.RawMessage

	Kind          model.EventKind
	Text, Summary string
	Prompt        model.Prompt
	// RunsIn is the request's folder, if not the session's. It is "unknown" where the agent does not say.
	RunsIn string `json:"runs_in"`
	// Shows are parts of the input that must be somewhere in the request.
	Shows []string
}

func (s sample) call() agent.HookCall { return agent.HookCall{Args: s.Args, Payload: s.Payload} }

// isHeld reports whether the hook waits for a decision.
func (s sample) isHeld() bool { return s.Prompt == model.PromptShown || s.Prompt == model.PromptHidden }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func samplesOf(tb testing.TB, name model.Agent) []sample {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + string(name) + ".jsonl")
	must(tb, err)
	var samples []sample
	for line := range bytes.Lines(data) {
		var s sample
		must(tb, json.Unmarshal(line, &s))
		samples = append(samples, s)
	}
	return samples
}

func forEachSample(t *testing.T, test func(*testing.T, agent.Adapter, sample)) {
	t.Helper()
	t.Parallel()
	for _, adapter := range agents.All() {
		for _, s := range samplesOf(t, adapter.Name()) {
			t.Run(string(adapter.Name())+"/"+s.Name, func(t *testing.T) { test(t, adapter, s) })
		}
	}
}

func TestEveryAgentCoversAWholeTurn(t *testing.T) {
	t.Parallel()
	for _, adapter := range agents.All() {
		for _, kind := range []model.EventKind{model.EventStart, model.EventPrompt, model.EventAsk, model.EventDone, model.EventInfo} {
			if !slices.ContainsFunc(samplesOf(t, adapter.Name()), func(s sample) bool { return s.Kind == kind }) {
				t.Errorf("%s has no sample of %s", adapter.Name(), kind)
			}
		}
	}
}

func TestPayloadsBecomeEvents(t *testing.T) {
	forEachSample(t, func(t *testing.T, adapter agent.Adapter, s sample) {
		// A field from a later version must change nothing.
		call := agent.HookCall{Args: s.Args, Payload: append([]byte(`{"later":[{}],`), s.Payload[1:]...)}
		event, _, err := adapter.Decode(call)
		must(t, err)
		if want := (model.SessionKey{Agent: adapter.Name(), ID: "s-1"}); event.Session != want {
			t.Errorf("the session is %v, want %v", event.Session, want)
		}
		if event.Facts.Cwd != "/src/billing" && (event.Subagent.ID == "" || event.Facts.Cwd != "") {
			t.Errorf("the folder is %q", event.Facts.Cwd)
		}
		var ask model.Ask
		summary := event.Call.Summary
		if event.Ask != nil {
			ask, summary = *event.Ask, event.Ask.Content.Summary()
			if !bytes.Equal(ask.Payload, call.Payload) {
				t.Errorf("the payload is not kept for Show details: %s", ask.Payload)
			}
		}
		if event.Kind != s.Kind || event.Text != s.Text || summary != s.Summary || ask.Prompt != s.Prompt {
			t.Errorf("got %s %q %q %q, want %s %q %q %q", event.Kind, event.Text, summary, ask.Prompt, s.Kind, s.Text, s.Summary, s.Prompt)
		}
		for _, part := range s.Shows {
			if content := fmt.Sprintf("%+v", ask.Content); !strings.Contains(content, part) {
				t.Errorf("%q is not shown in %s", part, content)
			}
		}
	})
}

func TestARequestNamesTheFolderThatItWouldRunIn(t *testing.T) {
	forEachSample(t, func(t *testing.T, adapter agent.Adapter, s sample) {
		event, _, err := adapter.Decode(s.call())
		must(t, err)
		if event.Ask == nil {
			return
		}
		if got, want := cmp.Or(event.Ask.Content.Cwd, "unknown"), cmp.Or(s.RunsIn, "/src/billing"); got != want {
			t.Errorf("it runs in %s, want %s", got, want)
		}
	})
}

func TestOnlyADecisionOnAHeldRequestIsPrinted(t *testing.T) {
	forEachSample(t, func(t *testing.T, adapter agent.Adapter, s sample) {
		var replies []string
		for _, outcome := range append(model.Outcomes(), "", "later") {
			reply := adapter.Reply(s.call(), model.Ending{Outcome: outcome, Actor: model.ActorUser})
			switch {
			case !s.isHeld() || !outcome.IsDecision():
				if len(reply) > 0 {
					t.Errorf("%q printed %s", outcome, reply)
				}
			case !json.Valid(reply) || reply[0] != '{' || slices.Contains(replies, string(reply)):
				t.Errorf("%q printed %s, want one object of its own", outcome, reply)
			}
			replies = append(replies, string(reply))
		}
	})
}

func TestADenialNamesWhoDenied(t *testing.T) {
	forEachSample(t, func(t *testing.T, adapter agent.Adapter, s sample) {
		if !s.isHeld() {
			return
		}
		for actor, name := range map[model.Actor]string{model.ActorUser: "user", model.ActorScript: "script", model.ActorReaper: "reaper"} {
			reply := adapter.Reply(s.call(), model.Ending{Outcome: model.Denied, Actor: actor, Reason: "\"}\nnot now"})
			namesUser := bytes.Contains(reply, []byte("user"))
			if !json.Valid(reply) || !bytes.Contains(reply, []byte(name)) || !bytes.Contains(reply, []byte("not now")) || namesUser != (actor == model.ActorUser) {
				t.Errorf("a denial by the %s reads %s", actor, reply)
			}
		}
	})
}

func TestOnlyAChosenGrantIsGiven(t *testing.T) {
	forEachSample(t, func(t *testing.T, adapter agent.Adapter, s sample) {
		if event, _, _ := adapter.Decode(s.call()); s.isHeld() {
			once := adapter.Reply(s.call(), model.Ending{Outcome: model.Approved})
			always := adapter.Reply(s.call(), model.Ending{Outcome: model.Approved, Grants: []int{0}})
			if offered := len(event.Ask.Content.Grants) > 0; bytes.Equal(once, always) == offered {
				t.Errorf("with a grant offered: %t, once is %s and always is %s", offered, once, always)
			}
		}
	})
}

func TestAPayloadWithNoSessionFailsOpen(t *testing.T) {
	t.Parallel()
	for _, adapter := range agents.All() {
		for _, payload := range []string{"", "null", "[]", `"s-1"`, "{}", `{"session_id":7,"sessionId":7,"session":7}`, `{"session_id":"s-1`} {
			call := agent.HookCall{Payload: []byte(payload)}
			if event, _, err := adapter.Decode(call); err == nil {
				t.Errorf("%s read %q as %+v", adapter.Name(), payload, event)
			}
			if reply := adapter.Reply(call, model.Ending{Outcome: model.Approved}); len(reply) > 0 {
				t.Errorf("%s answered %q with %s", adapter.Name(), payload, reply)
			}
		}
	}
}

func TestAnAgentsOwnHelperIsNoSession(t *testing.T) {
	t.Parallel()
	for name, payload := range map[model.Agent]string{
		"codex":   `{"session_id":"s-2","hook_event_name":"SessionStart","cwd":"/home/you/.codex/memories"}`,
		"copilot": `{"sessionId":"toolu_01","cwd":"/src/billing"}`,
	} {
		adapter, _ := agents.Lookup(name)
		if event, _, err := adapter.Decode(agent.HookCall{Payload: []byte(payload)}); !errors.Is(err, agent.ErrNoSession) {
			t.Errorf("%s gave %+v, %v", name, event, err)
		}
	}
}

func TestAGreetingStartsASession(t *testing.T) {
	t.Parallel()
	for _, site := range agents.Sites(func(string) string { return "" }) {
		if event, _, err := site.Decode(site.Greeting("s-9")); err != nil || event.Kind != model.EventStart || event.Session.ID != "s-9" {
			t.Errorf("%s: got %+v, %v", site.Name(), event, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, adapter := range agents.All() {
		for _, s := range samplesOf(f, adapter.Name()) {
			f.Add(strings.Join(s.Args, " "), []byte(s.Payload))
		}
	}
	f.Fuzz(func(t *testing.T, args string, payload []byte) {
		call := agent.HookCall{Args: strings.Fields(args), Payload: payload}
		for _, adapter := range agents.All() {
			if reply := adapter.Reply(call, model.Ending{Outcome: model.Denied}); len(reply) > 0 && !json.Valid(reply) {
				t.Errorf("%s printed %s", adapter.Name(), reply)
			}
			event, _, err := adapter.Decode(call)
			if err != nil {
				continue
			}
			if _, err := json.Marshal(event); err != nil || event.Session.ID == "" || (event.Kind == model.EventAsk && event.Ask == nil) {
				t.Errorf("%s gave %+v, which cannot be sent (%v)", adapter.Name(), event, err)
			}
		}
	})
}
