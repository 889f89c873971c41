package alert

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/setup/config"
)

func TestATestAlertGivesEachRoutesError(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if got := SendTest(t.Context(), config.Config{}, ""); len(got) > 0 {
		t.Errorf("with every route off, it sent %v", got)
	}
	got := SendTest(t.Context(), config.Config{NotifyDesktop: true, NotifyCommand: []string{"/bin/sh", "-c", `echo "lost $AGENTTUI_ALERT_TITLE" >&2; exit 3`}}, "")
	if len(got) != 2 {
		t.Fatalf("it sent %v, want one delivery for each route", got)
	}
	if desktop := got[0]; desktop.Route != RouteDesktop || !errors.Is(desktop.Err, exec.ErrNotFound) {
		t.Errorf("with no notifier on the PATH, the desktop's delivery is %v", desktop)
	}
	if command := got[1]; command.Route != RouteCommand || command.Err == nil || !strings.Contains(command.Err.Error(), "lost "+TestAlert().Title) {
		t.Errorf("the failed command's delivery is %v", command)
	}
}
