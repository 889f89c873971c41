package claude

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

func userLine(content, members string) string {
	return `{"type":"user","sessionId":"s1",` + members + `"message":{"content":` + content + `}}`
}

func errorLine(content, members string) string {
	return userLine(`[{"type":"tool_result","tool_use_id":"t1","is_error":true,"content":`+content+`}]`, members)
}

func ended(result model.Result, inPane bool) []model.Event {
	return []model.Event{{Kind: model.EventToolEnd, Call: model.Call{ID: "t1"}, Result: result, InPane: inPane}}
}

func told(facts model.Facts) []model.Event {
	return []model.Event{{Kind: model.EventInfo, Facts: facts}}
}

const (
	markerBlock = `[{"type":"text","text":"[Request interrupted by user for tool use]"}]`
	refusalText = `"The user doesn't want to proceed with this tool use. The tool use was rejected. Note: more"`
	replyUsage  = `"usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":4000}`
)

var transcriptCases = []struct {
	name, line string
	want       []model.Event
}{
	{"title", `{"type":"custom-title","customTitle":"Mine"}`, told(model.Facts{Name: "Mine"})},
	{"automatic title", `{"type":"ai-title","aiTitle":"Guess"}`, told(model.Facts{AutoName: "Guess"})},
	{"last prompt", `{"type":"last-prompt","lastPrompt":"go"}`, told(model.Facts{LastPrompt: "go"})},
	{"prompt", userLine(`"go"`, `"permissionMode":"plan",`), told(model.Facts{LastPrompt: "go", Mode: "plan"})},
	{"prompt from an editor", userLine(`[{"text":"<ide_opened_file>a"},{"text":"go"}]`, ""), told(model.Facts{LastPrompt: "go"})},
	{"meta", userLine(`"Caveat"`, `"isMeta":true,`), nil},
	{"compaction", userLine(`"Summary"`, `"isCompactSummary":true,`), nil},
	{"slash command", userLine(`"<command-name>/model</command-name>"`, ""), nil},
	{"usage", `{"type":"assistant","message":{"content":7,` + replyUsage + `}}`, told(model.Facts{ContextTokens: 321})},
	{
		"several iterations", `{"type":"assistant","message":{"usage":{"input_tokens":230,"iterations":[` +
			`{"type":"message","input_tokens":100},{"type":"message","input_tokens":30,"cache_read_input_tokens":100},{"type":"advisor_message","input_tokens":9000}]}}}`,
		told(model.Facts{ContextTokens: 130}),
	},
	{"one iteration", `{"type":"assistant","message":{"usage":{"input_tokens":7,"iterations":[{"type":"message","input_tokens":7}]}}}`, told(model.Facts{ContextTokens: 7})},
	{"no iterations", `{"type":"assistant","message":{"usage":{"input_tokens":7,"iterations":null}}}`, told(model.Facts{ContextTokens: 7})},
	{"compacted", `{"type":"system","subtype":"compact_boundary","compactMetadata":{"preTokens":20965,"postTokens":851}}`, told(model.Facts{ContextTokens: 851})},
	{"compacted to an unknown size", `{"type":"system","subtype":"compact_boundary","compactMetadata":{"preTokens":20965}}`, told(model.Facts{ContextTokens: -1})},
	{"a subagent compacted", `{"type":"system","subtype":"compact_boundary","isSidechain":true,"compactMetadata":{"postTokens":851}}`, nil},
	{"a peer's message", userLine(`"Please rebase"`, `"origin":{"kind":"peer"},`), nil},
	{"marked as typed", userLine(`"go"`, `"origin":{"kind":"human"},`), told(model.Facts{LastPrompt: "go"})},
	{"typed in mid-turn", `{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"and lint"}}`, told(model.Facts{LastPrompt: "and lint"})},
	{"queued by the agent", `{"type":"attachment","attachment":{"type":"queued_command","commandMode":"task-notification","prompt":"done"}}`, nil},
	{"a vetoed Stop", userLine(`"Stop hook feedback:\nThe tests fail"`, ""), []model.Event{{Kind: model.EventWorking}}},
	{"a subagent's vetoed Stop", userLine(`"Stop hook feedback:\nThe tests fail"`, `"isSidechain":true,`), nil},
	{"a new kind of line", `{"type":"novel","customTitle":"Not ours"}`, nil},
	{"synthetic usage", `{"type":"assistant","message":{"model":"<synthetic>",` + replyUsage + `}}`, nil},
	{"a subagent's usage", `{"type":"assistant","isSidechain":true,"message":{` + replyUsage + `}}`, nil},
	{
		"interrupt", userLine(markerBlock, `"timestamp":"2026-01-02T03:04:05.006Z",`),
		[]model.Event{{Kind: model.EventInterrupted, At: time.Date(2026, 1, 2, 3, 4, 5, 6e6, time.UTC)}},
	},
	{"a subagent's interrupt", userLine(markerBlock, `"isSidechain":true,`), nil},
	{"the model quotes the marker", `{"type":"assistant","message":{"content":` + markerBlock + `}}`, nil},
	{"a tool prints the marker", errorLine(markerBlock, ""), ended(model.ResultError, false)},
	{"a tool prints a refusal", userLine(`[{"type":"tool_result","tool_use_id":"t1","content":`+refusalText+`}]`, ""), ended(model.ResultRan, false)},
	{
		"allowed in the pane", userLine(`[{"type":"tool_result","tool_use_id":"t1"}]`, `"permissionDecision":{"source":"user_temporary"},`),
		ended(model.ResultRan, true),
	},
	{"denied by a hook", errorLine(`"Denied"`, `"permissionDecision":{"source":"hook"},`), ended(model.ResultError, false)},
	{"refused", errorLine(refusalText, ""), ended(model.ResultRefused, false)},
	{"refused in blocks", errorLine(`[{"type":"text","text":`+refusalText+`}]`, ""), ended(model.ResultRefused, false)},
	{"cancelled", errorLine(`"The user doesn\u0027t want to take this action right now. STOP"`, ""), ended(model.ResultRefused, false)},
	{"refused for a subagent", errorLine(`"Permission for this tool use was denied. The tool use was rejected (eg."`, ""), ended(model.ResultRefused, false)},
	{"credited to the user", errorLine(`"No"`, `"permissionDecision":{"source":"user_reject"},`), ended(model.ResultRefused, true)},
	{"lost transport", errorLine(`"Tool permission request failed: closed"`, `"toolDenialKind":"user-rejected",`), ended(model.ResultError, false)},
	{
		"blocked by auto mode", errorLine(`"Permission denied. Reason: It deletes data. IMPORTANT: stop"`, `"toolDenialKind":"automode-blocked","permissionDecision":{"source":"user_reject"},`),
		[]model.Event{{Kind: model.EventToolEnd, Call: model.Call{ID: "t1"}, Result: model.ResultBlocked, Text: "It deletes data"}},
	},
	{
		"a call", `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"ls"}}]}}`,
		[]model.Event{{Kind: model.EventInfo, Call: model.Call{ID: "t1", Summary: "Bash: ls"}}},
	},
	{
		"an API error", `{"type":"assistant","isApiErrorMessage":true,"message":{"content":[{"text":"API Error: 529 {\"error\":{\"message\":\"Overloaded\"}}"}]}}`,
		[]model.Event{{Kind: model.EventFailed, Text: "API Error: 529 Overloaded"}},
	},
	{"a subagent's API error", `{"type":"assistant","isSidechain":true,"isApiErrorMessage":true,"message":{"content":[{"text":"API Error"}]}}`, nil},
	{"torn", errorLine(refusalText, "")[:120], nil},
}

