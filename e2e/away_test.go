package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// No scenario outlasts longAway.
const longAway = `away_after = "1h"`

// wantCommandToWait has two sessions ask, and one answered, while the person is at the desk. Then they
// have been away long enough, and the one alert that the command gets shows that none came early.
func wantCommandToWait(s *scene.Scene, press func()) {
	watcher := s.Watch()
	press()
	billing, docs := s.Claude("billing").Prompt("ship it"), s.Claude("docs").Prompt("write")
	press()
	build := billing.Asks("make build")
	watcher.WantAlerts(billing.Key())
	docs.Asks("make docs")
	watcher.WantAlerts(billing.Key(), docs.Key())
	build.Approve()
	billing.WantState(model.StateWorking)

	s.Configure(logAlerts, `away_after = "1s"`)
	wantAlerts(s, "blocked docs needs approval")
}

func TestAKeyInAnyTmuxWindowDelaysTheCommand(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, logAlerts, longAway)
	pane := s.Tmux().Window("agent")
	pane.Claude("claude").WantPane(pane, model.SourceTerminal)
	editor := s.Tmux().Window("editor").Attach()
	wantCommandToWait(s, func() { editor.Type("x") })
}

func TestAKeyInADashboardDelaysTheCommandOfAnotherMachine(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	far := s.Remote("east")
	far.Configure(logAlerts, longAway)
	far.StartBridge()
	far.Claude("probe").Prompt("go")
	dashboard := s.Terminal(nil, "agenttui", "--remote", "east").WantDrawn("probe")
	wantCommandToWait(far.Scene, func() { dashboard.Type("j") })
}

func TestAPromptTypedOutsideTmuxDelaysTheCommand(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, logAlerts, longAway)
	terminal := s.Terminal(nil, "claude")
	claude := s.AwaitClaudeIn(s.Home)
	terminal.Type("ship it\r")
	claude.WantPrompts("ship it").WantState(model.StateWorking)
	wantCommandToWait(s, func() {})
}

func TestWhatIsNotDoneAtTheDeskDelaysNoCommand(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, logAlerts, longAway)
	pane := s.Tmux().Window("billing")
	billing := pane.Claude("claude")
	billing.WantPane(pane, model.SourceTerminal) // a prompt with no pane would count as a key at the desk
	billing.Prompt("ship it").Stop("Shipped.")
	const done = "done billing is done"
	wantAlerts(s, done)

	phone := onDevice(s, "Pixel")
	defer phone.Close()
	if err := phone.ReportPresence(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := phone.Send(t.Context(), billing.Key(), "now the docs"); err != nil {
		t.Fatal(err)
	}
	billing.WantPrompts("ship it", "now the docs").Asks("make docs")
	wantAlerts(s, done, "blocked billing needs approval")
}

func TestRemindersOutliveTheBridge(t *testing.T) {
	t.Parallel()
	const logReminders = `notify_command = 'echo "$AGENTTUI_ALERT_REMINDER|${AGENTTUI_ALERT_TITLE#Reminder after *: }" >>"$HOME/alerts"'`
	s := scene.Ready(t, logReminders)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	wantAlerts(s, "|billing needs approval")

	s.Must("agenttui", "bridge", "stop")
	s.Configure(logReminders, `remind_after = "1s"`)
	s.StartBridge()
	s.Eventually(func() error {
		have := s.ReadFile(filepath.Join(s.Home, "alerts"))
		return scene.Unless(strings.HasPrefix(have, "|billing needs approval\n1|billing needs approval\n"), "the command got %q", have)
	})
	build.WantHeld()
}

func TestDoctorSaysWhatAwayAfterDoes(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Configure(longAway)
	s.Terminal(nil, "agenttui", "doctor", "--test-alert").WantWritten("warn  away_after", "notify_command, which is not set")
	s.Configure(logAlerts, longAway)
	s.Terminal(nil, "agenttui", "doctor", "--test-alert").WantWritten("ok    away_after", "no key for 1h")
	wantAlerts(s, "done agenttui test alert")
}
