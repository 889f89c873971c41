package codex_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/agent/codex"
	"github.com/agenttui/agenttui/internal/recording/mask"
	"github.com/agenttui/agenttui/model"
)

const reviewResult = `"review_output":{"overall_explanation":"One fault.","findings":[{"title":"Rounds twice"}]}`

// rolloutLines say what each line means: an event's kind and its text or tokens, and what is counted as unknown.
var rolloutLines = []struct{ kind, payload, want, unknown string }{
	{"event_msg", `"type":"task_started"`, "working", ""},
	{"event_msg", `"type":"task_complete","last_agent_message":"Shipped.","error":null`, "done Shipped.", ""},
	{"event_msg", `"type":"task_complete","last_agent_message":null`, "at_prompt", ""},
	{"event_msg", `"type":"task_complete","last_agent_message":"Half way.","error":{"message":"Limit reached.","codex_error_info":"usage_limit_exceeded"}`, "failed Limit reached.", ""},
	{"event_msg", `"type":"task_complete","error":{"message":"status 529: {\"error\":{\"message\":\"Overloaded\"}}"}`, "failed status 529: Overloaded", ""},
	{"event_msg", `"type":"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}`, "failed usage limit exceeded", ""},
	{"event_msg", `"type":"task_complete","error":{"message":"","codex_error_info":{"http_connection_failed":{"http_status_code":502}}}`, "failed http connection failed", ""},
	{"event_msg", `"type":"task_complete","error":"Gone."`, "failed Gone.", ""},
	{"event_msg", `"type":"task_complete","last_agent_message":"Shipped.","error":[7]`, "at_prompt", "task_complete (error of another shape)"},
	{"event_msg", `"type":"turn_aborted","reason":"interrupted"`, "interrupted", ""},
	{"event_msg", `"type":"exited_review_mode",` + reviewResult, "done One fault.\n- Rounds twice", ""},
	{"event_msg", `"type":"item_completed","item":{"type":"ExitedReviewMode",` + reviewResult + `}`, "done One fault.\n- Rounds twice", ""},
	{"event_msg", `"type":"exited_review_mode","review_output":null`, "", ""},
	{"event_msg", `"type":"item_completed","item":{"type":"AgentMessage","content":[{"type":"Text","text":"Hello."}]}`, "", ""},
	{"event_msg", `"type":"token_count","info":{"total_token_usage":{"total_tokens":9000},"last_token_usage":{"total_tokens":1200}}`, "info 1200", ""},
	{"event_msg", `"type":"token_count","info":null`, "", ""},
	{"compacted", `"message":"","replacement_history":[]`, "info -1", ""},
	{"response_item", `"type":"message","role":"user","content":[{"text":"<hook_prompt hook_run_id=\"stop:1\">They fail.</hook_prompt>"}]`, "working", ""},
	{"response_item", `"type":"message","role":"assistant","content":[{"text":"<hook_prompt> is a tag."}]`, "", ""},
	{"response_item", `"type":"message","role":"user","content":"plain"`, "", ""},
	{"response_item", `"type":"task_complete","error":"Gone."`, "", "response_item type=task_complete"},
	{"event_msg", `"type":"task_paused"`, "", "event_msg type=task_paused"},
	{"dream", `"type":"task_complete","error":"Gone."`, "", "type=dream"},
	{"token_usage_record", `"usage":{"total_tokens":5}`, "", ""},
}

func rolloutLine(kind, payload string) []byte {
	return fmt.Appendf(nil, `{"timestamp":"2026-01-02T09:00:00.250Z","type":%q,"payload":{%s}}`, kind, payload)
}

func TestEachLineOfARolloutSaysWhatHappened(t *testing.T) {
	t.Parallel()
	written := time.Date(2026, 1, 2, 9, 0, 0, 250e6, time.UTC)
	for _, test := range rolloutLines {
		events, drift := codex.Adapter{}.DecodeTranscript(rolloutLine(test.kind, test.payload))
		var got string
		for _, event := range events {
			if got += fmt.Sprint(event.Kind, " ", event.Text); event.Facts != (model.Facts{}) {
				got += fmt.Sprint(event.Facts.ContextTokens)
			}
			if !event.At.Equal(written) {
				t.Errorf("%s happened at %v", test.payload, event.At)
			}
		}
		if unknown := strings.TrimPrefix(unknownIn(drift), "transcript "); strings.TrimSpace(got) != test.want || unknown != test.unknown {
			t.Errorf("%s gives %q and counts %q, want %q and %q", test.payload, got, unknown, test.want, test.unknown)
		}
	}
}

func TestARolloutMeansTheSameMasked(t *testing.T) {
	t.Parallel()
	meaning := func(line []byte) (said string) {
		events, drift := codex.Adapter{}.DecodeTranscript(line)
		for _, event := range events {
			said += fmt.Sprintln(event.Kind, event.At, event.Facts, event.Text != "")
		}
		return fmt.Sprint(said, len(drift.Unknown))
	}
	masker := mask.New()
	for _, test := range rolloutLines {
		line := rolloutLine(test.kind, test.payload)
		if masked := masker.Data(line); meaning(masked) != meaning(line) {
			t.Errorf("%s means %s, and masked to %s it means %s", line, meaning(line), masked, meaning(masked))
		}
	}
}

func TestALineThatIsNoObjectIsCounted(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"[]", `"task_complete"`, `{"type":"event_msg","payload":{"type":"task_complete"`} {
		if events, drift := (codex.Adapter{}).DecodeTranscript([]byte(line)); len(events) > 0 || unknownIn(drift) != "transcript not a JSON object" {
			t.Errorf("%s gives %+v and %+v", line, events, drift)
		}
	}
}

// The agent's conversation is read from the same lines, and package conversation has the target for that.
func FuzzARolloutTellsOnlyOfStatus(f *testing.F) {
	for _, test := range rolloutLines {
		f.Add(rolloutLine(test.kind, test.payload))
	}
	kinds := []model.EventKind{model.EventWorking, model.EventDone, model.EventFailed, model.EventAtPrompt, model.EventInterrupted, model.EventInfo}
	f.Fuzz(func(t *testing.T, line []byte) {
		events, drift := codex.Adapter{}.DecodeTranscript(line)
		if !json.Valid(line) && (len(events) > 0 || len(drift.Unknown) == 0) {
			t.Fatalf("what is not JSON gives %+v and %+v", events, drift)
		}
		for _, event := range events {
			if _, err := json.Marshal(event); err != nil || event.Ask != nil || !slices.Contains(kinds, event.Kind) {
				t.Fatalf("got %+v and %v", event, err)
			}
		}
	})
}
