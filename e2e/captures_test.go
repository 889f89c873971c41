package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// replay is what one recorded payload should do to a row.
type replay struct {
	// midTurn sends it after a prompt, rather than to a session that has just started.
	midTurn bool
	// state is empty if the row should leave.
	state   model.State
	summary string
}

var replays = map[string]replay{
	"notification-idle-prompt.json":             {true, model.StateIdle, ""},
	"notification-permission-prompt.json":       {true, model.StateWaiting, "permission"},
	"permission-request-ask-user-question.json": {true, model.StateQuestion, "What is your favorite color?"},
	"permission-request.json":                   {true, model.StateApproval, "Bash: touch /tmp/example"},
	"post-tool-use-ask-user-question.json":      {false, model.StateWorking, ""},
	"pre-tool-use-ask-user-question.json":       {true, model.StateQuestion, "What is your favorite color?"},
	"pre-tool-use-bash.json":                    {false, model.StateWorking, "Bash: touch /tmp/example"},
	"pre-tool-use-write.json":                   {false, model.StateWorking, "done.txt"},
	"session-end-clear.json":                    {},
	"session-end.json":                          {},
	"session-start-clear.json":                  {false, model.StateIdle, ""},
	"session-start-resume.json":                 {false, model.StateIdle, ""},
	"session-start.json":                        {false, model.StateIdle, ""},
	"stop.json":                                 {true, model.StateDone, "Answers recorded"},
	"user-prompt-submit.json":                   {false, model.StateWorking, ""},
}

func TestEveryRecordedPayloadGivesTheRightRow(t *testing.T) {
	t.Parallel()
	folder := scene.Shared(t, "captures/claude-code/hooks")
	files, err := os.ReadDir(folder)
	if err != nil || len(files) < len(replays) {
		t.Fatalf("found %d recordings, want %d: %v", len(files), len(replays), err)
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			t.Parallel()
			want, ok := replays[file.Name()]
			if !ok {
				t.Fatal("say in replays what this recording should do")
			}
			want.check(t, filepath.Join(folder, file.Name()))
		})
	}
}

func (want replay) check(t *testing.T, recording string) {
	s := scene.Ready(t)
	dashboard := s.Dashboard(160, 40)
	claude := s.Claude("billing")
	claude.WantState(model.StateIdle)
	if want.midTurn {
		claude.Prompt("go on").WantState(model.StateWorking)
	}

	// The payload gives the session a title, which shows that it was this payload that was heard.
	titled := strings.Replace(s.ReadFile(recording), "{", `{"session_title":"replayed",`, 1)
	claude.SendAsync(readdress(t, titled, claude.Status()))

	if want.state == "" {
		s.WantOnly()
		dashboard.WantNoText("billing", "Idle (1)")
		return
	}
	row := claude.WantRow(string(want.state)+" and "+want.summary, func(row model.Session) bool {
		return row.Topic == "replayed" && row.State == want.state && strings.Contains(row.Summary, want.summary)
	})
	s.WantOnly(row.ID)
	if row.Section == model.SectionIdle {
		dashboard.WantText("Idle (1)")
	} else {
		dashboard.WantText("replayed", want.summary)
	}
	wantNoEnvelope(t, dashboard.Screen()+s.Must("agenttui", "ls"))
}

// A recordedAgent sends its recorded request, and returns a wait for what the agent was then told.
type recordedAgent func(t *testing.T, s *scene.Scene, recording func(name string) string) (told func() string)

func recordedClaude(t *testing.T, s *scene.Scene, recording func(string) string) func() string {
	claude := s.Claude("billing")
	for _, name := range []string{"session-start", "user-prompt-submit", "pre-tool-use-bash"} {
		claude.Send(readdress(t, recording("claude-code/hooks/"+name), claude.Status()))
	}
	wait := claude.SendAsync(readdress(t, recording("claude-code/hooks/permission-request"), claude.Status()))
	return func() string { return wait()[0].Stdout }
}

