package e2e_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

const (
	buildAndInstallRules = `
[[rule]]
action = "allow"
command = "make build"

[[rule]]
action = "deny"
command = "npm install"
reason = "use pnpm"
`
	deniedByRule = "Denied automatically by a rule in agenttui: use pnpm"
)

func putRules(s *scene.Scene, text string) { s.WriteFile(filepath.Join(s.State, "rules.toml"), text) }

// readyWithRules returns a scene whose bridge started with these rules. No dashboard is open.
func readyWithRules(t *testing.T, text string) *scene.Scene {
	t.Helper()
	s := scene.New(t)
	s.Install()
	putRules(s, text)
	s.StartBridge()
	return s
}

func TestRulesAnswerByEveryRoute(t *testing.T) {
	t.Parallel()
	for name, ask := range map[string]func(*testing.T, *scene.Scene){
		"hook": func(t *testing.T, s *scene.Scene) {
			claude := s.Claude("billing").Prompt("ship it")
			claude.Use(scene.Bash("make build")).WantPhase(steer.Ran)
			if decision := claude.Use(scene.Bash("npm install")).WantDecision(); decision.Behavior != "deny" || decision.Message != deniedByRule {
				t.Errorf("the hook said %+v", decision)
			}
		},
		"guard, with hooks beside it": func(_ *testing.T, s *scene.Scene) {
			s.Guarded("billing").Prompt("make build", "npm install").WantResults(map[string]string{"make build": "ran", "npm install": deniedByRule})
		},
		"mcp": func(t *testing.T, s *scene.Scene) {
			headless := s.Headless("billing")
			allowed := <-headless.Ask(t.Context(), "make build")
			denied := <-headless.Ask(t.Context(), "npm install")
			if !strings.Contains(allowed.Text, `"behavior":"allow"`) || !strings.Contains(denied.Text, deniedByRule) {
				t.Errorf("the replies are %+v and %+v", allowed, denied)
			}
		},
		"agent-state": func(t *testing.T, s *scene.Scene) {
			argv := []string{"agenttui", "run", "--", scene.Build(t, "./e2e/stateagent"), "make build", "npm install"}
			program := s.Launch(scene.Spec{Argv: argv, Dir: s.Project("billing")})
			s.Eventually(func() error {
				said := program.Output().Stdout
				return scene.Unless(strings.Contains(said, "make build: approved") && strings.Contains(said, "npm install: denied"), "the program said %q", said)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := readyWithRules(t, buildAndInstallRules)
			ask(t, s)
			for rule, outcome := range map[string]model.Outcome{"allow make build": model.Approved, "deny npm install": model.Denied} {
				s.WantRecord("a decision by "+rule, func(r model.Record) bool { return r.Rule == rule && r.Outcome == outcome && r.Actor == model.ActorRule })
			}
			if records := s.Log(); len(records) != 2 {
				t.Errorf("the log has %+v", records)
			}
		})
	}
}

func TestARuleAnswersCodexWithNobodyWatching(t *testing.T) {
	t.Parallel()
	s := readyWithRules(t, buildAndInstallRules+"\n[[rule]]\naction = \"allow\"\ncommand = \"make lint\"\nagent = \"codex\"\n")
	codex := startCodex(t, s)
	codex.prompt("ship it")
	for _, c := range []struct{ command, want string }{{"make lint", `"allow"`}, {"npm install", deniedByRule}} {
		if printed := codex.start("PermissionRequest", shellCall(c.command))(); !strings.Contains(printed, c.want) {
			t.Errorf("%s was answered with %q", c.command, printed)
		}
	}
	codex.hook("PermissionRequest", shellCall("make build")) // that rule does not name Codex
	wantLog(t, s, "Bash: make lint approved rule", "Bash: npm install denied rule", "Bash: make build handed_back bridge")
}

func TestARowStaysWorkingWhileARulesDecisionIsSynced(t *testing.T) {
	t.Parallel()
	s := readyWithRules(t, buildAndInstallRules)
	s.Bridge().Kill()
	s.StartBridge(s.SlowDisk(400 * time.Millisecond)...)
	claude := s.Claude("billing").Prompt("ship it")

	// On a busy machine a verdict can be late, which rightly shows the request. A sync that showed it would do so on every try.
	var watcher *scene.Watcher
	var log []string
	s.Eventually(func() error {
		working := claude.WantState(model.StateWorking)
		watcher = s.Watch()
		claude.Use(scene.Bash("make build")).WantPhase(steer.Ran)
		log = append(log, "Bash: make build approved rule")
		wantLog(t, s, log...)
		return watcher.Never("anything but working", func(row model.Session) bool {
			return row.State != model.StateWorking || !row.Since.Equal(working.Since)
		})
	})

	other := s.Claude("docs").Prompt("write it")
	other.Asks("make docs")
	watcher.WantAlerts(other.Key())
}

func TestAPromptThatNoHookReportsStillShowsUnderRules(t *testing.T) {
	t.Parallel()
	s := readyWithRules(t, buildAndInstallRules)
	claude := s.Claude("billing").Prompt("ship it")
	claude.WantState(model.StateWorking)
	claude.List(fmt.Sprintf(`{"status":"waiting","waitingFor":"sandbox request","statusUpdatedAt":%d}`, time.Now().UnixMilli()+1))
	wantOnlyRow(t, s, model.StateWaiting, "Waiting in its pane: sandbox request")
}

func TestEditingTheRulesReleasesWhatWaitsUnlessTheyAreBroken(t *testing.T) {
	t.Parallel()
	s := readyWithRules(t, buildAndInstallRules+"\n[[rule]]\naction = allow\n")
	build := s.Claude("billing").Prompt("ship it").Asks("make build").WantHeld()
	health, err := s.Client().Health(t.Context())
	if err != nil || len(health.Problems) != 1 || health.Problems[0].Kind != model.ProblemRules || !strings.Contains(strings.ReplaceAll(health.Problems[0].Text, s.Dir, ""), "12") {
		t.Errorf("the problems are %+v: %v", health.Problems, err)
	}
	putRules(s, buildAndInstallRules)
	build.WantPhase(steer.Ran).WantDelivered().WantOutcome(model.Approved, model.ActorRule)
}

func TestAProcessUnderAnAgentCannotChangeTheRules(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")
	change := scene.Request{Path: "/v1/rules", Body: new(`{"add":[{"action":"allow","command":"make build"}]}`), From: claude}
	s.Curl(change).WantStatus(http.StatusForbidden).WantBody("runs under an agent")
	if written := s.ReadFile(filepath.Join(s.State, "rules.toml")); written != "" {
		t.Errorf("the file has %q", written)
	}
	build.WantHeld()

	change.From = nil
	s.Curl(change).WantStatus(http.StatusOK).WantBody(fmt.Sprintf(`"request":%q`, build.Request.ID))
	build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorRule)
}
