package e2e_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// installedHooks is an agent's hook file. Copilot CLI has no groups, and names its command "bash".
type installedHooks struct {
	Hooks map[string][]struct {
		Bash  string
		Hooks []struct {
			Command string
			Timeout int
		}
	}
}

func readHooks(t *testing.T, s *scene.Scene, inHome string) installedHooks {
	t.Helper()
	var file installedHooks
	if err := json.Unmarshal([]byte(s.ReadFile(filepath.Join(s.Home, inHome))), &file); err != nil {
		t.Fatal(err)
	}
	return file
}

// copyBinary puts a copy of agenttui at a path.
func copyBinary(t *testing.T, s *scene.Scene, path string) string {
	t.Helper()
	s.Need("cp")
	s.WriteFile(filepath.Join(filepath.Dir(path), "README"), "")
	s.Must("cp", scene.Binary(t), path)
	return path
}

func TestPlainInstallFindsTheAgentsPresent(t *testing.T) {
	t.Parallel()
	s := scene.New(t) // claude is on its PATH
	gemini, original := filepath.Join(s.Home, ".gemini", "settings.json"), "{\n  \"theme\": \"dark\" // mine\n}"
	s.WriteFile(gemini, original)

	if diff := s.Must("agenttui", "install", "--dry-run"); !strings.Contains(diff, "+++ "+gemini) || !strings.Contains(diff, `+    "PermissionRequest": [`) {
		t.Errorf("the diff is:\n%s", diff)
	}
	if entries, _ := os.ReadDir(s.Home); len(entries) != 1 || s.ReadFile(gemini) != original {
		t.Errorf("a dry run changed something: %v", entries)
	}

	said := s.Must("agenttui", "install")
	if !strings.Contains(said, "claude: installed") || !strings.Contains(said, "gemini: installed") || strings.Count(said, ": installed") != 2 {
		t.Errorf("install said:\n%s", said)
	}
	if said := s.Must("agenttui", "install", "codex"); !strings.Contains(said, "/hooks") {
		t.Errorf("the trust step is not explained:\n%s", said)
	}
	if diff := s.Must("agenttui", "uninstall", "--dry-run", "gemini"); !strings.Contains(diff, `-    "AfterAgent": [`) || s.ReadFile(gemini) == original {
		t.Errorf("the dry run of uninstall gave:\n%s", diff)
	}
	if said := s.Must("agenttui", "uninstall"); strings.Count(said, ": removed") != 3 || s.ReadFile(gemini) != original {
		t.Errorf("uninstall said:\n%s\nand left:\n%s", said, s.ReadFile(gemini))
	}
}

func TestInstallSaysWhyItCannot(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	if output := s.Run("agenttui", "install", "clyde"); output.Code != 64 || !strings.Contains(output.Stderr, "claude, codex") {
		t.Errorf("an unknown agent gave %+v", output)
	}
	s.MustFail("go install", copyBinary(t, s, filepath.Join(s.Dir, "go-build123", "b001", "exe", "agenttui")), "install")
	if err := os.Remove(filepath.Join(s.Bin, "claude")); err != nil {
		t.Fatal(err)
	}
	s.MustFail("found no agent", "agenttui", "install")

	claude, broken := filepath.Join(s.Home, ".claude", "settings.json"), "{\n  \"model\": \"opus\",\n}\n"
	s.WriteFile(claude, broken)
	s.WriteFile(filepath.Join(s.Home, ".codex", "config.toml"), "")
	s.MustFail(claude+": line 2", "agenttui", "install")
	if s.ReadFile(claude) != broken || len(readHooks(t, s, ".codex/hooks.json").Hooks) == 0 {
		t.Error("want the broken file left alone, and the other agent installed")
	}
}

