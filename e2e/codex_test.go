package e2e_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// codexStandIn runs Codex's hooks, and writes its rollout.
type codexStandIn struct {
	*hookedAgent
	rollout string
	// tokens is the last context figure that it wrote.
	tokens int
}

const codexSession = "00000000-0000-4000-8000-000000000000"

func rolloutPath(s *scene.Scene, thread string) string {
	return filepath.Join(s.Home, ".codex/sessions/2026/01/02/rollout-2026-01-02T09-00-00-"+thread+".jsonl")
}

// startCodex starts one whose rollout already has these events, from an earlier run.
func startCodex(t *testing.T, s *scene.Scene, earlier ...string) *codexStandIn {
	t.Helper()
	c := &codexStandIn{hookedAgent: startHooked(t, s, "codex", ".codex/hooks.json"), rollout: rolloutPath(s, codexSession)}
	c.session = codexSession
	lines := rolloutLine("session_meta", `"cli_version":"0.160.0"`)
	for _, event := range earlier {
		lines += rolloutLine("event_msg", event)
	}
	s.WriteFile(c.rollout, lines)
	return c
}

func rolloutLine(kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":{%s}}`+"\n", time.Now().UTC().Format(time.RFC3339Nano), kind, payload)
}

func (c *codexStandIn) appendTo(path, lines string) {
	c.t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		c.t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(lines); err != nil {
		c.t.Fatal(err)
	}
}

func (c *codexStandIn) hook(event, fields string) {
	c.t.Helper()
	c.fire(event, fmt.Sprintf(`"transcript_path":%q,%s`, c.rollout, fields))
}

// writes adds events to the rollout, and waits for a context figure after them, which shows that they have been read.
func (c *codexStandIn) writes(events ...string) {
	c.t.Helper()
	c.tokens += 100
	for _, event := range append(events, fmt.Sprintf(`"type":"token_count","info":{"last_token_usage":{"total_tokens":%d}}`, c.tokens)) {
		c.appendTo(c.rollout, rolloutLine("event_msg", event))
	}
	c.scene.WantRow(fmt.Sprint(c.tokens, " tokens"), func(row model.Session) bool { return row.ContextTokens == c.tokens })
}

func (c *codexStandIn) prompt(text string) {
	c.t.Helper()
	c.hook("UserPromptSubmit", fmt.Sprintf(`"prompt":%q`, text))
	c.writes()
}

const (
	turnStarted = `"type":"task_started"`
	turnFailed  = `"type":"task_complete","error":{"message":"You have hit your usage limit.","codex_error_info":"usage_limit_exceeded"}`
	turnSilent  = `"type":"task_complete","last_agent_message":null`
	turnShipped = `"type":"task_complete","last_agent_message":"Shipped."`
)

func TestCodexsRolloutEndsTheTurnsThatFireNoHook(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher := s.Watch()
	codex := startCodex(t, s, turnStarted, turnFailed)
	codex.hook("SessionStart", `"source":"resume"`)
	codex.writes()
	wantOnlyRow(t, s, model.StateIdle, "Idle")
	watcher.WantNever("a row from the old lines", func(row model.Session) bool { return row.State != model.StateIdle })

	codex.prompt("ship it")
	codex.writes(turnFailed)
	row := wantOnlyRow(t, s, model.StateFailed, "Failed: You have hit your usage limit.")
	watcher.WantAlerts(row.Key())

	codex.prompt("try again")
	codex.hook("PermissionRequest", shellCall("make build"))
	wantOnlyRow(t, s, model.StateWaiting, "Bash: make build")
	codex.writes(`"type":"turn_aborted","reason":"interrupted"`)
	wantOnlyRow(t, s, model.StateIdle, "try again")

	codex.writes(turnStarted) // as for /compact
	wantOnlyRow(t, s, model.StateWorking, "try again")
	codex.writes(turnSilent)
	wantOnlyRow(t, s, model.StateIdle, "try again")
}

