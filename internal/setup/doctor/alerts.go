package doctor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/pane/notify"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/sys/termkind"
	"github.com/agenttui/agenttui/model"
)

// The routes of an alert, by the names of their settings.
const routeBell, routeTerminal, routeDesktop, routeCommand = "bell", "notify_terminal", "notify_desktop", "notify_command"

// Delivery is what came of a test alert by one of the bridge's routes, which has the name of its setting.
type Delivery struct {
	Route, Program string
	Err            error
}

// routesOn returns the routes that the settings turn on.
func routesOn(conf config.Config) []string {
	on := map[string]bool{routeBell: conf.Bell, routeTerminal: conf.NotifyTerminal, routeDesktop: conf.NotifyDesktop, routeCommand: len(conf.NotifyCommand) > 0}
	return slices.DeleteFunc([]string{routeBell, routeTerminal, routeDesktop, routeCommand}, func(route string) bool { return !on[route] })
}

func checkAlerts(conf config.Config) Check {
	about, on := subject{name: "alerts"}, routesOn(conf)
	if len(on) == 0 {
		return about.ok("every route is off in the config")
	}
	return about.ok("by " + strings.Join(on, ", ") + "; `agenttui doctor --test-alert` tries each")
}

// TryAlerts sends an alert by the dashboard's routes that are on, and reports on
// those and on what the bridge's routes delivered. Only the person can tell
// whether an alert showed, so even a check that passes says what to do if it did not.
func TryAlerts(ctx context.Context, conf config.Config, alert model.Alert, deliveries []Delivery) Report {
	var checks []Check
	if conf.Bell {
		checks = append(checks, onTerminal(routeBell, ringBell))
	}
	if conf.NotifyTerminal {
		checks = append(checks, onTerminal(routeTerminal, func(about subject, tty *os.File) Check { return notifyTerminal(ctx, about, tty, alert) }))
	}
	for _, delivery := range deliveries {
		checks = append(checks, checkDelivery(delivery))
	}
	if len(checks) == 0 {
		checks = append(checks, subject{name: "alerts"}.warn("every route is off, so nothing was sent", "Set bell, notify_terminal, notify_desktop or notify_command in the config."))
	}
	if conf.AwayAfter > 0 {
		checks = append(checks, checkAwayAfter(conf))
	}
	return reportOf(checks)
}

func checkAwayAfter(conf config.Config) Check {
	about := subject{name: "away_after"}
	if len(conf.NotifyCommand) == 0 {
		return about.warn("it delays only notify_command, which is not set", "Set notify_command in the config, or remove away_after.")
	}
	return about.ok("this test did not wait; a real alert runs notify_command after no key for " + config.FormatDuration(conf.AwayAfter))
}

// onTerminal gives a check the terminal itself, since standard output may be a pipe.
func onTerminal(route string, check func(subject, *os.File) Check) Check {
	about := subject{name: route}
	tty, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		return about.warn("not sent, as there is no terminal", "Run this in the terminal where you keep the dashboard.")
	}
	defer tty.Close()
	return check(about, tty)
}

func (s subject) sent(detail, ifUnseen string) Check {
	return Check{Name: s.name, Status: OK, Detail: detail, Fix: "If you noticed nothing, " + ifUnseen}
}

func ringBell(about subject, tty *os.File) Check {
	if _, err := tty.WriteString(termkind.Bell); err != nil {
		return about.fail(err.Error(), "Try in another terminal.")
	}
	fix := "turn the bell on in your terminal's settings."
	if os.Getenv("TMUX") != "" {
		fix += " tmux needs `monitor-bell on`, `bell-action any` and `visual-bell off`, which are its defaults."
	}
	return about.sent("rung", fix)
}

func notifyTerminal(ctx context.Context, about subject, tty *os.File, alert model.Alert) Check {
	terminals, err := notify.Send(ctx, tty, alert)
	if err != nil {
		return about.fail(err.Error(), "Try in another terminal.")
	}
	var told []string
	for _, t := range terminals {
		if name := cmp.Or(t.Name, "a terminal that is not known"); t.Form == termkind.NoForm {
			told = append(told, name+" has no sequence for notifications")
		} else {
			told = append(told, "sent "+string(t.Form)+" to "+name)
		}
	}
	switch detail := strings.Join(told, "; "); {
	case !slices.ContainsFunc(terminals, func(t termkind.Terminal) bool { return t.Form != termkind.NoForm }):
		return about.warn(detail, "Rely on the bell, notify_desktop or notify_command.")
	case slices.ContainsFunc(terminals, func(t termkind.Terminal) bool { return t.InTmux }):
		return about.warn(detail+", through a tmux that may not pass it on",
			"In that tmux, `set -g allow-passthrough all`. Before tmux 3.4 there is only `on`, which needs the pane to be in view.")
	default:
		return about.sent(detail, "allow notifications in the terminal's settings and the system's. Some terminals show none while they have the focus.")
	}
}

func checkDelivery(d Delivery) Check {
	about := subject{name: d.Route}
	switch {
	case d.Route == routeCommand && d.Err != nil:
		return about.fail(d.Err.Error(), "Correct notify_command in the config. It must exit with status 0 within 10 seconds.")
	case d.Route == routeCommand:
		return about.sent("ran "+d.Program, "try the command by hand. The bridge runs it with no terminal.")
	case d.Program == "osascript":
		const permit = "open Script Editor, run `display notification \"test\"` in it once, and allow Script Editor under System Settings > Notifications. A Focus mode hides them too."
		if d.Err != nil {
			return about.warn(d.Err.Error(), "Log in at the Mac's own screen, "+permit)
		}
		return about.sent("ran osascript", permit)
	case errors.Is(d.Err, exec.ErrNotFound):
		return about.warn(d.Program+" is not on the PATH",
			"Install libnotify-bin (Debian, Ubuntu) or libnotify (Fedora, Arch). On a machine with no desktop, use notify_command.")
	case d.Err != nil:
		return about.warn(d.Err.Error(), "It needs a desktop session with a notification service, and its DBUS_SESSION_BUS_ADDRESS. Over ssh, use notify_terminal or notify_command.")
	default:
		return about.sent("ran "+d.Program, "turn off Do Not Disturb, and check that a notification service runs.")
	}
}
