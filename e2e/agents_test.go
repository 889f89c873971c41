package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// hookedAgent stands in for an agent that does nothing but run its installed
// hooks, one at a time. As the real ones do, it runs beneath a launcher of the same name.
type hookedAgent struct {
	t      *testing.T
	scene  *scene.Scene
	name   model.Agent
	hooks  installedHooks
	pane   *scene.Pane
	orders *os.File
	fired  int
	// session is the one that its hooks name.
	session model.SessionID
}

// openOrders returns a pipe in the scene's folder, which a stand-in reads.
func openOrders(t *testing.T, s *scene.Scene) *os.File {
	t.Helper()
	path := filepath.Join(s.Dir, "orders")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	orders, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { orders.Close() })
	return orders
}

func startHooked(t *testing.T, s *scene.Scene, name model.Agent, hookFile string) *hookedAgent {
	t.Helper()
	return startHookedBy(t, s, name, hookFile, string(name))
}

// startHookedBy runs a command for it. Given arguments, it has no launcher.
func startHookedBy(t *testing.T, s *scene.Scene, name model.Agent, hookFile string, command ...string) *hookedAgent {
	t.Helper()
	s.Must("agenttui", "install", string(name))
	a := &hookedAgent{t: t, scene: s, name: name, session: "s-1", hooks: readHooks(t, s, hookFile), orders: openOrders(t, s)}
	s.Script(string(name), `[ "$1" ] || { "$0" relaunched; exit; }
while read -r run; do sh "$run.sh" <"$run.in" >"$run.out"; echo $? >"$run.status"; done <`+a.orders.Name())
	a.pane = s.Tmux().Window("billing", command...)
	return a
}

// start runs the hook for an event, and returns a wait for what it prints.
func (a *hookedAgent) start(event, fields string) (wait func() string) {
	a.t.Helper()
	envelope := fmt.Sprintf(`"session_id":%q,"hook_event_name":%q`, a.session, event)
	if a.name == "copilot" {
		envelope = fmt.Sprintf(`"sessionId":%q`, a.session)
	}
	return a.send(event, fmt.Sprintf(`{%s,"cwd":%q,%s}`, envelope, a.scene.Project("billing"), fields))
}

// send is start for a whole payload.
func (a *hookedAgent) send(event, payload string) (wait func() string) {
	a.t.Helper()
	if len(a.hooks.Hooks[event]) != 1 {
		a.t.Fatalf("%s has %d hooks for %s", a.name, len(a.hooks.Hooks[event]), event)
	}
	command := a.hooks.Hooks[event][0].Bash
	if command == "" {
		command = a.hooks.Hooks[event][0].Hooks[0].Command
	}
	a.fired++
	run := filepath.Join(a.scene.Dir, fmt.Sprint("run", a.fired))
	a.scene.WriteFile(run+".sh", command)
	a.scene.WriteFile(run+".in", payload)
	fmt.Fprintln(a.orders, run)
	return func() string {
		a.t.Helper()
		a.scene.Eventually(func() error {
			status := a.scene.ReadFile(run + ".status")
			return scene.Unless(status == "0\n", "the %s hook's status is %q", event, status)
		})
		return strings.TrimSpace(a.scene.ReadFile(run + ".out"))
	}
}

// fire runs a hook that has to print nothing.
func (a *hookedAgent) fire(event, fields string) {
	a.t.Helper()
	if printed := a.start(event, fields)(); printed != "" {
		a.t.Errorf("the %s hook printed %s", event, printed)
	}
}

func (a *hookedAgent) wantOwnPane() {
	a.t.Helper()
	id := a.pane.Do("display-message", "-p", "#{pane_id}")
	a.scene.WantRow("a row on its own terminal", func(row model.Session) bool {
		return row.Agent == a.name && row.Pane != nil && string(row.Pane.ID) == id && row.Pane.Source == model.SourceTerminal
	})
}

func wantOnlyRow(t *testing.T, s *scene.Scene, state model.State, summary string) model.Session {
	t.Helper()
	return s.WantRows(fmt.Sprintf("one row, %s with %q", state, summary), func(rows []model.Session) bool {
		return len(rows) == 1 && rows[0].Title == "billing" && rows[0].State == state && rows[0].Summary == summary
	})[0]
}

// wantLog waits until the log is these lines of summary, outcome and actor.
func wantLog(t *testing.T, s *scene.Scene, lines ...string) {
	t.Helper()
	s.Eventually(func() error {
		var log bytes.Buffer
		for _, record := range s.Log() {
			fmt.Fprintln(&log, record.Summary, record.Outcome, record.Actor+model.Actor(record.Correction))
		}
		return scene.Unless(log.String() == strings.Join(lines, "\n")+"\n", "want the log %q, have:\n%s", lines, &log)
	})
}