func TestOtherThreadsOfCodexDoNotEndItsTurn(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	codex := startCodex(t, s)
	codex.prompt("ship it")
	watcher := s.Watch()
	for thread, mark := range map[string]string{"a subagent": `"agent_id":"a-1",`, "a reviewer": ""} {
		rollout := rolloutPath(s, fmt.Sprintf("%08d-0000-4000-8000-000000000001", len(mark)))
		s.WriteFile(rollout, "")
		codex.fire("UserPromptSubmit", mark+fmt.Sprintf(`"transcript_path":%q,"prompt":"You are %s"`, rollout, thread))
		codex.appendTo(rollout, rolloutLine("event_msg", turnFailed))
		codex.writes()
		wantOnlyRow(t, s, model.StateWorking, "ship it")
	}
	watcher.WantNever("a failed row", func(row model.Session) bool { return row.State == model.StateFailed })

	codex.writes(`"type":"exited_review_mode","review_output":{"overall_explanation":"No faults.","findings":[]}`, turnSilent)
	wantOnlyRow(t, s, model.StateDone, "Done: No faults.")
}

func TestCodexIsDoneOnlyAfterTheStopThatNoHookVetoes(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	codex := startCodex(t, s)
	codex.prompt("ship it")
	codex.hook("Stop", `"last_assistant_message":"Nearly."`)
	wantOnlyRow(t, s, model.StateDone, "Done: Nearly.")
	codex.appendTo(codex.rollout, rolloutLine("response_item", `"type":"message","role":"user","content":[{"text":"<hook_prompt hook_run_id=\"1\">They fail.</hook_prompt>"}]`))
	wantOnlyRow(t, s, model.StateWorking, "ship it")

	message := strings.Repeat("All is well. ", 2000) + "Shall I push?"
	codex.hook("Stop", fmt.Sprintf(`"last_assistant_message":%q,"stop_hook_active":true`, message))
	codex.writes(turnShipped)
	s.WantRow("Done, with the Stop's whole message", func(row model.Session) bool { return row.State == model.StateDone && row.Message == message })
}

func TestCodexsAsyncQuestionNeedsAttentionUntilItIsAnswered(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watcher := s.Watch()
	codex := startCodex(t, s)
	codex.prompt("ship it")
	const question = `"tool_name":"request_user_input_async","tool_use_id":"c1","tool_input":{"questions":[{"title":"Which database?","options":["SQLite","Postgres"]}]}`
	codex.hook("PreToolUse", question)
	codex.hook("PostToolUse", question+`,"tool_response":{"accepted":true}`)
	codex.hook("PreToolUse", shellCall("ls")+`,"tool_use_id":"c2"`)
	codex.hook("Stop", `"last_assistant_message":"Shipped."`)
	codex.writes(turnShipped)
	watcher.WantAlerts(wantOnlyRow(t, s, model.StateQuestion, "Which database?").Key())
	dashboard := s.Dashboard(120, 30).WantText("Needs attention (1)", "Which database?", "SQLite", "Postgres")

	codex.prompt("<send_user_message_question_reply>\n" + `[{"question":"Which database?","answer":"Postgres"}]` + "\n</send_user_message_question_reply>")
	wantOnlyRow(t, s, model.StateWorking, "Postgres")
	wantLog(t, s, "Which database? answered_elsewhere agent")
	dashboard.WantText("Working (1)").WantNoText("send_user")
}

func TestCodexsRequestShowsItsFolderAndMovesNoRow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	codex := startCodex(t, s)
	codex.prompt("ship it")
	dashboard := s.Dashboard(200, 30)
	wait := codex.send("PermissionRequest", fmt.Sprintf(`{"session_id":%q,"hook_event_name":"PermissionRequest","cwd":%q,%s}`, codex.session, s.Project("ledger"), shellCall("make clean")))
	if row := wantOnlyRow(t, s, model.StateApproval, "Bash: make clean"); row.Cwd != s.Project("billing") || row.Requests[0].Cwd != s.Project("ledger") {
		t.Errorf("the row is %+v", row)
	}
	dashboard.WantText("make clean", "ledger").Decide("a").WantText("again to approve").Decide("a")
	wait()
	wantOnlyRow(t, s, model.StateWorking, "ship it")
}