func TestOnlyEventsThatClaudeAcceptsAreInstalled(t *testing.T) {
	t.Parallel()
	const (
		oldest    = "Notification PostToolUse PreCompact PreToolUse SessionEnd SessionStart Stop UserPromptSubmit"
		approving = oldest + " PermissionRequest SubagentStop"
		later     = approving + " Elicitation ElicitationResult StopFailure"
		all       = later + " PermissionDenied PostToolUseFailure"
	)
	for name, c := range map[string]struct{ program, running, crashed, lastUsed, events string }{
		"too old to approve":   {program: "echo '2.0.9 (Claude Code)'", events: oldest},
		"chatty wrapper":       {program: "echo 22.4.0; echo '2.1.80 (Claude Code)'; echo 3.0.0", events: later},
		"ignores unknown ones": {program: "echo 2.1.101", events: all},
		"current":              {program: "echo 2.1.330", crashed: "2.1.78", lastUsed: "2.0.9", events: all},
		"older one running":    {program: "echo 2.1.330", running: "2.1.78", events: later},
		"unknown":              {program: "exit 1", events: approving},
		"hung, but running":    {program: "sleep 600", running: "2.1.78", events: later},
		"silent, but used":     {program: "exit 1", lastUsed: "2.1.330", events: all},
		"silent and too old":   {program: "exit 1", lastUsed: "2.0.9", events: oldest},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.New(t)
			s.Configure(`request_timeout = "30h"`)
			s.Script("claude", c.program)
			for pid, version := range map[int]string{os.Getpid(): c.running, math.MaxInt32: c.crashed} {
				s.WriteFile(filepath.Join(s.Home, ".claude", "sessions", fmt.Sprint(pid, ".json")), fmt.Sprintf(`{"pid":%d,"version":%q}`, pid, version))
			}
			s.WriteFile(filepath.Join(s.Home, ".claude", "projects", "-src", "s-1.jsonl"), fmt.Sprintf("{}\n{\"version\":%q}\n", c.lastUsed))
			s.Install()

			hooks := readHooks(t, s, ".claude/settings.json").Hooks
			if got, want := slices.Sorted(maps.Keys(hooks)), slices.Sorted(strings.FieldsSeq(c.events)); !slices.Equal(got, want) {
				t.Errorf("installed %q, want %q", got, want)
			}
			for _, group := range hooks["PermissionRequest"] {
				if timeout := group.Hooks[0].Timeout; timeout <= 30*60*60 {
					t.Errorf("the hook's time-out of %d s is within request_timeout", timeout)
				}
			}
		})
	}
}

func TestHooksWorkFromAnOddPath(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Must(copyBinary(t, s, filepath.Join(s.Dir, `it's "$HOME" \ ;`, "at")), "install", "claude")
	s.StartBridge()
	s.Claude("billing").Prompt("ship it")
	s.WantSection(model.SectionWorking, "billing")
}

func TestAnOpenCodeThatThePluginCouldBreakIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	plugin := filepath.Join(s.Home, ".config", "opencode", "plugins", "agenttui.js")
	s.Script("opencode", "echo 1.1.61")
	s.MustFail("OpenCode 1.1.61 may not start", "agenttui", "install", "opencode")
	if s.ReadFile(plugin) != "" {
		t.Error("the plugin was written")
	}
	for _, version := range []string{"1.18.29", "0.0.0-dev-202612010000", "no version"} {
		s.Script("opencode", "echo "+version)
		s.Must("agenttui", "install", "opencode")
	}
}

func TestDoctorSaysWhichEventsTheHooksLack(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Script("claude", "exit 1")
	s.Install()
	wantDiagnosis(t, s, "hooks", "warn", "version is unknown", "PermissionDenied")
	s.Script("claude", "echo 2.1.88")
	s.Install()
	wantDiagnosis(t, s, "hooks", "ok", "2.1.88")
	s.Script("claude", "echo 2.1.89")
	wantDiagnosis(t, s, "hooks", "warn", "they lack PermissionDenied in")

	s.Must("agenttui", "install", "copilot")
	path := filepath.Join(s.Home, scene.HookFiles["copilot"])
	s.WriteFile(path, strings.ReplaceAll(s.ReadFile(path), "agentStop", "subagentStop"))
	wantDiagnosis(t, s, "hooks", "warn", "they lack agentStop in")
}

func TestLetterCaseMattersInNoKeyword(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `orphan_action = "DENY"`, `Theme = "Dark"`, `agent_commands = "cx = Codex"`)
	if said := s.Must("agenttui", "install", "Gemini") + s.Must("agenttui", "uninstall", "GEMINI"); !strings.Contains(said, "gemini: removed") {
		t.Errorf("they said:\n%s", said)
	}
	if line := s.Must("agenttui", "pin", "--dry-run", "--agent", "Claude", "cc"); !strings.Contains(line, "--session-id") {
		t.Errorf("pin gave %s", line)
	}
	s.Must("agenttui", "log", "--outcome", "DENIED, Expired")
	s.Script("cc", `echo "$@"`)
	if args := s.Must("agenttui", "run", "--agent", "CLAUDE", "--", "cc"); !strings.Contains(args, "--session-id") {
		t.Errorf("run gave the arguments %s", args)
	}
}
