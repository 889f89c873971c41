package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
)

func TestADashboardInAHiddenWindowNotifiesEachTerminalInItsOwnWay(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Setenv("VTE_VERSION", "7800") // the terminal that started the server has gone
	s.Tmux().Window("front").Enter("echo in-front")
	s.Tmux().Window("desk", "agenttui").WantText("● connected")
	s.Tmux().Do("set-option", "-g", "allow-passthrough", "on")
	attach := func(variables ...string) *scene.Terminal {
		return s.Terminal(variables, "tmux", "-S", s.Tmux().Socket, "attach", "-t", "work").WantWritten("in-front")
	}
	iterm, konsole, vte := attach("TERM_PROGRAM=iTerm.app"), attach("KONSOLE_VERSION=250400"), attach()

	s.Claude("billing").Prompt("ship it").Asks("make build")
	iterm.WantWritten("\x1b]9;agenttui: billing needs approval: Bash: make build\x1b\\")
	konsole.WantWritten("\x1b]777;notify;agenttui: billing needs approval;Bash: make build\x1b\\")
	vte.WantWritten("\a")
	for terminal, want := range map[*scene.Terminal]int{iterm: 1, konsole: 1, vte: 0} {
		if written := terminal.Written(); strings.Count(written, "needs approval") != want {
			t.Errorf("want %d notifications in %q", want, written)
		}
	}
}

func TestDoctorSendsATestAlertByEachRoute(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Configure(logAlerts)
	for _, notifier := range []string{"notify-send", "osascript"} {
		s.Script(notifier, `echo "$@" >>"$HOME/desktop"`)
	}
	s.Terminal([]string{"KONSOLE_VERSION=250400"}, "agenttui", "doctor", "--test-alert").
		WantWritten("\a", "\x1b]777;notify;agenttui: ", "ok    bell", "sent OSC 777 to Konsole", "ok    notify_desktop", "ok    notify_command", "If you noticed nothing")
	wantAlerts(s, "done agenttui test alert")
	if shown := s.ReadFile(filepath.Join(s.Home, "desktop")); !strings.Contains(shown, "agenttui test alert") {
		t.Errorf("the desktop got %q", shown)
	}
}

func TestDoctorSaysHowToMendARouteThatFails(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Configure(`notify_command = 'echo no-such-topic >&2; exit 3'`)
	s.Terminal([]string{"VTE_VERSION=7800"}, "sh", "-c", `agenttui doctor --test-alert; echo "status $?"`).
		WantWritten("VTE has no sequence for notifications", "warn  notify_desktop", "fail  notify_command", "no-such-topic", "Correct notify_command", "status 1")
}
