package stream

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

func TestParseArgs(t *testing.T) {
	t.Parallel()
	const id = "7d1c3a52-0b4e-4f6a-9c21-5e8f0a6b7c3d"
	for args, want := range map[string]Invocation{
		"plugin list --json":                                   {},
		"-p hello --output-format stream-json":                 {},
		"--input-format":                                       {},
		"--permission-prompt-tool mcp__agenttui__approve":      {},
		"--input-format=stream-json":                           {Streams: true},
		"--input-format stream-json --input-format text":       {},
		"--permission-prompt-tool stdio":                       {Streams: true, AsksHost: true},
		"-y -- claude --permission-prompt-tool=stdio":          {Streams: true, AsksHost: true},
		"--session-id=" + id:                                   {Session: id},
		"-r " + id:                                             {Session: id},
		"--resume=" + id + " --fork-session":                   {},
		"--resume billing":                                     {},
		"--input-format stream-json -- say --session-id " + id: {Streams: true},
	} {
		if have := ParseArgs(strings.Fields(args)); have != want {
			t.Errorf("%s: have %+v, want %+v", args, have, want)
		}
	}
}

var peeks = map[string]Type{
	`{"type":"result"}`:                                      TypeResult,
	` { "type" : "result" }` + "\r\n":                        TypeResult,
	`{"usage":{"type":"message"},"type": "result"}`:          TypeResult,
	`{"request":{"type":"result"},"type":"control_request"}`: TypeRequest,
	`{"type":"results"}`:                                     "",
	`{"type":"assistant","message":{"type":"result"}}`:       "",
	`{"message":{"type":"result"},"type":"assistant"}`:       "",
	`{"text":"\"type\":\"result\""}`:                         "",
	`{"subtype":"result"}`:                                   "",
	`{"id":1,"type":"result"`:                                "",
	`{"type":`:                                               "",
	``:                                                       "",
}

func TestPeek(t *testing.T) {
	t.Parallel()
	for line, want := range peeks {
		if have := Peek([]byte(line), TypeResult, TypeRequest); have != want {
			t.Errorf("%s: have %q, want %q", line, have, want)
		}
	}
}

func FuzzPeekAgreesWithAParser(f *testing.F) {
	for line := range peeks {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		Peek(line, TypeResult)
		var fields map[string]any
		if json.Unmarshal(line, &fields) != nil {
			return
		}
		line, _ = json.Marshal(fields) // with no repeated or escaped keys, as no agent writes them
		if have, want := Peek(line, TypeResult) == TypeResult, fields["type"] == "result"; have != want {
			t.Errorf("%s: have %v, want %v", line, have, want)
		}
	})
}

const permissionLine = `{"request":{"tool_use_id":"toolu_1","agent_id":7,"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"a && b"}},"request_id":"r1","type":"control_request"}`

func TestPermissionOutlastsAFieldThatChangedItsType(t *testing.T) {
	t.Parallel()
	request, ok := DecodeRequest([]byte(permissionLine))
	if !ok || request.ID != "r1" || request.Permission == nil {
		t.Fatalf("have %+v", request)
	}
	ask := request.Permission.Ask([]byte(permissionLine + "\n"))
	if ask.Call.ID != "toolu_1" || ask.Call.Summary != "Bash: a && b" || string(ask.Ask.Payload) != permissionLine {
		t.Errorf("have %+v", ask)
	}
}

func TestLinesOfOurOwn(t *testing.T) {
	t.Parallel()
	decision := Permission{Tool: "Bash", Input: json.RawMessage("{\n\"command\": \"a && b\"}")}.Decision(model.Ending{Outcome: model.Approved})
	have := string(Answer("r1", decision)) + string(Failure("r2", "lost")) + string(Cancel("r3"))
	want := `{"type":"control_response","response":{"subtype":"success","request_id":"r1","response":{"behavior":"allow","updatedInput":{"command":"a && b"}}}}
{"type":"control_response","response":{"subtype":"error","request_id":"r2","error":"lost"}}
{"type":"control_cancel_request","request_id":"r3"}
`
	if diff := cmp.Diff(want, have); diff != "" {
		t.Error(diff)
	}
}

func TestDecodePrompt(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		`"fix it"`: "fix it",
		`[{"type":"text","text":"<file/>"},{"type":"text","text":"fix it"},{"type":"image"}]`: "fix it",
		`7`: "",
	} {
		if have := DecodePrompt([]byte(`{"message":{"content":` + content + `}}`)).Text; have != want {
			t.Errorf("%s: have %q, want %q", content, have, want)
		}
	}
}

func TestAnotherAgentsMessageIsNoPromptOfTheUsers(t *testing.T) {
	t.Parallel()
	if have := DecodePrompt([]byte(`{"message":{"content":"<agent-message from=\"reviewer\">Rebase"}}`)); !have.Injected || have.Text != "" {
		t.Errorf("have %+v", have)
	}
}

func TestAResultKeepsItsCauseOrItsWholeMessage(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 30000) + " Go on?"
	for line, want := range map[string]string{
		`{"is_error":true,"result":"API Error: 529 {\"error\":{\"message\":\"Overloaded\"}}"}`: "API Error: 529 Overloaded",
		`{"result":"` + long + `"}`: long,
	} {
		if have := DecodeResult([]byte(line)).Text; have != want {
			t.Errorf("have %.80q, want %.80q", have, want)
		}
	}
}

func FuzzEveryRequestCanBeAnswered(f *testing.F) {
	f.Add([]byte(permissionLine))
	f.Add([]byte(`{"request_id":"\n","request":{"subtype":"can_use_tool","tool_name":"AskUserQuestion","input":[]}}`))
	f.Add([]byte(`{"subtype":"task_updated","patch":7,"errors":{},"message":{"content":[1]}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		DecodeSystem(line)
		DecodeResult(line)
		DecodePrompt(line)
		request, ok := DecodeRequest(line)
		if !ok || request.Permission == nil {
			return
		}
		request.Permission.Ask(line)
		answer := Answer(request.ID, request.Permission.Decision(model.Ending{Outcome: model.Approved}))
		if id, act := DecodeResponse(answer); id != request.ID || act != model.HostAllowed || bytes.Count(answer, []byte("\n")) != 1 {
			t.Errorf("the answer to %s is %s", line, answer)
		}
	})
}
