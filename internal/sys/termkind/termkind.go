// Package termkind tells which terminal a person has, and how to ask it for a notification.
package termkind

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/model"
)

// Bell rings a terminal's bell.
const Bell = "\a"

const maxNotificationCells = 200

// Form is a way to ask for a notification.
type Form string

// The forms. A terminal that knows several would show each, so it gets one.
const (
	NoForm Form = ""
	OSC9   Form = "OSC 9"
	OSC777 Form = "OSC 777"
	// BothForms is for a terminal at the far end of ssh, which passes on too little to tell it by.
	BothForms Form = "OSC 9 and OSC 777"
)

// Terminal is what is known of one terminal.
type Terminal struct {
	// Name is empty if it is not known.
	Name string
	Form Form
	// InTmux and InScreen say that what we write reaches it only through that program.
	InTmux, InScreen bool
}

type kind struct {
	name string
	form Form
	// words are found, in lower case, in the names that it goes by, and variable is one that only it sets.
	words    []string
	variable string
}

// kinds has VTE last, since a terminal that is started from another inherits its variables, and that is most often VTE's.
func kinds() []kind {
	return []kind{
		{"iTerm2", OSC9, []string{"iterm"}, "ITERM_SESSION_ID"},
		{"kitty", OSC9, []string{"kitty"}, "KITTY_WINDOW_ID"},
		{"Ghostty", OSC9, []string{"ghostty"}, "GHOSTTY_RESOURCES_DIR"},
		{"WezTerm", OSC9, []string{"wezterm"}, "WEZTERM_PANE"},
		{"Warp", OSC9, []string{"warp"}, ""},
		{"foot", OSC777, []string{"foot"}, ""},
		{"rxvt", OSC777, []string{"rxvt"}, ""},
		{"Contour", OSC777, []string{"contour"}, ""},
		{"VS Code", OSC777, []string{"vscode"}, ""},
		{"Alacritty", NoForm, []string{"alacritty"}, "ALACRITTY_WINDOW_ID"},
		{"Terminal.app", NoForm, []string{"apple_terminal"}, ""},
		{"the Linux console", NoForm, []string{"linux"}, ""},
		{"Windows Terminal", OSC777, nil, "WT_SESSION"},
		{"Konsole", OSC777, []string{"konsole"}, "KONSOLE_VERSION"},
		{"VTE", NoForm, []string{"vte", "gnome"}, "VTE_VERSION"},
	}
}

// Identify returns the terminal of a process with this environment. ownName is
// what the terminal has called itself, if it has been asked, and counts most.
func Identify(getenv func(string) string, ownName string) Terminal {
	t := Terminal{Form: OSC9, InScreen: getenv("STY") != ""}
	t.InTmux = getenv("TMUX") != "" || strings.HasPrefix(getenv("TERM"), "tmux") || strings.HasPrefix(ownName, "tmux")
	if found, known := find(getenv, ownName); known {
		t.Name, t.Form = found.name, found.form
	} else if getenv("SSH_CONNECTION") != "" || getenv("SSH_TTY") != "" {
		t.Form = BothForms
	}
	return t
}

func find(getenv func(string) string, ownName string) (kind, bool) {
	all := kinds()
	for _, name := range []string{ownName, getenv("TERM"), getenv("TERM_PROGRAM"), getenv("LC_TERMINAL")} {
		for _, k := range all {
			if slices.ContainsFunc(k.words, func(word string) bool { return strings.Contains(strings.ToLower(name), word) }) {
				return k, true
			}
		}
	}
	for _, k := range all {
		if k.variable != "" && getenv(k.variable) != "" {
			return k, true
		}
	}
	return kind{}, false
}

// Notification returns the sequence that makes the terminal show an alert, or nothing if it has none.
func (t Terminal) Notification(alert model.Alert) string {
	field := func(s string) string {
		return strings.ReplaceAll(ansi.Truncate(model.Line(s), maxNotificationCells, "…"), ";", ",")
	}
	title, body := "agenttui: "+field(alert.Title), field(alert.Body)
	var sequence string
	if t.Form == OSC9 || t.Form == BothForms {
		sequence += t.command("9;" + title + ": " + body)
	}
	if t.Form == OSC777 || t.Form == BothForms {
		sequence += t.command("777;notify;" + title + ";" + body)
	}
	return sequence
}

// command frames an operating system command so that it reaches the terminal.
func (t Terminal) command(text string) string {
	const screenLimit = 256 // Screen drops a longer string
	switch {
	case t.InTmux:
		return ansi.TmuxPassthrough("\x1b]" + text + "\x1b\\")
	case t.InScreen:
		return ansi.ScreenPassthrough("\x1b]"+text+Bell, screenLimit) // the usual ending would end Screen's own frame
	default:
		return "\x1b]" + text + "\x1b\\"
	}
}
