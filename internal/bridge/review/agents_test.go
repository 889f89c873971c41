package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// analysed returns what policy makes of a permission request, as its agent's adapter reads it.
func analysed(t *testing.T, name model.Agent, payload string) policy.Call {
	t.Helper()
	adapter, _ := agents.Lookup(name)
	event, _, err := adapter.Decode(agent.HookCall{Payload: []byte(payload)})
	if err != nil || event.Ask == nil {
		t.Fatalf("%s is no request: %v", payload, err)
	}
	return policy.Analyse(event.Ask.Content, Env(home.Home{}, event.Facts.Cwd))
}

func hookRequest(tool, input string) string {
	return fmt.Sprintf(`{"session_id":"a","cwd":"/code/shop","hook_event_name":"PermissionRequest","tool_name":%q,"tool_input":%s}`, tool, input)
}

func pluginRequest(tool, input, request string) string {
	return fmt.Sprintf(`{"event":"ask","generation":1,"session":"a","cwd":"/code/shop","call":"c","tool":%q,"input":%s,"request":%s}`, tool, input, request)
}

func TestOrdinaryRequestsOfEachAgentAreNotBarred(t *testing.T) {
	t.Parallel()
	const patch = `"*** Begin Patch\n*** Update File: a.go\n@@\n-a\n+b\n*** End Patch"`
	for _, tc := range []struct {
		agent   model.Agent
		use     policy.Use
		payload string
	}{
		{"claude", policy.RunsCommand, hookRequest("Bash", `{"command":"ls","description":"List","timeout":5000,"run_in_background":true,"dangerouslyDisableSandbox":false}`)},
		{"claude", policy.EditsFiles, hookRequest("Edit", `{"file_path":"/code/shop/a.go","old_string":"a","new_string":"b","replace_all":true}`)},
		{"claude", policy.EditsFiles, hookRequest("Write", `{"file_path":"/code/shop/a.go","content":"rm -rf /"}`)},
		{"claude", policy.EditsFiles, hookRequest("NotebookEdit", `{"notebook_path":"/code/shop/a.ipynb","cell_id":"1","new_source":"a"}`)},
		{"claude", policy.ReadsFiles, hookRequest("Read", `{"file_path":"/code/shop/a.go","offset":1,"limit":9}`)},
		{"claude", policy.Fetches, hookRequest("WebFetch", `{"url":"https://example.com/a","prompt":"Sum it up"}`)},
		{"claude", policy.Other, hookRequest("mcp__github__get_file_contents", `{"owner":"a","repo":"b","path":"src/a.go"}`)},
		{"claude", policy.Other, hookRequest("mcp__editor__view", `{"command":"view"}`)},
		{"codex", policy.RunsCommand, hookRequest("Bash", `{"command":"ls","description":"May I?","workdir":"/code/shop/src"}`)},
		{"codex", policy.EditsFiles, hookRequest("apply_patch", `{"command":`+patch+`}`)},
		{"codex", policy.ReadsFiles, hookRequest("view_image", `{"path":"/code/shop/a.png"}`)},
		{"codex", policy.Other, hookRequest("mcp__docs__search", `{"query":"a"}`)},
		{"opencode", policy.RunsCommand, pluginRequest("bash", `{"command":"ls | wc","description":"Count","timeout":9}`, `{"permission":"bash","patterns":["ls","wc"],"always":["ls *"],"metadata":{"command":"ls | wc"}}`)},
		{"opencode", policy.EditsFiles, pluginRequest("edit", `{"filePath":"/code/shop/a.go","oldString":"a","newString":"b"}`, `{"permission":"edit","patterns":["a.go"],"metadata":{"filepath":"/code/shop/a.go"}}`)},
		{"opencode", policy.EditsFiles, pluginRequest("apply_patch", `{"patchText":`+patch+`}`, `{"permission":"edit","patterns":["a.go"],"metadata":{}}`)},
		{"opencode", policy.ReadsFiles, pluginRequest("read", `{"filePath":"/code/shop/a.go"}`, `{"permission":"read","patterns":["/code/shop/a.go"],"metadata":{}}`)},
		{"opencode", policy.Fetches, pluginRequest("webfetch", `{"url":"https://example.com","format":"text"}`, `{"permission":"webfetch","patterns":["https://example.com"],"metadata":{}}`)},
		{"opencode", policy.Other, pluginRequest("docs_search", `{"query":"a"}`, `{"permission":"docs_search","patterns":["*"],"metadata":{}}`)},
	} {
		if call := analysed(t, tc.agent, tc.payload); call.Barred != "" || call.Use != tc.use {
			t.Errorf("%s: %s\nits use is %q, and it is barred by %q", tc.agent, tc.payload, call.Use, call.Barred)
		}
	}
}

func TestRequestsToLeaveASandboxAreBarred(t *testing.T) {
	t.Parallel()
	for name, payloads := range map[model.Agent][]string{
		"claude": {
			hookRequest("Bash", `{"command":"ls","dangerouslyDisableSandbox":true}`),
			hookRequest("SandboxNetworkAccess", `{"host":"example.com"}`),
		},
		"codex": {
			hookRequest("Bash", `{"command":"ls","sandbox_permissions":"require_escalated"}`),
			hookRequest("Bash", `{"command":"ls","additional_permissions":{"network":{"enabled":true}}}`),
			hookRequest("Bash", `{"command":"ls","description":"network-access https://example.com:443"}`),
			hookRequest("request_permissions", `{"permissions":{"network":{"enabled":true}}}`),
		},
		"opencode": {pluginRequest("bash", `{"command":"ls"}`, `{"permission":"external_directory","patterns":["/code/shop/*"],"metadata":{}}`)},
	} {
		for _, payload := range payloads {
			if analysed(t, name, payload).Barred == "" {
				t.Errorf("%s: %s is not barred", name, payload)
			}
		}
	}
}

func captured(t *testing.T, name string) string {
	t.Helper()
	payload, err := os.ReadFile("../../../../shared/captures/" + name)
	if err != nil {
		t.Skip("../shared is absent:", err)
	}
	return string(payload)
}

func TestRecordedRequestsAreBarredOnlyForWhatTheyDo(t *testing.T) {
	t.Parallel()
	var event struct{ Properties json.RawMessage }
	if err := json.Unmarshal([]byte(captured(t, "opencode/events/permission-asked.json")), &event); err != nil {
		t.Fatal(err)
	}
	claude, openCode := captured(t, "claude-code/hooks/permission-request.json"), string(event.Properties)
	for _, tc := range []struct {
		agent           model.Agent
		payload, barred string
	}{
		{"claude", claude, "outside the project"},
		{"claude", strings.ReplaceAll(claude, "/tmp/", ""), ""},
		{"claude", captured(t, "claude-code/hooks/permission-request-ask-user-question.json"), "question"},
		{"codex", captured(t, "codex/hooks/permission-request.json"), ""},
		{"opencode", pluginRequest("", "null", openCode), "outside the project"},
		{"opencode", pluginRequest("", "null", strings.ReplaceAll(openCode, "/tmp", "/code/shop")), "sandbox"},
	} {
		if got := analysed(t, tc.agent, tc.payload).Barred; !strings.Contains(got, tc.barred) || tc.barred == "" && got != "" {
			t.Errorf("%s: %s\nbarred by %q, want %s", tc.agent, tc.payload, got, cmp.Or(tc.barred, "nothing"))
		}
	}
}
