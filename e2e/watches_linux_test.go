package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// isWatching reports whether a process has an inotify watch on a folder.
func isWatching(t *testing.T, s *scene.Scene, process *scene.Process, folder string) bool {
	t.Helper()
	var stat unix.Stat_t
	must(t, unix.Stat(folder, &stat))
	files, err := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", process.PID))
	must(t, err)
	for _, file := range files {
		if strings.Contains(s.ReadFile(file), fmt.Sprintf(" ino:%x ", stat.Ino)) {
			return true
		}
	}
	return false
}

func TestWithNoFolderOfAnAgentsTheHomeIsNotWatched(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Setenv("AGENTTUI_HOME", "") // so that the config's folder is missing too
	s.State = filepath.Join(s.Home, ".local", "state", "agenttui")
	must(t, os.RemoveAll(filepath.Join(s.Home, ".claude")))
	bridge := s.StartBridge()
	s.Throughout(scene.Patience/60, func() error {
		return scene.Unless(!isWatching(t, s, bridge, s.Home), "the bridge watches the home folder")
	})

	s.Claude("billing").Prompt("go").WantState(model.StateWorking) // with no hooks, only the registry tells
	if !isWatching(t, s, bridge, filepath.Join(s.Home, ".claude", "sessions")) {
		t.Error("the registry is not watched once it is there")
	}
}
