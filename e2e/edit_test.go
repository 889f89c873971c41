package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/model"
)

// wantRan waits until a call has run, and checks with which command.
func wantRan(t *testing.T, call *scene.Call, command string) {
	t.Helper()
	var input struct{ Command string }
	if err := json.Unmarshal(call.WantPhase(steer.Ran).State().Input, &input); err != nil || input.Command != command {
		t.Fatalf("the agent ran %q, want %q (%v)", input.Command, command, err)
	}
}

func TestAnEditedCommandRunsInPlaceOfTheOriginal(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing := s.Claude("billing").Prompt("ship it")
	push := billing.AsksFor("Bash", `{"timeout":9007199254740993,"command":"git push","novel":[1.50]}`)
	id := string(push.Request.ID)

	s.MustFail("empty", "agenttui", "approve", id, "--command", "")
	s.Curl(scene.Request{Path: "/v1/requests/" + id + "/edit", Body: new(`{"command":"ls","cwd":"/"}`)}).WantStatus(http.StatusBadRequest).WantBody("cwd")
	s.Curl(scene.Request{Path: "/v1/requests/" + id + "/edit", Body: new(`{"command":"ls"}`), From: billing}).WantStatus(http.StatusForbidden)
	if output := s.Run("agenttui", "approve", id, id, "--command", "ls"); output.Code != 64 {
		t.Errorf("with two ids: %+v", output)
	}
	output := s.Run("agenttui", "approve", id[:len(id)-1], "--command", "git push --force")
	if output.Code != 0 || !strings.Contains(output.Stdout, "as edited: Bash: git push --force") || !strings.Contains(output.Stderr, "warning:") {
		t.Errorf("approve gave %+v", output)
	}
	if have := string(push.WantPhase(steer.Ran).WantDelivered().State().Input); have != `{"timeout":9007199254740993,"command":"git push --force","novel":[1.50]}` {
		t.Errorf("the agent ran %s", have)
	}
	s.MustFail("already ended", "agenttui", "approve", id, "--command", "ls")

	same := billing.Asks("make").Approve("--command", "make")
	wantRan(t, same, "make")
	billing.Stop("shipped").WantState(model.StateDone)
	log := s.Log("--full")
	if edited := log[0]; edited.Input.Command != "git push" || edited.EditedCommand != "git push --force" ||
		edited.Actor != model.ActorScript || edited.Correction != "" || string(edited.ToolUseID) != push.ID {
		t.Errorf("the edit is recorded as %+v", edited)
	}
	if len(log) != 2 || log[1].EditedCommand != "" {
		t.Errorf("an unchanged command is not a plain approval: %+v", log)
	}
}

func TestADenyRuleRefusesAnEdit(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Install()
	s.WriteFile(filepath.Join(s.State, "rules.toml"), "[[rule]]\naction = \"deny\"\ncommand = \"npm install\"\nreason = \"use pnpm\"\n")
	s.StartBridge()
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	s.MustFail(`your rule "deny npm install": use pnpm`, "agenttui", "approve", string(build.Request.ID), "--command", "make && npm  install")
	wantRan(t, build.WantHeld().Approve("--command", "pnpm install"), "pnpm install")
}

func TestGuardAndMCPApplyAnEdit(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t) // so the guarded agent asks through its hook too
	editor := s.Guarded("billing").Prompt("make")
	s.WantAsked("make").Approve("--command", "make test").WantDelivered()
	editor.WantResults(map[string]string{"make": "ran make test"})

	reply := s.Headless("docs").Ask(t.Context(), "make docs")
	s.WantAsked("make docs").Approve("--command", "make site").WantDelivered()
	if have := <-reply; have != (scene.Reply{Text: `{"behavior":"allow","updatedInput":{"command":"make site"}}`}) {
		t.Errorf("the tool gave %+v", have)
	}
}

