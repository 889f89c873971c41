package tty

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/model"
)

// Bell rings the terminal's bell.
const Bell = "\a"

const maxNotificationCells = 200

// Notification returns the sequence that makes the terminal show an alert.
func Notification(alert model.Alert, getenv func(string) string) string {
	field := func(s string) string {
		return strings.ReplaceAll(ansi.Truncate(model.Line(s), maxNotificationCells, "…"), ";", ",")
	}
	title, body := "agenttui: "+field(alert.Title), field(alert.Body)

	// Terminals that know both forms would show both, so pick one.
	sequence := "\x1b]9;" + title + ": " + body + "\x1b\\"
	if name := getenv("TERM"); getenv("VTE_VERSION") != "" || strings.HasPrefix(name, "foot") || strings.HasPrefix(name, "rxvt") {
		sequence = "\x1b]777;notify;" + title + ";" + body + "\x1b\\"
	}
	if getenv("TMUX") != "" {
		return ansi.TmuxPassthrough(sequence)
	}
	return sequence
}
