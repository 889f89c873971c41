package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestTheRowSaysWhatACallWouldDoAndAnyCommandGetsItsWarnings(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		tool, input string
		shown       []string
	}{
		{"Monitor", `{"command":"rm -rf cache"}`, []string{"Monitor: rm -rf cache", "⚠ deletes recursively"}},
		{"mcp__shell__run", `{"command":"sudo reboot"}`, []string{"mcp__shell__run: sudo reboot", "⚠ runs as another user, with sudo"}},
		{"mcp__db__query", `{"sql":"DROP TABLE t"}`, []string{"mcp__db__query: DROP TABLE t"}},
		{"Workflow", `{"title":"Harmless","name":"deploy"}`, []string{"Workflow: deploy"}},
		{"NotebookEdit", `{"notebook_path":"a.ipynb","edit_mode":"delete","cell_id":"c3"}`, []string{"NotebookEdit: delete cell c3 in a.ipynb"}},
	} {
		t.Run(tc.tool, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			s.Claude("billing").Prompt("go").AsksFor(tc.tool, tc.input)
			s.Dashboard(200, 30).WantText(tc.shown...)
		})
	}
}

// appendLine adds to a transcript as its agent would.
func appendLine(t *testing.T, path, line string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	defer file.Close()
	_, err = fmt.Fprintln(file, line)
	must(t, err)
}

func TestTheContextFigureFollowsIterationsAndCompaction(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("go").Stop("Done.")
	for _, step := range []struct {
		line   string
		tokens int
	}{
		{`{"type":"assistant","message":{"usage":{"input_tokens":181000,"iterations":[{"type":"message","input_tokens":90000},{"type":"message","input_tokens":91000}]}}}`, 91000},
		{`{"type":"system","subtype":"compact_boundary","compactMetadata":{"preTokens":91000,"postTokens":851}}`, 851},
		{`{"type":"system","subtype":"compact_boundary","compactMetadata":{"preTokens":851}}`, 0},
	} {
		appendLine(t, claude.Status().Transcript, step.line)
		claude.WantRow(fmt.Sprintf("done, with %d tokens", step.tokens), func(row model.Session) bool {
			return row.ContextTokens == step.tokens && row.State == model.StateDone
		})
	}
}

// reasoningCLI asks its host once a file exists, and first asks a hook if it is given a payload.
const reasoningCLI = `echo '{"type":"system","subtype":"init","session_id":"0b1f6c1e-5d0a-4c57-9f3e-2a7d8e4b6c10"}'
if [ -n "$PAYLOAD" ]; then printf %s "$PAYLOAD" | agenttui hook claude >/dev/null & fi
until [ -e "$HOME/ask" ]; do sleep 0.02; done
printf '%s\n' '{"type":"control_request","request_id":"r1","request":{"subtype":"can_use_tool","tool_use_id":"t1","tool_name":"Bash",` +
	`"input":{"command":"make clean","description":"Tidy up"},"decision_reason":"\u001b[1mAn ask rule\u001b[0m matches","blocked_path":"/srv/build"}}'
read -r answer`

func TestGuardShowsWhyTheAgentAsks(t *testing.T) {
	t.Parallel()
	for name, payload := range map[string]string{
		"alone": "",
		"after a hook": `{"session_id":"0b1f6c1e-5d0a-4c57-9f3e-2a7d8e4b6c10","hook_event_name":"PermissionRequest",` +
			`"tool_name":"Bash","tool_input":{"command":"make clean","description":"Tidy up"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, _ := bridged(t)
			s.Need("sleep")
			argv := append([]string{"agenttui", "guard", "--", s.Script("claude", reasoningCLI), "--session-id=0b1f6c1e-5d0a-4c57-9f3e-2a7d8e4b6c10"}, scene.StreamArgs...)
			s.Host("billing", scene.Hosting{Argv: argv, Env: []string{"PAYLOAD=" + payload}}).Listen()
			if payload != "" {
				s.WantAsked("make clean")
			}
			s.WriteFile(filepath.Join(s.Home, "ask"), "")
			id := s.WantAsked("make clean").Request.ID
			s.Eventually(func() error {
				detail, err := s.Client().Detail(t.Context(), id)
				return scene.Unless(strings.Contains(detail.Content.Description, "Asked because"), "have %+v, %v", detail.Content, err)
			})
			s.WantRow("one request", func(row model.Session) bool { return len(row.Requests) == 1 })
			s.Dashboard(160, 30).WantText("Tidy up", "Asked because: An ask rule matches", "Blocked path: /srv/build")
		})
	}
}
