package e2e_test

import (
	"os"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
)

// CI names the tmux that each pass is meant to use, so that it cannot test one version twice unawares.
func TestScenesUseTheTmuxThatIsMeant(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	server := "tmux " + s.Tmux().Do("display-message", "-p", "#{version}")
	if client := strings.TrimSpace(s.Must("tmux", "-V")); client != server {
		t.Errorf("agenttui would run %s against a server of %s", client, server)
	}
	if meant := os.Getenv("AGENTTUI_E2E_TMUX"); meant != "" && meant != server {
		t.Errorf("scenes use %s, want %s", server, meant)
	}
}
