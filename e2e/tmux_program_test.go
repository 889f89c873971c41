package e2e_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// startTmuxFromACopy starts the scene's server from a program that the test may spoil, and returns its path.
func startTmuxFromACopy(t *testing.T, s *scene.Scene) string {
	t.Helper()
	s.Need("cp", "ln", "mkdir")
	original, err := filepath.EvalSymlinks(scene.Tool(t, "tmux"))
	if err != nil {
		t.Fatal(err)
	}
	prefix := filepath.Join(s.Dir, "prefix")
	// Some builds look for their libraries beside their own folder.
	s.Must("sh", "-c", `mkdir -p "$1/bin" && cp "$0" "$1/bin/tmux" && ln -s "${0%/*}/../lib" "$1/lib"`, original, prefix)
	program := filepath.Join(prefix, "bin", "tmux")
	s.Must(program, "-f", os.DevNull, "start-server", ";", "set", "-s", "exit-empty", "off", ";", "set", "-g", "default-command", "/bin/sh")
	return program
}

func TestPanesWorkThroughTheServersOwnProgram(t *testing.T) {
	t.Parallel()
	spoilers := map[string]func(*testing.T, *scene.Scene){
		"none":            func(_ *testing.T, s *scene.Scene) { os.Remove(filepath.Join(s.Bin, "tmux")) },
		"one that fails":  func(_ *testing.T, s *scene.Scene) { s.Script("tmux", "echo server exited unexpectedly >&2; exit 1") },
		"one that's mute": func(_ *testing.T, s *scene.Scene) { s.Script("tmux", "true") },
		"one that hangs":  func(_ *testing.T, s *scene.Scene) { s.Script("tmux", "exec sleep 600") },
	}
	if runtime.GOOS == "linux" { // macOS cannot run a deleted program
		spoilers["deleted by an upgrade"] = func(t *testing.T, s *scene.Scene) {
			os.Remove(startTmuxFromACopy(t, s))
			os.Remove(filepath.Join(s.Bin, "tmux"))
		}
	}
	for name, spoil := range spoilers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t)
			spoil(t, s)
			dashboard := s.Dashboard(140, 40)
			client := dashboard.Attach()
			dashboard.Decide("n").WantText("Start a session").Press("C-u").Paste(s.Project("a.b:c")).Decide("Enter")
			claude := s.AwaitClaude("a.b:c")
			pane := client.Pane()
			claude.WantPane(pane, model.SourceTerminal)

			client.Show(dashboard)
			claude.Prompt("go").Stop("done").WantState(model.StateDone)
			if err := s.Client().Reply(t.Context(), claude.Key(), "again"); err != nil {
				t.Fatal(err)
			}
			claude.WantPrompts("go", "again").Asks("make")
			dashboard.WantText("Needs attention (1)").Decide("Enter")
			client.WantPane(pane)
			wantDiagnosis(t, s, "tmux", "ok", "the server's own program")
		})
	}
}

func TestJumpToASecondServerNeedsNoTmuxOnThePath(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	os.Remove(filepath.Join(s.Bin, "tmux"))
	s.NewTmux("far").Window("billing").Claude("claude").Prompt("go").Asks("make far")
	desk := s.Tmux().Window("desk")
	client := desk.Attach()
	desk.Enter("agenttui next")
	s.Eventually(func() error { return scene.Unless(client.Pane().ID != desk.ID, "still at the desk") })
	client.Pane().WantText("Claude Code stand-in")
}

func TestDoctorSaysWhenNoTmuxCanTalkToTheServer(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	if err := os.Chmod(startTmuxFromACopy(t, s), 0o600); err != nil {
		t.Fatal(err)
	}
	s.Script("tmux", `[ "$1" = -V ] && echo tmux 2.9 && exit; echo protocol version mismatch >&2; exit 1`)
	pane := s.Tmux().Window("billing")
	pane.Claude("claude").Prompt("go").WantPane(pane, model.SourcePosted)
	wantDiagnosis(t, s, "tmux", "warn", s.Tmux().Socket, "protocol version mismatch")

	// The bridge keeps the PATH that it started with.
	other := filepath.Join(s.Dir, "other")
	s.Must("sh", "-c", `mkdir "$1" && ln -s "$0" "$1/tmux"`, scene.Tool(t, "tmux"), other)
	s.Setenv("PATH", other+":"+s.Bin)
	wantDiagnosis(t, s, "tmux", "warn", "the bridge cannot reach", "protocol version mismatch")
}