// The test is the sender here, so that it can come back for its request as each kind of client.
func TestOnlyASenderThatAppliesAnEditIsToldOfItsApproval(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	child := s.Command("sh", "-c", "read line")
	input, err := child.StdinPipe()
	if err != nil || child.Start() != nil {
		t.Fatal("no child started: ", err)
	}
	t.Cleanup(func() { _, _ = input.Close(), child.Wait() })
	client := s.Client()
	defer client.Close()
	ask := func(takesEdit bool) *bridgeclient.Held {
		held, err := client.Ask(t.Context(), bridgeclient.Report{
			Route: model.RouteGuard, Child: child.Process.Pid, Nonce: "one", TakesEdit: takesEdit,
			Event: model.Event{
				Kind: model.EventAsk, Session: model.SessionKey{Agent: "shim", ID: "billing"},
				Ask: &model.Ask{Content: model.Content{Tool: "Bash", Command: "make"}, Prompt: model.PromptShown},
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		return held
	}
	wantTold := func(held *bridgeclient.Held, outcome model.Outcome, command string) {
		t.Helper()
		ending, waitErr := held.Wait(t.Context())
		record, err := held.Conclude(t.Context(), model.Receipt{Outcome: model.AnsweredElsewhere})
		for _, told := range []model.Ending{ending, record.Ending} {
			if told.Outcome != outcome || told.EditedCommand != command {
				t.Errorf("the sender was told %+v (%v, %v), want %s and %q", told, waitErr, err, outcome, command)
			}
		}
	}
	first := ask(true)
	s.WantAsked("make").Approve("--command", "make test")
	wantTold(first, model.Approved, "make test")
	wantTold(ask(false), model.HandedBack, "")

	s.Bridge().Kill()
	s.StartBridge()
	wantTold(ask(false), model.HandedBack, "")
	wantTold(ask(true), model.Approved, "make test")
}

func TestAnAgentThatTakesNoEditIsToldWhatToRunInstead(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	dashboard := s.Dashboard(120, 30)
	codex := startHooked(t, s, "codex", ".codex/hooks.json")
	codex.fire("SessionStart", `"source":"startup"`)
	wait := codex.start("PermissionRequest", shellCall("make build"))
	id := string(s.WantAsked("make build").Request.ID)
	s.MustFail("agenttui deny "+id+" --reason 'run this instead: make test'", "agenttui", "approve", id, "--command", "make test")

	dashboard.WantText("$ make build").Decide("e").WantText("Say what to run instead", "codex takes no edit")
	dashboard.Paste(" test").WantText("make build test").Decide("Enter")
	if printed := wait(); !strings.Contains(printed, `"deny"`) || !strings.Contains(printed, "run this instead: make build test") {
		t.Errorf("the hook printed %s", printed)
	}
	wantLog(t, s, "Bash: make build denied user")
}

func TestACommandIsEditedInTheDashboard(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing := s.Claude("billing").Prompt("ship it")
	build := billing.Asks("make \\\n\tbuild")
	dashboard := s.Dashboard(120, 30).WantText("Needs attention (1)").Decide("e").WantText("Edit the command", "␉build")
	dashboard.Decide("Space").Paste("test").WantText("␉build test").Decide("Enter")
	wantRan(t, build, "make \\\n\tbuild test")
	build.WantOutcome(model.Approved, model.ActorUser)

	push := billing.Asks("git push")
	dashboard.WantText("$ git push").Decide("e").WantText("Edit the command").Paste(" --force").WantText("git push --force").Decide("Enter")
	dashboard.WantText("Approve this command?", "⚠", "In place of: git push")
	s.Throughout(time.Second, func() error { return scene.Unless(push.State().Decision == nil, "one enter decided it") })
	dashboard.Decide("Enter")
	wantRan(t, push, "git push --force")

	lint := billing.Asks("make lint")
	dashboard.WantText("$ make lint").Decide("e").WantText("Edit the command").Paste(" fix")
	lint.RefuseInPane()
	dashboard.WantText("This request has ended", "make lint fix")
}

// useEditor sets an editor that tells its file's path, waits for a line, and then runs that line.
func useEditor(s *scene.Scene) {
	s.Script("myedit", `echo "$2" >"$HOME/file"; echo "opened with $1"; read -r line; eval "$line"`)
	s.Setenv("EDITOR", "myedit --wait")
}

// asksHidden makes a request that hides its agent's permission prompt, and waits until it is held.
func asksHidden(s *scene.Scene, project, command string) *scene.Call {
	return s.Claude(project).Prompt("research it").BackgroundSubagent("Explore").Asks(command).WantPhase(steer.Hidden).WantHeld()
}

// openEditor opens "make build" in the editor of [useEditor].
func openEditor(t *testing.T, s *scene.Scene) (call *scene.Call, dashboard *scene.Pane, file string) {
	t.Helper()
	useEditor(s)
	call = s.Claude("billing").Prompt("ship it").Asks("make build")
	dashboard = s.Dashboard(120, 30).WantText("Needs attention (1)").Decide("e").WantText("Edit the command")
	dashboard.Press("C-g").WantText("opened with --wait")
	return call, dashboard, strings.TrimSpace(s.ReadFile(filepath.Join(s.Home, "file")))
}

func wantRemoved(t *testing.T, file string) {
	t.Helper()
	if _, err := os.Stat(filepath.Dir(file)); !os.IsNotExist(err) {
		t.Errorf("the folder of %s is left: %v", file, err)
	}
}

func TestACommandIsEditedInTheUsersEditor(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build, dashboard, file := openEditor(t, s)
	if have := s.ReadFile(file); have != "make build\n" {
		t.Errorf("the editor was given %q", have)
	}
	dashboard.Press("C-c").WantText("The editor failed", "Edit the command", "$ make build")
	wantRemoved(t, file)

	// The keys after the editor's line are typed ahead, and must reach nothing.
	dashboard.Press("C-g").WantScreen("a second editor", func(screen string) bool { return strings.Count(screen, "opened with --wait") == 2 })
	dashboard.Type(`printf '\357\273\277make \\\r\n\ttest\r\n' >"$2"` + "\r\x1b\ra\r\r")
	dashboard.WantText("Approve this command?", "In place of: make build")
	build.WantHeld()
	dashboard.Decide("Enter")
	wantRan(t, build, "make \\\n\ttest")
	dashboard.WantText("Working (1)")
}

func TestAnEditOutlastsItsRequest(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build, dashboard, _ := openEditor(t, s)
	build.Deny()
	dashboard.Enter(`echo make test >"$2"`).WantText("This request has ended", "$ make test")
}

func TestNoPromptStaysHiddenWhileAnEditorHasTheTerminal(t *testing.T) {
	t.Parallel()
	for key, title := range map[string]string{"r": "Message to billing", "n": "Start a session", "e": "Edit the command"} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t, `hidden_prompt_timeout = "1h"`)
			useEditor(s)
			build := s.Claude("billing").Prompt("ship it").Asks("make build")
			dashboard := s.Dashboard(120, 30).WantText("$ make build").Decide(key).WantText(title)
			hidden := asksHidden(s, "docs", "make index")

			dashboard.Press("C-g").WantText("opened with --wait")
			hidden.WantPhase(steer.Prompting).WantOutcome(model.HandedBack, model.ActorBridge)
			s.Claude("shop").Prompt("meanwhile")

			dashboard.Enter(`echo make test >"$2"`).WantText("● connected", "make test").Decide("Escape").WantText("Working (1)")
			build.WantHeld()
			asksHidden(s, "api", "make again")
		})
	}
}