func recordedCodex(t *testing.T, s *scene.Scene, recording func(string) string) func() string {
	codex := startHooked(t, s, "codex", ".codex/hooks.json")
	codex.send("SessionStart", recording("codex/hooks/session-start"))()
	codex.send("UserPromptSubmit", recording("codex/hooks/user-prompt-submit"))()
	codex.send("PreToolUse", recording("codex/hooks/pre-tool-use"))()
	return codex.send("PermissionRequest", recording("codex/hooks/permission-request"))
}

func recordedOpenCode(t *testing.T, s *scene.Scene, recording func(string) string) func() string {
	o := startOpenCode(t, s, "1")
	for _, name := range []string{"session-created", "session-status-busy", "permission-asked"} {
		o.do("replay", recording("opencode/events/"+name))
	}
	return func() (told string) {
		s.Eventually(func() error {
			told = o.process.Output().Stdout
			return scene.Unless(told != "", "OpenCode has been told nothing")
		})
		return told
	}
}

func TestEachAgentsRecordedRequestIsApprovedAndDeniedByKey(t *testing.T) {
	t.Parallel()
	folder := scene.Shared(t, "captures")
	for _, test := range []struct {
		name       string
		agent      recordedAgent
		key, shown string
		outcome    model.Outcome
		told       string
	}{
		{"claude", recordedClaude, "a", "touch /tmp/example-marker.txt", model.Approved, `"allow"`},
		{"claude", recordedClaude, "d", "touch /tmp/example-marker.txt", model.Denied, `"deny"`},
		{"codex", recordedCodex, "a", "touch ./cx-approval-marker.txt", model.Approved, `"allow"`},
		{"codex", recordedCodex, "d", "touch ./cx-approval-marker.txt", model.Denied, `"deny"`},
		{"opencode", recordedOpenCode, "a", "touch /tmp/cmate-oc-spike-marker.txt", model.Approved, "| once"},
		{"opencode", recordedOpenCode, "d", "touch /tmp/cmate-oc-spike-marker.txt", model.Denied, "| reject"},
	} {
		t.Run(test.name+" "+string(test.outcome), func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			dashboard := s.Dashboard(160, 40)
			told := test.agent(t, s, func(name string) string { return s.ReadFile(filepath.Join(folder, name+".json")) })
			dashboard.WantText("Needs attention (1)", test.shown, "a approve").Decide(test.key)
			if test.outcome == model.Approved && strings.Contains(test.shown, "/tmp/") { // it is outside the project
				dashboard.WantText("outside the project", "again to approve")
				dashboard.Decide(test.key)
			}
			if got := told(); !strings.Contains(got, test.told) {
				t.Errorf("the agent was told %q", got)
			}
			s.WantRecord("the decision", func(r model.Record) bool { return r.Outcome == test.outcome && r.Actor == model.ActorUser })
			dashboard.WantText("Needs attention (0)", "Working (1)")
		})
	}
}

// readdress gives a recorded payload a live session's id and paths, and changes nothing else.
func readdress(t *testing.T, recorded string, to steer.Status) (event string, payload []byte) {
	t.Helper()
	var from struct {
		Event      string `json:"hook_event_name"`
		Session    string `json:"session_id"`
		Transcript string `json:"transcript_path"`
		Cwd        string `json:"cwd"`
	}
	if err := json.Unmarshal([]byte(recorded), &from); err != nil {
		t.Fatal(err)
	}
	for old, replacement := range map[string]string{from.Session: to.Session, from.Transcript: to.Transcript, from.Cwd: to.Cwd} {
		if old != "" {
			recorded = strings.Replace(recorded, `"`+old+`"`, `"`+replacement+`"`, 1)
		}
	}
	return from.Event, []byte(recorded)
}

func wantNoEnvelope(t *testing.T, shown string) {
	t.Helper()
	for _, sign := range []string{`{"`, `":`, "session_id", "hook_event_name", "tool_input", "prompt_b64"} {
		if strings.Contains(shown, sign) {
			t.Errorf("an envelope shows, by %s:\n%s", sign, shown)
		}
	}
}
