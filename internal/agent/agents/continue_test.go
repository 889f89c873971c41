package agents_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

func TestEachAgentIsGivenAMessageInItsOwnWords(t *testing.T) {
	t.Parallel()
	const text = "use \"<b>\"\n\tand \\ too"
	for name, decision := range map[model.Agent]string{"claude": "block", "codex": "block", "copilot": "block", "gemini": "deny"} {
		continuer, _ := agents.Ability[agent.Continuer](name)
		printed, whole := continuer.ContinueWith(text)
		var reply map[string]string
		must(t, json.Unmarshal(printed, &reply))
		if !whole || !maps.Equal(reply, map[string]string{"decision": decision, "reason": text}) {
			t.Errorf("%s is given %s, whole: %t", name, printed, whole)
		}
	}
	if _, continues := agents.Ability[agent.Continuer]("opencode"); continues {
		t.Error("OpenCode has no hook that continues a turn")
	}
}

func TestClaudeCodesLimitCountsUTF16Units(t *testing.T) {
	t.Parallel()
	continuer, _ := agents.Ability[agent.Continuer]("claude")
	for letter, want := range map[string]bool{"€": true, "😀": false, `"`: false} {
		if _, whole := continuer.ContinueWith(strings.Repeat(letter, 9000)); whole != want {
			t.Errorf("9000 of %s go whole: %t", letter, whole)
		}
	}
}

func TestWhichEndsOfATurnCanBeContinued(t *testing.T) {
	t.Parallel()
	const reviewer = `"transcript_path":"/s/rollout-2026-01-02T15-04-05-11111111-0000-0000-0000-000000000000.jsonl"`
	for _, c := range []struct {
		agent        model.Agent
		members, env string
		want         agent.Continuation
		refused      bool
	}{
		{agent: "claude", members: `"stop_hook_active":false`, want: agent.Continuation{Limit: 8}},
		{agent: "claude", members: `"stop_hook_active":true`, env: "3", want: agent.Continuation{Again: true, Limit: 3}},
		{agent: "claude", members: `"stop_hook_active":false`, env: "many", want: agent.Continuation{Limit: 8}},
		{agent: "copilot", members: `"stop_hook_active":true`, want: agent.Continuation{Again: true, Limit: 8}},
		{agent: "codex", members: `"stop_hook_active":true`, want: agent.Continuation{Again: true}},
		{agent: "codex", members: reviewer, refused: true},
		{agent: "gemini", members: `"prompt_response":"Done."`},
		{agent: "gemini", members: `"prompt_response":"[no response text]"`, refused: true},
	} {
		continuer, _ := agents.Ability[agent.Continuer](c.agent)
		call := agent.HookCall{Payload: []byte(`{"session_id":"s-1","hook_event_name":"Stop",` + c.members + `}`)}
		if have, ok := continuer.Continuation(call, func(string) string { return c.env }); ok == c.refused || have != c.want {
			t.Errorf("%+v: have %+v, %t", c, have, ok)
		}
	}
}
