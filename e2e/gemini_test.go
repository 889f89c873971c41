package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// wantCounted waits until the bridge has counted exactly this drift, each as "version kind name".
func wantCounted(t *testing.T, s *scene.Scene, want ...string) {
	t.Helper()
	client := s.Client()
	defer client.Close()
	s.Eventually(func() error {
		health, err := client.Health(t.Context())
		var counted []string
		for _, drift := range health.Drift {
			counted = append(counted, strings.TrimSpace(fmt.Sprint(drift.Version, " ", drift.Kind, " ", drift.Name)))
		}
		return scene.Unless(err == nil && slices.Equal(counted, want), "want the drift %q, have %q (%v)", want, counted, err)
	})
}

// recordingsIn returns a reader of a folder's recordings, and fails the test if any is left unread.
func recordingsIn(t *testing.T, s *scene.Scene, folder string) func(name string) string {
	t.Helper()
	unread, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if len(unread) > 0 && !t.Failed() {
			t.Errorf("these recordings were not replayed: %v", unread)
		}
	})
	return func(name string) string {
		unread = slices.DeleteFunc(unread, func(file os.DirEntry) bool { return file.Name() == name+".json" })
		return s.ReadFile(filepath.Join(folder, name+".json"))
	}
}

func TestGeminisRecordingsGiveTheRightRowsAndNoDrift(t *testing.T) {
	t.Parallel()
	folder := scene.Shared(t, "captures/gemini/hooks")
	s := scene.Ready(t)
	recording := recordingsIn(t, s, folder)
	gemini := startHooked(t, s, "gemini", ".gemini/settings.json")
	replay := func(name string) {
		_, payload := readdress(t, recording(name), steer.Status{Session: "s-1", Cwd: s.Project("billing")})
		// Every event has the same command, and some of these are not installed.
		if printed := gemini.send("BeforeAgent", string(payload))(); printed != "" {
			t.Errorf("%s printed %s", name, printed)
		}
	}

	replay("session-start")
	wantOnlyRow(t, s, model.StateIdle, "Idle")
	replay("pre-compress")
	wantOnlyRow(t, s, model.StateIdle, "Idle")
	for _, name := range []string{"before-agent", "pre-compress", "before-model"} {
		replay(name)
		wantOnlyRow(t, s, model.StateWorking, "Reply with exactly: PONG-GM2")
	}
	replay("session-end")
	s.WantOnly()
	wantCounted(t, s)
}

func TestGeminisRowOutlastsAToolsFolderAndWhatIsNoNews(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	gemini := startHooked(t, s, "gemini", ".gemini/settings.json")
	gemini.fire("BeforeAgent", `"prompt":"ship it"`)
	gemini.fire("BeforeTool", fmt.Sprintf(`"tool_name":"run_shell_command","tool_input":{"command":"make","dir_path":%q}`, s.Project("archive")))
	wantOnlyRow(t, s, model.StateWorking, "Shell: make")

	long := "Shipped.\n" + strings.Repeat("word ", 6000) + "Shall I go on?"
	gemini.fire("AfterAgent", fmt.Sprintf(`"prompt_response":%q`, long))
	for _, event := range []string{"PreCompress", "Daydream"} {
		gemini.send("AfterAgent", fmt.Sprintf(`{"session_id":"s-1","hook_event_name":%q,"trigger":"auto"}`, event))()
	}
	wantCounted(t, s, "event Daydream")
	s.WantRow("still done, with all of its message", func(row model.Session) bool {
		return row.Title == "billing" && row.State == model.StateDone && row.Message == long
	})
}

func TestOnlyATypedPromptLiftsGeminisOrCopilotsQuarantine(t *testing.T) {
	t.Parallel()
	for name, c := range map[model.Agent]struct{ hookFile, event, untyped string }{
		"gemini":  {".gemini/settings.json", "BeforeAgent", `<agent-message from="reviewer">Go on.</agent-message>`},
		"copilot": {".copilot/hooks/agenttui.json", "userPromptSubmitted", "<system_notification>The shell has finished.</system_notification>"},
	} {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			agent := startHooked(t, s, name, c.hookFile)
			agent.fire(c.event, `"prompt":"ship it"`)
			wantOnlyRow(t, s, model.StateWorking, "ship it")
			s.Must("agenttui", "quarantine", "s-1")

			agent.fire(c.event, fmt.Sprintf(`"prompt":%q`, c.untyped))
			s.WantSection(model.SectionQuarantine, "billing")
			agent.fire(c.event, `"prompt":"go on"`)
			wantOnlyRow(t, s, model.StateWorking, "go on")
		})
	}
}

func TestGeminisPromptIsCompletedFromTheStartOfItsCall(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	gemini := startHooked(t, s, "gemini", ".gemini/settings.json")
	gemini.fire("BeforeAgent", `"prompt":"ship it"`)
	gemini.fire("BeforeTool", `"tool_name":"run_shell_command","tool_input":{"command":"make","dir_path":"api"}`)
	gemini.fire("Notification", `"notification_type":"ToolPermission","details":{"type":"exec","command":"make"}`)
	if got := wantOnlyRow(t, s, model.StateWaiting, "Shell: make").Requests[0].Cwd; got != filepath.Join(s.Project("billing"), "api") {
		t.Errorf("it would run in %s", got)
	}

	// The first query has not ended when the second is asked about, so the prompt could be for either.
	for _, c := range [][2]string{{"drop table rates", "run_query: drop table rates"}, {"select 1", "run_query: db"}} {
		gemini.fire("BeforeTool", fmt.Sprintf(`"tool_name":"mcp_db_run_query","tool_input":{"sql":%q},"mcp_context":{"server_name":"db","tool_name":"run_query"}`, c[0]))
		gemini.fire("Notification", `"notification_type":"ToolPermission","details":{"type":"mcp","serverName":"db","toolName":"run_query"}`)
		wantOnlyRow(t, s, model.StateWaiting, c[1])
	}
}
