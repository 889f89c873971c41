package e2e_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

const databaseQuestion = `{"questions":[{"question":"Which database?","header":"Storage","multiSelect":false,
	"options":[{"label":"SQLite","description":"One file"},{"label":"Postgres","description":"A server"}]}]}`

func TestThreeWorkAndAFourthAsks(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Install()
	dashboard := s.Dashboard(120, 30) // it starts the bridge
	for _, project := range []string{"api", "web", "search"} {
		s.Tmux().Window(project).Claude("claude").Prompt("fix the tests").Runs("go test ./" + project)
	}
	billing := s.Tmux().Window("billing").Claude("claude").Prompt("ship it")

	build := billing.Asks("make build")
	dashboard.WantText("Needs attention (1)", "Working (3)", "Bash: make build", "Bash: go test ./api").Decide("a")
	build.WantPhase(steer.Ran).WantDelivered()
	dashboard.WantText("Working (4)")

	push := billing.Asks("git push")
	dashboard.WantText("Needs attention (1)", "Working (3)", "Bash: git push").Decide("d")
	if message := push.WantPhase(steer.Denied).WantDelivered().WantDecision().Message; !strings.Contains(message, "by the user") {
		t.Errorf("the denial does not say who denied: %q", message)
	}

	var log []string
	for _, record := range s.Log() {
		log = append(log, fmt.Sprint(record.Summary, " ", record.Outcome, " ", record.Actor, " ", record.Via))
	}
	if want := []string{"Bash: make build approved user dashboard", "Bash: git push denied user dashboard"}; !slices.Equal(log, want) {
		t.Errorf("the log has %q, want %q", log, want)
	}
	for _, run := range billing.Status().Hooks {
		if run.Code != 0 || (run.Event != "PermissionRequest" && run.Stdout != "") {
			t.Errorf("a hook disturbed the agent: %+v", run)
		}
	}
}

func TestADashboardOpenedLaterCanAnswer(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")

	s.Dashboard(80, 24).WantText("make build").Decide("a")
	build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)
}

func TestTheFirstAnswerStands(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	id := string(build.Request.ID)

	s.Must("agenttui", "deny", id[:len(id)-1], "--reason", "use the release target")
	s.MustFail("denied", "agenttui", "approve", id)

	if message := build.WantPhase(steer.Denied).WantDecision().Message; !strings.Contains(message, "use the release target") || strings.Contains(message, "user") {
		t.Errorf("want the reason, and no word of the user, in %q", message)
	}
	build.WantOutcome(model.Denied, model.ActorScript)
}

func TestAQuestionIsNeverApprovedBlindly(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	question := s.Claude("docs").Prompt("add storage").Use(steer.Use{Tool: "AskUserQuestion", Input: json.RawMessage(databaseQuestion), Ask: true}).WantRequest()
	dashboard := s.Dashboard(120, 30).WantText("Which database?", "Postgres")

	s.MustFail("question", "agenttui", "approve", string(question.Request.ID))
	dashboard.Decide("a")
	s.Throughout(settle, func() error { return scene.Unless(question.State().Decision == nil, "one key answered a question") })
	question.WantHeld()
}

func TestAnApprovedPlanTakesEffect(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("plan it")

	plan := claude.AsksFor("ExitPlanMode", `{"plan":"1. Round once\n2. Test it","planFilePath":"/plans/rounding.md"}`)
	claude.WantState(model.StatePlan)
	plan.Approve().WantPhase(steer.Ran) // Claude Code ignores a bare allow here
}

func TestJSONOutputKeepsItsFieldNames(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Tmux().Window("billing").Claude("claude").Prompt("ship it").Asks("make build")
	fields := func(data json.RawMessage, names ...string) map[string]json.RawMessage {
		t.Helper()
		var object map[string]json.RawMessage
		if err := json.Unmarshal([]byte(strings.Trim(string(data), "[] \n")), &object); err != nil {
			t.Fatalf("%v in %s", err, data)
		}
		for _, name := range names {
			if _, ok := object[name]; !ok {
				t.Errorf("no %q among %q", name, slices.Sorted(maps.Keys(object)))
			}
		}
		return object
	}

	ls := fields(json.RawMessage(s.Must("agenttui", "ls", "--json")), "refused", "sessions")
	row := fields(ls["sessions"], "id", "agent", "section", "state", "reason", "title", "summary", "cwd", "branch", "pid", "pane", "requests")
	fields(row["pane"], "id", "source")
	fields(row["requests"], "id", "tool", "summary", "answerable")

	build.Approve()
	s.Must("agenttui", "bridge", "stop")
	fields(json.RawMessage(s.Must("agenttui", "log", "--json")),
		"time", "agent", "session", "request", "tool", "summary", "outcome", "actor", "via", "reason", "delivered")
}

func TestDashboardWithNoTerminalPointsToLs(t *testing.T) {
	t.Parallel()
	scene.New(t).MustFail("agenttui ls", "agenttui")
}
