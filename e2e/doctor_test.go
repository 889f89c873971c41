package e2e_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
)

type diagnosis struct{ Name, Agent, Status, Detail, Fix string }

func runDoctor(t *testing.T, s *scene.Scene) []diagnosis {
	t.Helper()
	output := s.Run("agenttui", "doctor", "--json")
	var report struct {
		OK     bool
		Checks []diagnosis
	}
	if err := json.Unmarshal([]byte(output.Stdout), &report); err != nil {
		t.Fatalf("%v in %+v", err, output)
	}
	failed := slices.ContainsFunc(report.Checks, func(d diagnosis) bool { return d.Status == "fail" })
	if report.OK == failed || (output.Code == 1) != failed {
		t.Errorf("the status does not follow from the checks: %+v", output)
	}
	return report.Checks
}

// wantDiagnosis waits until doctor's check of this name has a status, and says all of these.
func wantDiagnosis(t *testing.T, s *scene.Scene, name, status string, texts ...string) {
	t.Helper()
	s.Eventually(func() error {
		checks := runDoctor(t, s)
		return scene.Unless(slices.ContainsFunc(checks, func(d diagnosis) bool {
			return d.Name == name && d.Status == status && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(d.Detail, text) })
		}), "want %s to be %s and say %q, have %+v", name, status, texts, checks)
	})
}

func TestDoctorPassesASoundSetUpAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Need("tmux")
	s.WriteFile(filepath.Join(s.Home, ".codex", "config.toml"), "[hooks.state.\""+s.Home+"/.codex/hooks.json:permission_request:0:0\"]\ntrusted_hash = \"sha256:1\"\n")
	for _, name := range []string{"claude", "codex", "opencode", "gemini", "copilot"} {
		s.Must("agenttui", "install", name)
	}
	examine := func() {
		roundTrips := 0
		for _, d := range runDoctor(t, s) {
			if d.Status != "ok" {
				t.Errorf("%+v", d)
			}
			if d.Name == "round trip" {
				roundTrips++
			}
		}
		if roundTrips != 5 {
			t.Errorf("%d round trips were made, want 5", roundTrips)
		}
	}

	examine()
	if _, err := s.Client().Info(t.Context()); err == nil {
		t.Error("the bridge that doctor started still runs")
	}
	bridge := s.StartBridge()
	examine()
	if left := s.Ls(); !bridge.Alive() || len(left.Sessions) > 0 || left.Refused > 0 || len(s.Log()) > 0 {
		t.Errorf("doctor left %+v and %+v; the bridge lives: %t", left, s.Log(), bridge.Alive())
	}
}

func TestDoctorWorksWhenAnAgentRunsIt(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Script("codex", "agenttui doctor; exit")
	if printed := s.Must("codex"); !strings.Contains(printed, "ok    claude round trip") {
		t.Errorf("doctor said:\n%s", printed)
	}
}

func TestDoctorNamesEachFaultAndItsCure(t *testing.T) {
	t.Parallel()
	settings := func(s *scene.Scene) string { return filepath.Join(s.Home, ".claude", "settings.json") }
	// installAs installs hooks that run a script in place of agenttui.
	installAs := func(s *scene.Scene, script string) {
		s.WriteFile(settings(s), strings.ReplaceAll(s.ReadFile(settings(s)), filepath.Join(s.Bin, "agenttui"), s.Script("other", script)))
	}
	for name, c := range map[string]struct {
		spoil func(*scene.Scene)
		want  diagnosis
	}{
		"not installed":   {func(s *scene.Scene) { s.Must("agenttui", "uninstall") }, diagnosis{"hooks", "", "fail", "no agent", "agenttui install"}},
		"broken settings": {func(s *scene.Scene) { s.WriteFile(settings(s), "{\n,") }, diagnosis{"hooks", "claude", "fail", "line 2", "Correct"}},
		"disabled": {
			func(s *scene.Scene) { s.WriteFile(settings(s), `{"disableAllHooks":true,`+s.ReadFile(settings(s))[1:]) },
			diagnosis{"enabled", "claude", "fail", "disableAllHooks", "Remove"},
		},
		"outdated": {func(s *scene.Scene) { s.Configure(`request_timeout = "72h"`) }, diagnosis{"hooks", "claude", "warn", "differ", "install claude"}},
		"another folder": {
			func(s *scene.Scene) { s.Must("agenttui", "install", "--home", filepath.Join(s.Dir, "other")) },
			diagnosis{"hooks", "claude", "fail", "report to the folder", "install claude"},
		},
		"binary gone": {
			func(s *scene.Scene) { installAs(s, ""); os.Remove(filepath.Join(s.Bin, "other")) },
			diagnosis{"binary", "claude", "fail", "no such file", "install claude"},
		},
		"another version": {
			func(s *scene.Scene) {
				installAs(s, `[ "$1" = hook ] && exec `+scene.Binary(t)+` "$@"; echo agenttui version v0.0.1`)
			},
			diagnosis{"binary", "claude", "warn", "v0.0.1", "install claude"},
		},
		"mute hook":   {func(s *scene.Scene) { installAs(s, "") }, diagnosis{"round trip", "claude", "fail", "never reached", "install claude"}},
		"chatty hook": {func(s *scene.Scene) { installAs(s, "echo hello") }, diagnosis{"round trip", "claude", "fail", `printed "hello"`, "install claude"}},
		"bad config":  {func(s *scene.Scene) { s.Configure("", `orphan_aftr = "1s"`) }, diagnosis{"config", "", "fail", "orphan_after", "Correct"}},
		"open folder": {func(s *scene.Scene) { _ = os.Chmod(s.State, 0o755) }, diagnosis{"folder", "", "fail", "0755", "chmod"}},
		"frozen":      {func(s *scene.Scene) { s.Bridge().Signal(syscall.SIGSTOP) }, diagnosis{"bridge", "", "fail", "does not answer", "kill"}},
		"no tmux":     {func(s *scene.Scene) { os.Remove(filepath.Join(s.Bin, "tmux")) }, diagnosis{"tmux", "", "warn", "not on the PATH", "Install tmux"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			c.spoil(s)
			checks := runDoctor(t, s)
			if !slices.ContainsFunc(checks, func(d diagnosis) bool {
				return d.Name == c.want.Name && d.Agent == c.want.Agent && d.Status == c.want.Status &&
					strings.Contains(d.Detail, c.want.Detail) && strings.Contains(d.Fix, c.want.Fix)
			}) {
				t.Errorf("want %+v among %+v", c.want, checks)
			}
		})
	}
}