// editHidden opens a request that hides its agent's permission prompt in the editor of [useEditor].
func editHidden(s *scene.Scene) (hidden *scene.Call, dashboard *scene.Pane) {
	useEditor(s)
	dashboard = s.Dashboard(120, 30).WantText("● connected")
	hidden = asksHidden(s, "docs", "make index")
	dashboard.WantText("$ make index").Decide("e").WantText("Edit the command").Press("C-g").WantText("opened with --wait")
	return hidden, dashboard
}

func TestARequestThatHidesItsPromptIsHeldWhileItIsInTheEditor(t *testing.T) {
	t.Parallel()
	hidden, dashboard := editHidden(scene.Ready(t, `hidden_prompt_timeout = "1h"`))
	dashboard.Enter(`echo make test >"$2"`).WantText("Approve this command?").Decide("Enter")
	wantRan(t, hidden, "make test")
}

func TestADashboardThatFellBehindInTheEditorCatchesUp(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	s := scene.Ready(t, `hidden_prompt_timeout = "1h"`)
	hidden, dashboard := editHidden(s)
	busy := s.Claude("shop")
	// Quick updates merge, so no fixed number of them is sure to be too many.
	for task := 0; task%50 != 0 || hidden.State().Phase != steer.Prompting; task++ {
		if task == 10_000 {
			t.Fatal("the dashboard still counts as watching")
		}
		busy.Prompt(fmt.Sprint("task ", task))
	}
	hidden.WantOutcome(model.HandedBack, model.ActorBridge)
	busy.Stop("All are done.")

	dashboard.Enter(`echo make test >"$2"`).WantText("● connected", "This request has ended", "$ make test")
	dashboard.Decide("Escape").WantText("All are done.")
	again := s.Claude("api").Prompt("research it").BackgroundSubagent("Explore").Asks("make again")
	dashboard.WantText("$ make again").Decide("a")
	again.WantOutcome(model.Approved, model.ActorUser)
	dashboard.Press("3").WantText("History (2)", "handed back")
}

func TestADashboardThatIsEndedInTheEditorLeavesNoFile(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build, dashboard, file := openEditor(t, s)
	process := dashboard.Process()
	process.Signal(syscall.SIGTERM)
	process.WantGone()
	wantRemoved(t, file)
	build.WantHeld()
}
