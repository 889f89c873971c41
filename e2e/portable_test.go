package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// homeMachine returns a scene with the binary and its folder in a home of this name.
func homeMachine(t *testing.T, user string) (s *scene.Scene, binary string) {
	t.Helper()
	s = scene.New(t)
	s.Home = filepath.Join(s.Dir, user)
	s.State = filepath.Join(s.Home, ".local", "state", "agenttui")
	s.Setenv("HOME", s.Home)
	s.Setenv("AGENTTUI_HOME", "")
	return s, copyBinary(t, s, filepath.Join(s.Home, ".local", "bin", "agenttui"))
}

func TestPortableHooksReportOnAnotherMachine(t *testing.T) {
	t.Parallel()
	first, firstBinary := homeMachine(t, "ana")
	second, secondBinary := homeMachine(t, `it's $ana 2`)
	for agent, path := range scene.HookFiles {
		first.Must(firstBinary, "install", agent) // the usual form is rewritten where it stands
		first.Must(firstBinary, "install", "--portable", agent)
		content := first.ReadFile(filepath.Join(first.Home, path))
		if strings.Contains(content, first.Dir) {
			t.Errorf("%s names the first machine:\n%s", path, content)
		}
		second.WriteFile(filepath.Join(second.Home, path), content)
	}
	if err := os.RemoveAll(first.Home); err != nil {
		t.Fatal(err)
	}

	second.StartBridge()
	second.Claude("shop").Prompt("ship it").Asks("make build").Approve().WantDelivered()
	passed := 0
	for _, d := range runDoctor(t, second) {
		if d.Status == "ok" && (d.Name == "hooks" && strings.Contains(d.Detail, "portable") || d.Name == "binary" || d.Name == "round trip") {
			passed++
		}
	}
	if passed != 3*len(scene.HookFiles) {
		t.Errorf("doctor says %+v", runDoctor(t, second))
	}
	// Codex would stop trusting hooks that a plain install changed.
	if said := second.Must(secondBinary, "install"); strings.Count(said, "up to date") != len(scene.HookFiles) {
		t.Errorf("install said:\n%s", said)
	}
	second.Must(secondBinary, "install", "--portable=false", "gemini")
	if content := second.ReadFile(filepath.Join(second.Home, scene.HookFiles["gemini"])); strings.Contains(content, "~/") {
		t.Errorf("still portable:\n%s", content)
	}
	if said := second.Must(secondBinary, "uninstall"); strings.Count(said, ": removed") != len(scene.HookFiles) {
		t.Errorf("uninstall said:\n%s", said)
	}
}

func TestAPortablePluginFindsItsHook(t *testing.T) {
	t.Parallel()
	s, binary := homeMachine(t, "ana $&")
	s.Link("agenttui", binary)
	s.Must("agenttui", "install", "--portable", "opencode")
	s.StartBridge()
	o := startOpenCode(t, s, "1")
	if plugin := s.ReadFile(filepath.Join(s.Home, scene.HookFiles["opencode"])); !strings.Contains(plugin, `"~/.local/state/agenttui"`) {
		t.Fatalf("the plugin is not portable:\n%.600s", plugin)
	}
	o.do("prompt", "main", "ship it")
	s.WantRow("a working session", func(row model.Session) bool { return row.State == model.StateWorking })
}