func eventsOf(line []byte) []model.Event {
	events, _ := Adapter{}.DecodeTranscript(line)
	return events
}

func TestDecodeTranscript(t *testing.T) {
	t.Parallel()
	for _, tc := range transcriptCases {
		if diff := cmp.Diff(tc.want, eventsOf([]byte(tc.line))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tc.name, diff)
		}
		var want []Refusal
		if len(tc.want) > 0 && tc.want[0].Result == model.ResultRefused {
			want = []Refusal{{Session: "s1", ToolUseID: "t1"}}
		}
		if got, isEntry := Refusals([]byte(tc.line)); !slices.Equal(got, want) || isEntry != (tc.name != "torn") {
			t.Errorf("%s: Refusals = %v, %t, want %v", tc.name, got, isEntry, want)
		}
	}
}

func TestCapturedTranscripts(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		events []string
		tokens int
	}{
		"interrupt":              {[]string{"interrupted"}, 21000},
		"prompt-aborted":         {[]string{"tool_end error", "interrupted"}, 16173},
		"refusal-then-interrupt": {[]string{"tool_end refused", "interrupted", "tool_end ran", "interrupted"}, 31466},
	} {
		var events []string
		tokens := 0
		for line := range bytes.Lines(readCapture(t, "transcripts/"+name+".jsonl")) {
			for _, event := range eventsOf(line) {
				if event.Kind != model.EventInfo && !event.At.IsZero() {
					events = append(events, strings.TrimSpace(string(event.Kind)+" "+string(event.Result)))
				}
				tokens = max(tokens, event.Facts.ContextTokens)
			}
		}
		if !slices.Equal(events, want.events) || tokens != want.tokens {
			t.Errorf("%s gives %v and %d tokens, want %v", name, events, tokens, want)
		}
	}
}

func TestCapturedConversationsHoldNothingUnknown(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		version string
		tokens  []int
		vetoes  int
	}{
		"compaction":       {"2.1.143", []int{20961, 851, 19569}, 0},
		"goal-vetoes-stop": {version: "2.1.143", vetoes: 1},
		"task-list":        {version: "2.1.150"},
		"plan-then-write":  {version: "2.1.157"},
		"edits-excerpt":    {version: "2.1.98"},
	} {
		var drift agent.Drift
		var tokens []int
		vetoes := 0
		for line := range bytes.Lines(readCapture(t, "conversations/"+name+".jsonl")) {
			events, found := Adapter{}.DecodeTranscript(line)
			drift.Add(found)
			for _, event := range events {
				if event.Facts.ContextTokens != 0 && want.tokens != nil {
					tokens = append(tokens, event.Facts.ContextTokens)
				}
				if event.Kind == model.EventWorking {
					vetoes++
				}
			}
		}
		if drift.Version != want.version || len(drift.Unknown) > 0 || !slices.Equal(tokens, want.tokens) || vetoes != want.vetoes {
			t.Errorf("%s gives %+v, tokens %v and %d vetoes, want %+v", name, drift, tokens, vetoes, want)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	for _, tc := range transcriptCases {
		f.Add([]byte(tc.line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		events := eventsOf(line)
		refusals, _ := Refusals(line)
		for _, refusal := range refusals {
			agrees := func(e model.Event) bool { return e.Call.ID == refusal.ToolUseID && e.Result == model.ResultRefused }
			if refusal.ToolUseID != "" && !slices.ContainsFunc(events, agrees) {
				t.Errorf("the refusal %v is not among the events %v", refusal, events)
			}
		}
	})
}

func TestARefusalMayHaveACurlyApostrophe(t *testing.T) {
	t.Parallel()
	line := `{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"The user doesn’t want to take this action right now."}]}}`
	if refusals, _ := Refusals([]byte(line)); len(refusals) != 1 {
		t.Errorf("found %d refusals", len(refusals))
	}
}
