package codex_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/codex"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/model"
)

// decode reads a hook's payload for a session in /src/billing, with these members added.
func decode(t *testing.T, event, members string) (model.Event, agent.Drift) {
	t.Helper()
	payload := fmt.Sprintf(`{"session_id":"s-1","cwd":"/src/billing","hook_event_name":%q,%s}`, event, members)
	decoded, drift, err := codex.Adapter{}.Decode(agent.HookCall{Payload: []byte(payload)})
	if err != nil {
		t.Fatal(err)
	}
	return decoded, drift
}

func request(t *testing.T, tool, input string) model.Content {
	t.Helper()
	event, _ := decode(t, "PermissionRequest", fmt.Sprintf(`"tool_name":%q,"tool_input":%s`, tool, input))
	return event.Ask.Content
}

func TestARequestSaysWhatItWouldDo(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ tool, input, want string }{
		{"write_stdin", `{"session_id":7,"chars":"DROP TABLE users;\n","tty":true}`, "write_stdin: DROP TABLE users;"},
		{"write_stdin", `{"chars":"\u0003"}`, "write_stdin: ^C"},
		{"write_stdin", `{"chars":" \r"}`, "write_stdin: Space Enter"},
		{"write_stdin", `{"chars":""}`, "write_stdin: Types nothing, and reads what a running command has printed"},
		{"write_stdin", `{"chars":"{\"method\":\"quit\"}"}`, "write_stdin: chars.method=quit"},
		{"write_stdin", `{"chars":["ls"]}`, model.UnknownRequest},
		{"write_stdin", `{"keys":"ls"}`, model.UnknownRequest},
		{"Bash", `{"command":"npm ci","description":"network-access https://example.com:443"}`, "Bash: network access to https://example.com:443 for npm ci"},
		{"Bash", `{"command":"network-access example.com:80","description":"network-access example.com:80"}`, "Bash: network access to example.com:80"},
		{"Bash", `{"command":"npm ci","description":"network-access is all that this needs"}`, "Bash: npm ci"},
		{
			"request_permissions", `{"reason":"To publish","permissions":{"network":{"enabled":true},"file_system":{"read":null,"write":["/srv/www"]}}}`,
			"request_permissions: network access, write /srv/www",
		},
		{
			"request_permissions", `{"reason":null,"permissions":{"file_system":{"entries":[{"path":{"type":"path","path":"/srv"},"access":"write"}]}}}`,
			"request_permissions: path=/srv, access=write",
		},
		{"request_permissions", `{"reason":"To look","permissions":{"camera":true}}`, "request_permissions: camera=true"},
		{"request_permissions", `{"reason":"To look","permissions":{}}`, "request_permissions: To look"},
	} {
		if got := request(t, test.tool, test.input).Summary(); got != test.want {
			t.Errorf("%s reads %q, want %q", test.input, got, test.want)
		}
	}
}

func TestARequestGetsTheWarningsOfWhatItWouldDo(t *testing.T) {
	t.Parallel()
	env := policy.Env{Cwd: "/src/billing", Root: "/src/billing", FollowLinks: filepath.Clean, Exists: func(string) bool { return false }}
	warningsOf := func(tool, input string) string {
		return strings.Join(policy.Analyse(request(t, tool, input), env).Warnings, "; ")
	}
	removal := warningsOf("Bash", `{"command":"rm -rf cache"}`)
	if removal == "" {
		t.Fatal("the command itself gets no warning")
	}
	for _, test := range []struct{ tool, input, want string }{
		{"write_stdin", `{"chars":"rm -rf cache\n"}`, removal},
		{"write_stdin", `{"chars":"ls\rrm -rf cache\r"}`, removal},
		{"write_stdin", `{"chars":"\u0003rm -rf cache\n"}`, removal},
		{"write_stdin", `{"chars":"y\n","cwd":"file:///srv/my%20site"}`, "outside the project: /srv/my site"},
		{"Bash", `{"command":"rm -rf cache","description":"network-access example.com:443"}`, removal},
		{"request_permissions", `{"permissions":{"file_system":{"write":["/srv/www"]}}}`, "outside the project: /srv/www"},
	} {
		if got := warningsOf(test.tool, test.input); got != test.want {
			t.Errorf("%s warns of %q, want %q", test.input, got, test.want)
		}
	}
}
