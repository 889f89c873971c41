package termkind_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/agenttui/agenttui/internal/sys/termkind"
	"github.com/agenttui/agenttui/model"
)

// identify takes variables as a shell does, and OWN for the terminal's own name.
func identify(variables string) termkind.Terminal {
	env := map[string]string{"TERM": "xterm-256color"}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	return termkind.Identify(func(name string) string { return env[name] }, env["OWN"])
}

func TestEachTerminalGetsWhatItTakes(t *testing.T) {
	t.Parallel()
	const osc9, osc777 = "\x1b]9;agenttui: shop: make\x1b\\", "\x1b]777;notify;agenttui: shop;make\x1b\\"
	for variables, want := range map[string]string{
		"":                                      osc9,
		"VTE_VERSION=7800":                      "",
		"KONSOLE_VERSION=250400":                osc777,
		"KONSOLE_VERSION=250400 VTE_VERSION=1":  osc777,
		"OWN=Konsole VTE_VERSION=7800":          osc777,
		"OWN=VTE(7800) KONSOLE_VERSION=250400":  "",
		"TERM=xterm-kitty VTE_VERSION=7800":     osc9,
		"TERM=foot SSH_TTY=/dev/pts/1":          osc777,
		"TERM=rxvt-unicode-256color":            osc777,
		"TERM=alacritty":                        "",
		"TERM_PROGRAM=Apple_Terminal":           "",
		"LC_TERMINAL=iTerm2 SSH_TTY=/dev/pts/1": osc9,
		"SSH_TTY=/dev/pts/1":                    osc9 + osc777,
		"TERM=tmux-256color":                    "\x1bPtmux;\x1b\x1b]9;agenttui: shop: make\x1b\x1b\\\x1b\\",
		"TERM=screen STY=1.pts":                 "\x1bP\x1b]9;agenttui: shop: make\a\x1b\\",
	} {
		if got := identify(variables).Notification(model.Alert{Title: "shop", Body: "make"}); got != want {
			t.Errorf("with %s: got %q, want %q", variables, got, want)
		}
	}
}

func FuzzANotificationHoldsOnlyText(f *testing.F) {
	f.Add("billing", "Bash: make")
	f.Add("\x1b\\\x1b[2J", "\a\x9c\u009c;x\n")
	f.Fuzz(func(t *testing.T, title, body string) {
		for variables, frame := range map[string][2]string{
			"":          {"\x1b]9;", "\x1b\\"},
			"TERM=foot": {"\x1b]777;notify;", "\x1b\\"},
			"TMUX=1":    {"\x1bPtmux;\x1b\x1b]9;", "\x1b\x1b\\\x1b\\"},
		} {
			sequence := identify(variables).Notification(model.Alert{Title: title, Body: body})
			text, opens := strings.CutPrefix(sequence, frame[0])
			text, closes := strings.CutSuffix(text, frame[1])
			if !opens || !closes || strings.ContainsFunc(text, unicode.IsControl) {
				t.Errorf("with %s: %q", variables, sequence)
			}
		}
	})
}