func codexDrift(t *testing.T, s *scene.Scene) (counted []string) {
	t.Helper()
	health, err := s.Client().Health(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, drift := range health.Drift {
		counted = append(counted, fmt.Sprint(drift.Agent, " ", drift.Version, " ", drift.Name))
	}
	return counted
}

func TestWhatIsNewInCodexIsCountedByItsVersion(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	codex := startCodex(t, s)
	codex.prompt("ship it")
	codex.writes(`"type":"task_paused"`)
	codex.send("Stop", fmt.Sprintf(`{"session_id":%q,"hook_event_name":"Teleported"}`, codex.session))()
	codex.hook("PreToolUse", `"tool_name":"teleport","tool_input":{"to":"Mars"}`)
	wantOnlyRow(t, s, model.StateWorking, "teleport: to=Mars")
	s.Eventually(func() error {
		want, got := []string{"codex 0.160.0 Teleported", "codex 0.160.0 teleport", "codex 0.160.0 event_msg type=task_paused"}, codexDrift(t, s)
		return scene.Unless(slices.Equal(got, want), "the drift is %q, want %q", got, want)
	})
}

func TestCodexsRecordedHooksGiveTheRightRows(t *testing.T) {
	t.Parallel()
	folder := scene.Shared(t, "captures/codex/hooks")
	s := scene.Ready(t)
	codex := startCodex(t, s)
	for _, step := range []struct {
		event, file string
		state       model.State
		summary     string
	}{
		{"SessionStart", "session-start", model.StateIdle, "Idle"},
		{"UserPromptSubmit", "user-prompt-submit", model.StateWorking, "I am the user"},
		{"PreToolUse", "pre-tool-use", model.StateWorking, "Bash: touch ./cx-approval-marker.txt"},
		{"PermissionRequest", "permission-request", model.StateWaiting, "Bash: touch ./cx-approval-marker.txt"},
		{"PostToolUse", "post-tool-use", model.StateWorking, "I am the user"},
		{"Stop", "stop", model.StateDone, "Done: Created"},
		{"SessionEnd", "session-end", "", ""},
	} {
		codex.send(step.event, strings.ReplaceAll(s.ReadFile(filepath.Join(folder, step.file+".json")), "/home/dev", s.Home))()
		s.WantRows(fmt.Sprintf("%q after %s", step.state, step.file), func(rows []model.Session) bool {
			if len(rows) != 1 {
				return len(rows) == 0 && step.state == ""
			}
			return rows[0].Title == "project" && rows[0].State == step.state && strings.HasPrefix(rows[0].Summary, step.summary)
		})
	}
	if drift := codexDrift(t, s); len(drift) > 0 {
		t.Errorf("counted %q", drift)
	}
}

func TestCodexsRecordedRolloutsGiveTheRightRows(t *testing.T) {
	t.Parallel()
	folder := scene.Shared(t, "captures/codex/rollouts")
	for name, want := range map[string]struct {
		state            model.State
		message, version string
		tokens           int
	}{
		"0.135-plan-and-patch":    {model.StateDone, "calc.py was created.", "0.135.0", 32499},
		"0.147-one-turn":          {model.StateDone, "The capital of France is Paris.", "0.147.0", 23784},
		"0.147-awaiting-approval": {model.StateWorking, "", "0.147.0", 22901}, // only a hook tells of a request
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			codex := startCodex(t, s)
			codex.hook("SessionStart", `"source":"startup"`)
			codex.writes()
			for line := range strings.Lines(s.ReadFile(filepath.Join(folder, name+".jsonl"))) {
				var recorded struct{ Timestamp string }
				if err := json.Unmarshal([]byte(line), &recorded); err != nil {
					t.Fatal(err)
				}
				codex.appendTo(codex.rollout, strings.Replace(line, recorded.Timestamp, time.Now().UTC().Format(time.RFC3339Nano), 1))
			}
			// This line shows that all before it have been read, and under which version.
			codex.appendTo(codex.rollout, rolloutLine("last", ""))
			s.Eventually(func() error {
				drift := codexDrift(t, s)
				return scene.Unless(slices.Equal(drift, []string{"codex " + want.version + " type=last"}), "the drift is %q", drift)
			})
			s.WantRow(fmt.Sprintf("%+v", want), func(row model.Session) bool {
				return row.State == want.state && row.Message == want.message && row.ContextTokens == want.tokens
			})
		})
	}
}
