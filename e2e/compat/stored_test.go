package compat

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestAJournalOpensWholeInTheOtherVersion(t *testing.T) {
	bothWays(t, func(t *testing.T, writer, reader string) {
		s := ready(t, writer)
		// The daemon hosts the pinned session, so only the journal knows its pane.
		s.Tmux().Window("first").Claude("claude daemon && claude")
		pane := s.Tmux().Window("pinned")
		pinned := working(s, pane.Claude(`eval "$(agenttui pin '`+steer.EnvHosted+`=1 claude')"`))
		pinned.WantPane(pane, model.SourcePin)
		asks(s, pinned, "make lint").Approve().WantDelivered()
		asks(s, pinned, "git push").Deny("--reason", "not yet").WantDelivered()
		done, aside := working(s, s.Claude("done")), working(s, s.Claude("aside"))
		reach(s, model.StateDone, done.Stop, "shipped")
		s.Must("agenttui", "quarantine", aside.Short())
		build := asks(s, working(s, s.Claude("billing")), "make build")
		history := historyOf(t, s)

		s.UseBinary(reader)
		stopBridge(s) // a kill could lose the latest status, which is saved a moment late
		whileDown := historyOf(t, s)
		s.StartBridge()
		wantBridgeOf(t, s, reader)

		for _, read := range []facts{whileDown, historyOf(t, s)} {
			// Today's records may have more fields, but none that differs or is missing.
			release, today := history, read
			if writer == scene.Binary(t) {
				release, today = read, history
			}
			wantKept(t, release, today, "0.outcome = approved", "0.delivered = true", "0.input.command = make lint",
				"1.outcome = denied", "1.actor = script", "1.reason = not yet")
		}
		pinned.WantPane(pane, model.SourcePin)
		done.WantRow("its last message", func(row model.Session) bool { return row.State == model.StateDone && row.Message == "shipped" })
		aside.WantState(model.StateQuarantined)
		build.WantHeld().Approve().WantPhase(steer.Ran).WantDelivered()
	})
}

func TestAReleaseReadsAJournalWithAnAnswerFromAPhone(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		s := ready(t, today)
		build := asks(s, working(s, s.Claude("billing")), "make build")
		phone := s.Client().Brief().As(model.Operator{Actor: model.ActorUser, Via: model.ViaWeb, Device: "Pixel"})
		if _, err := phone.Answer(t.Context(), build.Request.ID, model.Answer{Outcome: model.Approved}); err != nil {
			t.Fatal(err)
		}
		build.WantDelivered()
		history := historyOf(t, s)

		s.UseBinary(release)
		stopBridge(s)
		s.StartBridge()
		wantBridgeOf(t, s, release)
		wantKept(t, historyOf(t, s), history, "0.outcome = approved", "0.actor = user", "0.via = web")
	})
}

// historyOf returns each value that the log prints, by its line and key.
func historyOf(t *testing.T, s *scene.Scene) facts {
	t.Helper()
	history := facts{}
	for line, record := range decodeAll(t, s.Must("agenttui", "log", "--json", "--full")) {
		walk(strconv.Itoa(line), record, func(path string, value any) {
			if _, isObject := value.(map[string]any); !isObject {
				history[fmt.Sprint(path, " = ", value)] = true
			}
		})
	}
	return history
}

func TestAReleasesHooksStillWorkAndCanBeRemoved(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		s := scene.New(t)
		s.WriteFile(filepath.Join(s.Home, scene.HookFiles["claude"]), `{ "model": "mine" }`)
		s.WriteFile(filepath.Join(s.Home, ".codex", "config.toml"), // the user has trusted the hooks
			`[hooks.state."`+s.Home+`/.codex/hooks.json:permission_request:0:0"]`+"\ntrusted_hash = 'sha256:1'\n")
		read := func() map[string]string {
			files := maps.Clone(scene.HookFiles)
			for agent, path := range files {
				files[agent] = s.ReadFile(filepath.Join(s.Home, path))
			}
			return files
		}
		original := read()
		s.UseBinary(release)
		for agent := range scene.HookFiles {
			s.Must("agenttui", "install", agent)
		}
		installed := read()

		s.UseBinary(today)
		s.StartBridge()
		wantSound(t, s, "claude", "codex", "gemini", "copilot") // an older plugin gets a warning, but must work
		s.Must("agenttui", "install")
		wantSound(t, s, slices.Collect(maps.Keys(scene.HookFiles))...)
		// Codex would stop trusting a hook that changed.
		if read()["codex"] != installed["codex"] {
			t.Errorf("installing again changed Codex's hooks:\n%s", cmp.Diff(installed["codex"], read()["codex"]))
		}
		s.Must("agenttui", "uninstall")
		if diff := cmp.Diff(original, read()); diff != "" {
			t.Errorf("uninstall left:\n%s", diff)
		}
	})
}

// wantSound waits until doctor passes, having found these agents' hooks up to date and sent an event through them.
func wantSound(t *testing.T, s *scene.Scene, agents ...string) {
	t.Helper()
	s.Eventually(func() error {
		output := s.Run("agenttui", "doctor", "--json")
		var report struct {
			Checks []struct{ Name, Agent, Status string }
		}
		if err := json.Unmarshal([]byte(output.Stdout), &report); err != nil {
			t.Fatalf("%v in %+v", err, output)
		}
		passed := 0
		for _, check := range report.Checks {
			if slices.Contains(agents, check.Agent) && check.Status == "ok" && (check.Name == "hooks" || check.Name == "round trip") {
				passed++
			}
		}
		return scene.Unless(output.Code == 0 && passed == 2*len(agents), "want sound hooks for %s, have %+v", agents, output)
	})
}

func TestOneConfigMeansTheSameToBothVersions(t *testing.T) {
	eachRelease(t, func(t *testing.T, release, today string) {
		for _, binary := range []string{release, today} {
			s := scene.New(t)
			s.UseBinary(binary)
			s.WriteFile(filepath.Join(s.State, "config.toml"), "\ufeff"+strings.Join([]string{
				`listen = "localhost:0"`, `retention = 0`, `request_timeout = "0.5d"`, `agent_commands = "cx = codex"`,
				`notify_command = "true"`, `keys.approve = "y"`,
			}, "\r\n"))
			s.Install()
			s.StartBridge()
			if url := s.Endpoint().URL; !strings.HasPrefix(url, "http://127.0.0.1:") {
				t.Errorf("%s listens on %q", binary, url)
			}
			build := asks(s, working(s, s.Claude("billing")), "make build")
			s.Dashboard(120, 30).WantText("make build").Decide("y")
			build.WantOutcome(model.Approved, model.ActorUser)
		}
	})
}
