package doctor

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
)

func TestEachDesktopNotifierHasItsOwnFix(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		program string
		err     error
		status  Status
		fix     string
	}{
		{"osascript", nil, OK, "Script Editor"},
		{"notify-send", exec.ErrNotFound, Warn, "libnotify"},
		{"notify-send", errors.New("cannot autolaunch D-Bus"), Warn, "DBUS_SESSION_BUS_ADDRESS"},
	} {
		if got := checkDelivery(Delivery{routeDesktop, test.program, test.err}); got.Status != test.status || !strings.Contains(got.Fix, test.fix) {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}
