package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// packageManager lays out versions of agenttui below the home folder. In its texts, $v is the version.
type packageManager struct {
	// file is where a version goes, and activate a script that makes it the current one.
	file, activate string
	// command is how a user runs it, if not by the file's own path.
	command string
}

var packageManagers = map[string]packageManager{
	"Homebrew, by a link on the PATH": {
		file: "Cellar/agenttui/$v/bin/agenttui", activate: `ln -sf "$file" "$PATH/agenttui"`, command: "agenttui",
	},
	"Homebrew, by its Cellar": {
		file: "brew/Cellar/agenttui/$v/bin/agenttui", activate: `mkdir -p brew/opt; ln -sfn ../Cellar/agenttui/$v brew/opt/agenttui`,
	},
	"Nix, by its store": {
		file: "/nix/store/0c7zkxg1w9q5hd2mjy8v3n6r4sbfpl0a-agenttui-$v/bin/agenttui", activate: `ln -sfn "${file%/bin/*}" .nix-profile`,
	},
	"asdf, by its shim": {
		file:     ".asdf/installs/agenttui/$v/bin/agenttui",
		activate: `echo $v >.tool-versions; printf '#!/bin/sh\nexec ~/.asdf/installs/agenttui/$(cat ~/.tool-versions)/bin/agenttui "$@"\n' >"$PATH/agenttui"; chmod +x "$PATH/agenttui"`,
		command:  "agenttui",
	},
}

// install makes a version the current one, and returns its file.
func (m packageManager) install(t *testing.T, s *scene.Scene, version string) string {
	t.Helper()
	file := copyBinary(t, s, filepath.Join(s.Home, strings.ReplaceAll(m.file, "$v", version)))
	s.Must("sh", "-ec", `v=$0 file=$1; `+m.activate, version, file)
	return file
}

// installFirst takes the scene's own agenttui away, and returns the file of 1.0.0 and the command for it.
func (m packageManager) installFirst(t *testing.T, s *scene.Scene) (file, command string) {
	t.Helper()
	s.Need("ln", "mkdir", "chmod", "rm")
	s.Must("rm", filepath.Join(s.Bin, "agenttui"))
	file = m.install(t, s, "1.0.0")
	if m.command != "" {
		return file, m.command
	}
	return file, file
}

func wantBridgeFrom(t *testing.T, s *scene.Scene, file string) {
	t.Helper()
	if have, err := filepath.EvalSymlinks(proc.Command(s.Bridge().PID)[0]); have != file {
		t.Errorf("the bridge runs %s (%v), want %s", have, err, file)
	}
}

func TestADashboardAndHooksOutliveAnUpgrade(t *testing.T) {
	t.Parallel()
	for name, manager := range packageManagers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.New(t)
			old, command := manager.installFirst(t, s)
			if output := s.Run(command, "install", "claude"); output.Code != 0 || output.Stderr != "" {
				t.Fatalf("install gave %+v", output)
			}
			wrapper := filepath.Join(s.Home, "claude-guard")
			s.Must(command, "guard", "--write-wrapper", wrapper)
			dashboard := s.Tmux().Session("desk", 120, 30, "desk", command).WantText("● connected")

			upgraded := manager.install(t, s, "1.0.1")
			s.Must("rm", old)
			s.Must(upgraded, "bridge", "stop")
			wantBridgeFrom(t, s, upgraded)
			s.Claude("billing").Prompt("ship it").Asks("make build")
			dashboard.WantText("● connected", "make build")
			s.Must(wrapper, "--version")
			s.Must(upgraded, "doctor")
		})
	}
}

func TestMCPStartsTheNewBridgeThoughTheOldVersionIsKept(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	manager := packageManagers["Homebrew, by a link on the PATH"]
	manager.installFirst(t, s)
	s.StartBridge()
	agent := s.Headless("billing")
	agent.Ask(t.Context(), "make")
	s.WantAsked("make").Approve().WantDelivered()

	upgraded := manager.install(t, s, "1.0.1")
	s.Must("agenttui", "bridge", "stop")
	agent.Ask(t.Context(), "make test")
	s.WantAsked("make test").Approve().WantOutcome(model.Approved, model.ActorScript)
	wantBridgeFrom(t, s, upgraded)
}

func TestHooksThatNameOneVersionAreReported(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	file := copyBinary(t, s, filepath.Join(s.Home, "tools", "1.0.0", "agenttui"))
	if output := s.Run(file, "install", "claude"); output.Code != 0 || !strings.Contains(output.Stderr, "seems to name one version") {
		t.Errorf("install gave %+v", output)
	}
	s.Link("agenttui", file)
	wantDiagnosis(t, s, "binary", "warn", "an upgrade may remove "+file)
	s.Install()
	wantDiagnosis(t, s, "binary", "ok", filepath.Join(s.Bin, "agenttui"))
}
