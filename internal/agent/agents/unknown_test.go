package agents_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

func TestASampleIsDriftOrInjectedOnlyWhereItSaysSo(t *testing.T) {
	t.Parallel()
	for _, name := range []model.Agent{"gemini", "copilot", "opencode"} {
		adapter, _ := agents.Lookup(name)
		data, err := os.ReadFile("testdata/" + string(name) + ".jsonl")
		must(t, err)
		for line := range bytes.Lines(data) {
			var want struct {
				Name     string
				Args     []string
				Payload  json.RawMessage
				Drift    []string
				Injected bool
			}
			must(t, json.Unmarshal(line, &want))
			event, drift, err := adapter.Decode(agent.HookCall{Args: want.Args, Payload: want.Payload})
			must(t, err)
			var noted []string
			for _, unknown := range drift.Unknown {
				noted = append(noted, fmt.Sprint(unknown.Kind, " ", unknown.Name))
			}
			if !slices.Equal(noted, want.Drift) || event.Injected != want.Injected {
				t.Errorf("%s/%s noted %q and is injected: %t, want %q and %t", name, want.Name, noted, event.Injected, want.Drift, want.Injected)
			}
		}
	}
}

func TestALongLastMessageOrErrorIsPassedOnWhole(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 10_000) + "Shall I go on?"
	for _, c := range []struct {
		agent   model.Agent
		payload string
	}{
		{"gemini", `{"session_id":"s-1","hook_event_name":"AfterAgent","prompt_response":%q}`},
		{"copilot", `{"session_id":"s-1","hook_event_name":"ErrorOccurred","error":{"message":%q}}`},
		{"opencode", `{"session":"s-1","event":"done","text":%q}`},
		{"opencode", `{"session":"s-1","event":"failed","text":%q}`},
	} {
		adapter, _ := agents.Lookup(c.agent)
		event, _, err := adapter.Decode(agent.HookCall{Payload: fmt.Appendf(nil, c.payload, long)})
		if got := event.WithinLimits().Text; err != nil || got != long {
			t.Errorf("%s kept %d of %d bytes: %v", c.payload, len(got), len(long), err)
		}
	}
}
