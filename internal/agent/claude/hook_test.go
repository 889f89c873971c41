package claude

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// hookCall returns a payload of session s1, with these further members.
func hookCall(event, members string) agent.HookCall {
	return agent.HookCall{Payload: []byte(`{"session_id":"s1","hook_event_name":"` + event + `",` + members + `"new_field":[1]}`)}
}

func mustDecode(t *testing.T, call agent.HookCall) model.Event {
	t.Helper()
	event, _, err := Adapter{}.Decode(call)
	if err != nil {
		t.Fatal(err)
	}
	return event
}

// capturePath returns the path of a recording, which is no part of this repository.
func capturePath(t *testing.T, name string) string {
	t.Helper()
	path, _ := filepath.Abs(filepath.Join("../../../../shared/captures/claude-code", name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("../shared/captures is not here: %v", err)
	}
	return path
}

func readCapture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(capturePath(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

const bashCall = `"tool_name":"Bash","tool_input":{"command":"make"},"tool_use_id":"t1",`

var hookCases = []struct {
	name, event, members string
	want                 model.Event
}{
	{
		"start", "SessionStart", `"source":"startup","cwd":"/p","transcript_path":"/t.jsonl","session_title":"Rounding","permission_mode":"plan",`,
		model.Event{Kind: model.EventStart, Facts: model.Facts{Cwd: "/p", Transcript: "/t.jsonl", Name: "Rounding", Mode: "plan"}},
	},
	{"start after compaction", "SessionStart", `"source":"compact",`, model.Event{Kind: model.EventInfo}},
	{"automatic compaction", "PreCompact", `"trigger":"auto",`, model.Event{Kind: model.EventCompacting}},
	{"after compaction", "PostCompact", `"trigger":"auto","compact_summary":"So far",`, model.Event{Kind: model.EventInfo}},
	{"manual compaction", "PreCompact", `"trigger":"manual",`, model.Event{Kind: model.EventInfo}},
	{"prompt", "UserPromptSubmit", `"prompt":"ship it\n",`, model.Event{Kind: model.EventPrompt, Text: "ship it"}},
	{"injected prompt", "UserPromptSubmit", `"prompt":"<task-notification>done",`, model.Event{Kind: model.EventPrompt, Injected: true}},
	{"a host's prompt", "UserPromptSubmit", `"prompt":"go","source":"sdk",`, model.Event{Kind: model.EventPrompt, Text: "go"}},
	{"a wake-up", "UserPromptSubmit", `"prompt":"go","source":"loop_wakeup",`, model.Event{Kind: model.EventPrompt, Injected: true}},
	{"a subagent's prompt", "UserPromptSubmit", `"prompt":"go","agent_id":"a1",`, model.Event{Kind: model.EventInfo, Subagent: model.Subagent{ID: "a1"}}},
	{"a subagent's end", "SessionEnd", `"agent_id":"a1",`, model.Event{Kind: model.EventInfo, Subagent: model.Subagent{ID: "a1"}}},
	{"subagent start", "SubagentStart", `"agent_id":"a1","cwd":"/worktree",`, model.Event{Kind: model.EventInfo, Subagent: model.Subagent{ID: "a1"}}},
	{"idle teammate", "TeammateIdle", `"teammate_name":"tester",`, model.Event{Kind: model.EventInfo}},
	{"tool start", "PreToolUse", bashCall, model.Event{Kind: model.EventToolStart, Call: model.Call{ID: "t1", Summary: "Bash: make"}}},
	{
		"file in the folder", "PreToolUse", `"cwd":"/p","tool_name":"Read","tool_input":{"file_path":"/p/a/b.go"},`,
		model.Event{Kind: model.EventToolStart, Facts: model.Facts{Cwd: "/p"}, Call: model.Call{Summary: "Read: a/b.go"}},
	},
	{
		"file beside the folder", "PreToolUse", `"cwd":"/p","tool_name":"Read","tool_input":{"file_path":"/p2/b.go"},`,
		model.Event{Kind: model.EventToolStart, Facts: model.Facts{Cwd: "/p"}, Call: model.Call{Summary: "Read: /p2/b.go"}},
	},
	{
		"plan start", "PreToolUse", `"tool_name":"ExitPlanMode","tool_input":{"plan":"Do it"},`,
		model.Event{Kind: model.EventToolStart, Call: model.Call{Summary: "Plan: Do it"}, Ask: &model.Ask{Prompt: model.PromptOnly}},
	},
	{
		"question start", "PreToolUse", `"tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":"Which?"}]},`,
		model.Event{Kind: model.EventToolStart, Call: model.Call{Summary: "Which?"}, Ask: &model.Ask{Prompt: model.PromptOnly}},
	},
	{
		"request of a named main thread", "PermissionRequest", `"agent_type":"reviewer","tool_name":"Bash","tool_input":{"command":"make"},`,
		model.Event{Kind: model.EventAsk, Call: model.Call{Summary: "Bash: make"}, Ask: &model.Ask{Prompt: model.PromptShown}},
	},
	{
		"request of a subagent", "PermissionRequest", `"agent_id":"a1","agent_type":"Explore","cwd":"/worktree","tool_name":"Bash","tool_input":{"command":"make"},`,
		model.Event{
			Kind: model.EventAsk, Subagent: model.Subagent{ID: "a1", Type: "Explore"},
			Call: model.Call{Summary: "Bash: make"}, Ask: &model.Ask{Prompt: model.PromptHidden},
		},
	},
	{
		"request with fields of other types", "PermissionRequest", `"tool_name":7,"tool_input":"x","cwd":{},"permission_suggestions":true,`,
		model.Event{Kind: model.EventAsk, Call: model.Call{Summary: model.UnknownRequest}, Ask: &model.Ask{Prompt: model.PromptShown}},
	},
	{
		"tool end", "PostToolUse", bashCall + `"tool_response":{"stdout":"output"},`,
		model.Event{Kind: model.EventToolEnd, Call: model.Call{ID: "t1", Summary: "Bash: make"}, Result: model.ResultRan},
	},
	{
		"tool failure", "PostToolUseFailure", bashCall + `"error":"output",`,
		model.Event{Kind: model.EventToolEnd, Call: model.Call{ID: "t1", Summary: "Bash: make"}, Result: model.ResultError},
	},
	{
		"denied by auto mode", "PermissionDenied", bashCall + `"reason":"Blocked by classifier",`,
		model.Event{
			Kind: model.EventToolEnd, Call: model.Call{ID: "t1", Summary: "Bash: make"}, Result: model.ResultBlocked,
			Text: "Blocked by classifier", Input: &model.Content{Kind: model.KindApproval, Tool: "Bash", Command: "make"},
		},
	},
	{"permission notice", "Notification", `"notification_type":"permission_prompt","message":"Look",`, model.Event{Kind: model.EventWaiting, Text: "Look"}},
	{"untyped permission notice", "Notification", `"message":"Claude needs your permission",`, model.Event{Kind: model.EventWaiting, Text: "Claude needs your permission"}},
	{"idle notice", "Notification", `"notification_type":"idle_prompt",`, model.Event{Kind: model.EventAtPrompt}},
	{"elicitation answered", "Notification", `"notification_type":"elicitation_response",`, model.Event{Kind: model.EventResumed}},
	{"notice about another session", "Notification", `"notification_type":"agent_needs_input",`, model.Event{Kind: model.EventInfo}},
	{"elicitation", "Elicitation", `"message":"Sign in",`, model.Event{Kind: model.EventWaiting, Text: "Sign in"}},
	{"stop", "Stop", `"last_assistant_message":"Built",`, model.Event{Kind: model.EventDone, Text: "Built"}},
	{"stop with a subagent", "Stop", `"background_tasks":[7,{"type":"subagent","status":"running"}],`, model.Event{Kind: model.EventDone, Background: true}},
	{
		"stop with a shell", "Stop", `"background_tasks":[{"type":"shell","status":"running"},{"type":"teammate","status":"running"},{"type":"subagent","status":"completed"}],`,
		model.Event{Kind: model.EventDone},
	},
	{"subagent stop", "SubagentStop", `"agent_id":"a1","last_assistant_message":"Found",`, model.Event{Kind: model.EventSubagentDone, Subagent: model.Subagent{ID: "a1"}}},
	{"failure", "StopFailure", `"error":"rate_limit",`, model.Event{Kind: model.EventFailed, Text: "rate limit"}},
	{
		"failure that quotes the API", "StopFailure", `"error":"overloaded","last_assistant_message":"API Error: 529 {\"type\":\"error\"}",`,
		model.Event{Kind: model.EventFailed, Text: "overloaded: API Error: 529"},
	},
	{
		"failure whose cause is in its details", "StopFailure", `"error":"server_error","last_assistant_message":"API Error","error_details":"529 {\"error\":{\"message\":\"Overloaded\"}}",`,
		model.Event{Kind: model.EventFailed, Text: "server error: API Error: 529 Overloaded"},
	},
	{"failure as an object", "StopFailure", `"error":{"type":"overloaded_error","message":"Overloaded"},`, model.Event{Kind: model.EventFailed, Text: "Overloaded"}},
	{
		"failure as a stop", "Stop", `"last_assistant_message":"API Error: 529 {\"error\":{\"message\":\"Overloaded\"}}",`,
		model.Event{Kind: model.EventFailed, Text: "API Error: 529 Overloaded"},
	},
	{"a reply about an error", "Stop", `"last_assistant_message":"API Error: 529 means busy",`, model.Event{Kind: model.EventDone, Text: "API Error: 529 means busy"}},
	{"a subagent's failure", "StopFailure", `"agent_id":"a1","error":"rate_limit",`, model.Event{Kind: model.EventInfo, Subagent: model.Subagent{ID: "a1"}}},
	{"end", "SessionEnd", ``, model.Event{Kind: model.EventEnd}},
}

func TestDecode(t *testing.T) {
	t.Parallel()
	for _, tc := range hookCases {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			call := hookCall(tc.event, tc.members)
			got, drift, err := Adapter{}.Decode(call)
			if err != nil || len(drift.Unknown) > 0 {
				t.Errorf("the error is %v, and the drift %v", err, drift)
			}
			want := tc.want
			want.Session = model.SessionKey{Agent: "claude", ID: "s1"}
			if want.Ask != nil {
				want.Ask = &model.Ask{Prompt: want.Ask.Prompt, Payload: call.Payload}
			}
			ignored := cmp.Options{cmpopts.IgnoreFields(model.Call{}, "Fingerprint"), cmpopts.IgnoreFields(model.Ask{}, "Content")}
			if diff := cmp.Diff(want, got, ignored); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestWhatIsUnknownIsNotedAndClaimsNothing(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		event, members, noted string
		want                  model.Event
	}{
		{"Teleported", ``, "Teleported", model.Event{Kind: model.EventInfo}},
		{"", ``, "(no name)", model.Event{Kind: model.EventInfo}},
		{"Notification", `"notification_type":"nudge","message":"Claude needs your permission",`, "Notification notification_type=nudge", model.Event{Kind: model.EventInfo}},
		{"PreCompact", `"trigger":"idle",`, "PreCompact trigger=idle", model.Event{Kind: model.EventInfo}},
		{"UserPromptSubmit", `"source":"robot","prompt":"go",`, "UserPromptSubmit source=robot", model.Event{Kind: model.EventPrompt, Injected: true}},
		{"SessionStart", `"source":"teleport",`, "SessionStart source=teleport", model.Event{Kind: model.EventStart}},
		{"SessionEnd", `"reason":"bored",`, "SessionEnd reason=bored", model.Event{Kind: model.EventEnd}},
		{"Stop", `"background_tasks":[{"type":"dream","status":"running"}],`, "Stop background_tasks.type=dream", model.Event{Kind: model.EventDone}},
	} {
		got, drift, err := Adapter{}.Decode(hookCall(tc.event, tc.members))
		if got.Session = (model.SessionKey{}); err != nil || got != tc.want || len(drift.Unknown) != 1 || drift.Unknown[0].Name != tc.noted {
			t.Errorf("%s gives %+v, %+v, %v", tc.noted, got, drift, err)
		}
	}
}

func TestAnotherProgramsPayloadIsForeign(t *testing.T) {
	t.Parallel()
	for members, foreign := range map[string]bool{
		`"session_id":"s","hook_event_name":"PermissionRequest","cursor_version":"3.1","transcript_path":null`: true,
		`"conversation_id":"s","hook_event_name":"stop"`:                                                       true,
		`"session_id":"s","hook_event_name":"Stop","workspace_roots":["/p"]`:                                   true,
		`"session_id":"s","hook_event_name":"SessionStart","timestamp":"2026-01-02T15:04:05Z"`:                 true,
		`"sessionId":"s","timestamp":1767366245000`:                                                            true,
		`"session_id":"s","hook_event_name":"Stop","timestamp":1,"transcript_path":"/c/projects/-p/s.jsonl"`:   false,
		`"session_id":"s","hook_event_name":"Stop","last_assistant_message":"\"cursor_version\": 3"`:           false,
	} {
		if _, _, err := (Adapter{}).Decode(agent.HookCall{Payload: []byte("{" + members + "}")}); errors.Is(err, agent.ErrForeign) != foreign {
			t.Errorf("{%s} gives %v", members, err)
		}
	}
}

func TestDecodeNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	for payload, cause := range map[string]string{
		``: "not a JSON object", `null`: "not a JSON object", `[]`: "not a JSON object",
		`{"session_id":"s`: "unexpected end", `{}`: "no session", `{"session_id":7}`: "no session",
	} {
		if _, _, err := (Adapter{}).Decode(agent.HookCall{Payload: []byte(payload)}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Decode(%q) = %v, want an error with %q", payload, err, cause)
		}
	}
}

func TestOnlyARequestCarriesBulk(t *testing.T) {
	t.Parallel()
	bulk := strings.Repeat("é", 1<<17)
	write := `"tool_name":"Write","tool_input":{"file_path":"/a","content":"` + bulk + `"},`
	for event, members := range map[string]string{
		"PreToolUse": write, "PostToolUse": bashCall + `"tool_response":"` + bulk + `",`,
		"UserPromptSubmit": `"prompt":"` + bulk + `",`,
	} {
		if size := len(encode(mustDecode(t, hookCall(event, members)))); size > len(bulk)/10 {
			t.Errorf("%s makes an event of %d bytes", event, size)
		}
	}
	if ask := mustDecode(t, hookCall("PermissionRequest", write)).Ask; *ask.Content.File.Body != bulk {
		t.Error("what is up for approval was trimmed")
	}
}

func TestCapturedHooks(t *testing.T) {
	t.Parallel()
	const touch = "Bash: touch /tmp/example-marker.txt && ls -l /tmp/example-marker.txt"
	fingerprints := map[string]string{}
	for name, want := range map[string]struct {
		kind    model.EventKind
		summary string
	}{
		"session-start": {kind: model.EventStart}, "session-start-clear": {kind: model.EventStart}, "session-start-resume": {kind: model.EventStart},
		"session-end": {kind: model.EventEnd}, "session-end-clear": {kind: model.EventEnd},
		"user-prompt-submit": {kind: model.EventPrompt}, "stop": {kind: model.EventDone},
		"notification-idle-prompt":             {kind: model.EventAtPrompt},
		"notification-permission-prompt":       {kind: model.EventWaiting},
		"pre-tool-use-bash":                    {model.EventToolStart, touch},
		"permission-request":                   {model.EventAsk, touch},
		"pre-tool-use-write":                   {model.EventToolStart, "Write: done.txt"},
		"pre-tool-use-ask-user-question":       {model.EventToolStart, "What is your favorite color?"},
		"permission-request-ask-user-question": {model.EventAsk, "What is your favorite color?"},
		"post-tool-use-ask-user-question":      {model.EventToolEnd, "Which theme do you prefer?"},
	} {
		event := mustDecode(t, agent.HookCall{Payload: readCapture(t, "hooks/"+name+".json")})
		if event.Kind != want.kind || event.Call.Summary != want.summary {
			t.Errorf("%s gives %s %q, want %s %q", name, event.Kind, event.Call.Summary, want.kind, want.summary)
		}
		fingerprints[name] = event.Call.Fingerprint
	}
	if fingerprints["pre-tool-use-bash"] != fingerprints["permission-request"] ||
		fingerprints["pre-tool-use-ask-user-question"] != fingerprints["permission-request-ask-user-question"] {
		t.Errorf("a request does not match its own call: %v", fingerprints)
	}
}

func FuzzHook(f *testing.F) {
	for _, tc := range hookCases {
		f.Add(hookCall(tc.event, tc.members).Payload)
	}
	for _, tc := range contentCases {
		f.Add(hookCall("PermissionRequest", `"tool_name":"`+tc.tool+`","tool_input":`+tc.input+`,"permission_suggestions":`+mixedSuggestions+`,`).Payload)
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		call := agent.HookCall{Payload: payload}
		event, _, err := Adapter{}.Decode(call)
		if err != nil {
			return
		}
		if summary := event.Call.Summary; model.IsEnvelope(summary) || strings.ContainsAny(summary, "\x1b\n") {
			t.Errorf("the summary %q is not fit for a row", summary)
		}
		reply := Adapter{}.Reply(call, model.Ending{Outcome: model.Approved, Grants: []int{0, 9}, Choices: [][]string{{"a"}}})
		if json.Valid(reply) != (event.Kind == model.EventAsk) {
			t.Errorf("a %s event gets the reply %q", event.Kind, reply)
		}
	})
}