func shellCall(command string) string {
	return fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":%q}`, command)
}

func TestCodexIsAnsweredOnlyWhileADashboardWatches(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	codex := startHooked(t, s, "codex", ".codex/hooks.json")
	codex.fire("SessionStart", `"source":"startup"`)
	codex.fire("UserPromptSubmit", `"prompt":"ship it"`)
	codex.wantOwnPane()

	// Holding would hide Codex's permission prompt with nobody to answer ours.
	codex.fire("PreToolUse", shellCall("make lint")+`,"tool_use_id":"c1"`)
	codex.fire("PermissionRequest", `"tool_name":"Bash","tool_input":{"command":"make lint","description":"Check it"}`)
	wantOnlyRow(t, s, model.StateWaiting, "Bash: make lint")
	codex.fire("PostToolUse", shellCall("make lint")+`,"tool_use_id":"c1","tool_response":"ok"`)
	wantOnlyRow(t, s, model.StateWorking, "ship it")

	// A question that Codex refused to put has no end of its own.
	codex.fire("PreToolUse", `"tool_name":"request_user_input","tool_input":{"questions":[{"question":"Which?"}]},"tool_use_id":"c2"`)
	wantOnlyRow(t, s, model.StateQuestion, "Which?")
	codex.fire("PreToolUse", shellCall("ls")+`,"tool_use_id":"c3"`)
	wantOnlyRow(t, s, model.StateWorking, "Bash: ls")

	dashboard := s.Dashboard(120, 30)
	for _, c := range []struct{ command, key, behavior string }{{"make build", "a", "allow"}, {"git push", "d", "deny"}} {
		wait := codex.start("PermissionRequest", shellCall(c.command))
		dashboard.WantText("Needs attention (1)", "Bash: "+c.command).Decide(c.key)
		var reply struct {
			HookSpecificOutput struct{ Decision struct{ Behavior string } }
		}
		if printed := wait(); json.Unmarshal([]byte(printed), &reply) != nil || reply.HookSpecificOutput.Decision.Behavior != c.behavior {
			t.Errorf("%s was answered with %s", c.command, printed)
		}
	}
	wantLog(t, s, "Bash: make lint handed_back bridge", "Which? answered_elsewhere agent", "Bash: make build approved user", "Bash: git push denied user")

	codex.fire("Interrupt", `"reason":"user"`)
	wantOnlyRow(t, s, model.StateIdle, "ship it")
	codex.fire("SessionEnd", `"reason":"other"`)
	s.WantOnly()
}

func TestASuspendedDashboardHidesNoPrompt(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	codex := startHooked(t, s, "codex", ".codex/hooks.json")
	codex.fire("UserPromptSubmit", `"prompt":"ship it"`)
	dashboard, process := stoppableDashboard(s)
	dashboard.WantText("Working (1)")
	wait := codex.start("PermissionRequest", shellCall("make build"))
	dashboard.WantText("Bash: make build")

	process.Signal(syscall.SIGSTOP)
	if printed := wait(); printed != "" {
		t.Errorf("the hook printed %s", printed)
	}
	wantLog(t, s, "Bash: make build handed_back bridge")
	process.Signal(syscall.SIGCONT)
	dashboard.WantText("● connected", "Waiting for an answer")
}

func TestCodexsDaemonHostsSessionsOnNoPaneOfItsOwn(t *testing.T) {
	t.Parallel()
	for name, command := range map[string][]string{
		"started plainly": {"codex", "app-server", "--listen", "unix://"},
		"started by run":  {"agenttui", "run", "--", "codex", "app-server", "--listen", "unix://"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			codex := startHookedBy(t, s, "codex", ".codex/hooks.json", command...)
			for _, codex.session = range []model.SessionID{"s-1", "s-2"} {
				codex.fire("SessionStart", `"source":"startup"`)
			}
			s.WantRows("two rows with no pane", func(rows []model.Session) bool {
				return len(rows) == 2 && rows[0].Pane == nil && rows[1].Pane == nil
			})
		})
	}
}

