package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

const logAlerts = `notify_command = 'echo "$AGENTTUI_ALERT_KIND $AGENTTUI_ALERT_TITLE" >>"$HOME/alerts"'`

// wantAlerts waits until the command has been given exactly these, so a last
// alert also shows that nothing before it raised another.
func wantAlerts(s *scene.Scene, alerts ...string) {
	s.Eventually(func() error {
		have := s.ReadFile(filepath.Join(s.Home, "alerts"))
		return scene.Unless(have == strings.Join(alerts, "\n")+"\n", "want alerts %q, have %q", alerts, have)
	})
}

func TestDesktopAndCommandAlertsNeedNoDashboard(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, logAlerts)
	for _, notifier := range []string{"notify-send", "osascript"} {
		s.Script(notifier, `echo "$@" >>"$HOME/desktop"`)
	}
	s.Claude("never-prompted")
	billing := s.Claude("billing").Prompt("ship it")
	build := billing.Asks("make build")
	const blocked = "blocked billing needs approval"
	wantAlerts(s, blocked)
	s.Eventually(func() error {
		shown := s.ReadFile(filepath.Join(s.Home, "desktop"))
		return scene.Unless(strings.HasSuffix(shown, "-- billing needs approval Bash: make build\n"), "the desktop got %q", shown)
	})

	s.Bridge().Kill()
	s.StartBridge()
	s.Claude("docs").Prompt("write").Stop("Written.")
	wantAlerts(s, blocked, "done docs is done")
	build.WantHeld()
}

func TestThePaneInFrontRaisesNoAlert(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, logAlerts)
	front, behind := s.Tmux().Window("front"), s.Tmux().Window("behind")
	watched, other := front.Claude("claude").Prompt("go"), behind.Claude("claude").Prompt("go")
	watched.WantPane(front, model.SourceTerminal)
	front.Attach().Type("\x1b[I") // the terminal has the focus

	watched.Asks("make front")
	other.Asks("make behind")
	wantAlerts(s, "blocked behind needs approval")
}
