package e2e_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
)

func TestABridgeThatStartsSlowlyHereIsNotTakenForAnotherMachines(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	heldElsewhere(t, s, "far-away")() // it has left its name, its endpoint and its socket behind
	path := filepath.Join(s.State, "machine.json")
	s.Need("rm")
	s.Must("sh", "-c", `rm "$0"/journal.db*`, s.State) // making a new one takes several syncs
	s.Launch(scene.Spec{Argv: slices.Concat(s.SlowDisk(500*time.Millisecond), []string{"agenttui", "bridge"})})
	s.Eventually(func() error {
		return scene.Unless(!strings.Contains(s.ReadFile(path), "far-away"), "the bridge has not taken the lock")
	})
	s.Dashboard(80, 24)
}