func TestGeminiAndCopilotAreAnsweredInTheirPanes(t *testing.T) {
	t.Parallel()
	type firing struct{ event, fields string }
	for name, c := range map[model.Agent]struct {
		hookFile       string
		asking         []firing
		request        string
		answered, done firing
		last           string
	}{
		"gemini": {
			".gemini/settings.json",
			[]firing{
				{"SessionStart", `"source":"startup"`},
				{"BeforeAgent", `"prompt":"ship it"`},
				{"BeforeTool", `"tool_name":"run_shell_command","tool_input":{"command":"make build"}`},
				{"Notification", `"notification_type":"ToolPermission","details":{"type":"exec","command":"make build"}`},
			},
			"Shell: make build",
			firing{"AfterTool", `"tool_name":"run_shell_command","tool_input":{"command":"make build"},"tool_response":{}`},
			firing{"AfterAgent", `"prompt_response":"Shipped."`},
			"Done: Shipped.",
		},
		"copilot": {
			".copilot/hooks/agenttui.json",
			[]firing{
				{"userPromptSubmitted", `"prompt":"ship it"`},
				{"sessionStart", `"source":"new","initialPrompt":"ship it"`},
				{"notification", `"notification_type":"permission_prompt","message":"Run make build"`},
			},
			"Permission: Run make build",
			firing{"postToolUse", `"toolName":"bash"`},
			firing{"agentStop", `"stopReason":"end_turn"`},
			"Done",
		},
	} {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			agent := startHooked(t, s, name, c.hookFile)
			for _, f := range c.asking {
				agent.fire(f.event, f.fields)
			}
			request := wantOnlyRow(t, s, model.StateWaiting, c.request).Requests[0]
			agent.wantOwnPane()
			s.MustFail("answer it in its pane", "agenttui", "approve", string(request.ID))
			s.MustFail("answer it in its pane", "agenttui", "deny", string(request.ID))

			agent.fire(c.answered.event, c.answered.fields)
			wantOnlyRow(t, s, model.StateWorking, "ship it")
			agent.fire(c.done.event, c.done.fields)
			wantOnlyRow(t, s, model.StateDone, c.last)
			wantLog(t, s, c.request+" answered_elsewhere agent")
		})
	}
}

func TestCodexIsFollowedBackFromASideConversation(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	codex := startHooked(t, s, "codex", ".codex/hooks.json")
	for _, codex.session = range []model.SessionID{"main", "side"} {
		codex.fire("SessionStart", `"source":"startup"`)
		codex.fire("UserPromptSubmit", `"prompt":"ship it"`)
	}
	codex.session = "main"
	codex.fire("PermissionRequest", shellCall("make build"))
	wantOnlyRow(t, s, model.StateWaiting, "Bash: make build")

	codex.session = "side"
	codex.fire("Interrupt", `"reason":"user"`)
	codex.fire("SessionEnd", `"reason":"other"`)
	wantOnlyRow(t, s, model.StateWaiting, "Bash: make build")
	codex.wantOwnPane()
}

func TestGeminiIsFollowedIntoAResumedSession(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	gemini := startHooked(t, s, "gemini", ".gemini/settings.json")
	gemini.fire("SessionStart", `"source":"startup"`)
	gemini.session = "resumed"
	gemini.fire("BeforeAgent", `"prompt":"go on"`)
	wantOnlyRow(t, s, model.StateWorking, "go on")
	gemini.wantOwnPane()
}

func TestAnotherCallOfGeminisBatchIsNoAnswer(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	gemini := startHooked(t, s, "gemini", ".gemini/settings.json")
	const read = `"tool_name":"read_file","tool_input":{"file_path":"tax.go"}`
	gemini.fire("BeforeAgent", `"prompt":"ship it"`)
	batch := fmt.Sprintf(`,"timestamp":%q`, time.Now().UTC().Format(time.RFC3339Nano))
	gemini.fire("Notification", `"notification_type":"ToolPermission","details":{"type":"exec","command":"make build"}`)
	gemini.fire("BeforeTool", read+batch)
	wantOnlyRow(t, s, model.StateWaiting, "Shell: make build")

	const question = `"tool_name":"ask_user","tool_input":{"questions":[{"question":"Which database?"}]}`
	gemini.fire("AfterTool", read)
	gemini.fire("BeforeTool", question)
	gemini.fire("BeforeTool", read)
	wantOnlyRow(t, s, model.StateQuestion, "Which database?")
	gemini.fire("AfterTool", question)
	wantOnlyRow(t, s, model.StateWorking, "read_file: tax.go")
}

func TestACopilotSubagentGetsNoRow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	copilot := startHooked(t, s, "copilot", ".copilot/hooks/agenttui.json")
	for _, copilot.session = range []model.SessionID{"toolu_01", "call_7", "s-1"} {
		copilot.fire("userPromptSubmitted", `"prompt":"ship it"`)
	}
	wantOnlyRow(t, s, model.StateWorking, "ship it")
}
