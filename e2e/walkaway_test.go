package e2e_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// promptedInFront returns an agent whose prompt the person has just typed, in the pane that their client shows.
func promptedInFront(t *testing.T, focusEvents string) (*scene.Scene, *scene.Client, *scene.Claude) {
	t.Helper()
	t.Parallel()
	s := scene.Ready(t, logAlerts)
	s.Tmux().Do("set-option", "-s", "focus-events", focusEvents)
	pane := s.Tmux().Window("front")
	claude := pane.Claude("claude")
	claude.WantPane(pane, model.SourceTerminal)
	client := pane.Attach().Type("ship it\r")
	claude.WantPrompts("ship it").WantState(model.StateWorking)
	return s, client, claude
}

func TestThePaneLeftInFrontAlertsOnDefaultTmux(t *testing.T) {
	for alert, act := range map[string]func(*scene.Claude){
		"blocked front needs approval": func(c *scene.Claude) { c.Asks("make") },
		"done front is done":           func(c *scene.Claude) { c.Stop("Shipped.") },
	} {
		t.Run(alert, func(t *testing.T) {
			s, _, claude := promptedInFront(t, "off")
			act(claude)
			wantAlerts(s, alert)
		})
	}
}

func TestAnAlertWaitsUntilThePersonStopsTyping(t *testing.T) {
	s, client, claude := promptedInFront(t, "off")
	claude.Asks("make")
	s.Throughout(12*time.Second, func() error { // longer than any one key counts for
		client.Type("j")
		return scene.Unless(s.ReadFile(filepath.Join(s.Home, "alerts")) == "", "an alert came while they were typing there")
	})
	wantAlerts(s, "blocked front needs approval")
}

func TestAnAlertComesWhenTheTerminalLosesTheFocus(t *testing.T) {
	s, client, claude := promptedInFront(t, "on")
	claude.Asks("make")
	s.Throughout(12*time.Second, func() error { // longer than a key counts for without the focus
		return scene.Unless(s.ReadFile(filepath.Join(s.Home, "alerts")) == "", "an alert came while the terminal had the focus")
	})
	client.Type("\x1b[O")
	wantAlerts(s, "blocked front needs approval")
}
