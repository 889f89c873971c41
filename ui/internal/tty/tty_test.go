package tty

import (
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/agenttui/agenttui/model"
)

func TestOnlySeveralCharactersAtOnceAreABurst(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	defer writer.Close()
	input := &Input{File: reader}
	for chunk, want := range map[string]bool{"a": false, "é": false, "\x1b[B\x1bOB\r": false, "\x1b[<0;3;4M": false, "a b": true, "a\r": true} {
		if _, err := writer.WriteString(chunk); err != nil {
			t.Fatal(err)
		}
		if _, err := input.Read(make([]byte, 64)); err != nil || input.TakeBurst() != want {
			t.Errorf("%q: error %v, or not %v", chunk, err, want)
		}
	}
}

func TestIsLight(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		answer, colorFgBg string
		want              bool
	}{
		{"\x1b]11;rgb:ffff/ffff/dddd\x1b\\\x1b[?62c", "15;0", true},
		{"\x1b]11;rgb:1e/1e/2e\a", "0;15", false},
		{"\x1b[?62c", "0;15", true},
		{"", "", false},
	} {
		if got := isLight([]byte(test.answer), test.colorFgBg); got != test.want {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func FuzzANotificationHoldsOnlyText(f *testing.F) {
	f.Add("billing", "Bash: make")
	f.Add("\x1b\\\x1b[2J", "\a\x9c\u009c;x\n")
	f.Fuzz(func(t *testing.T, title, body string) {
		for variable, frame := range map[string][2]string{
			"":            {"\x1b]9;", "\x1b\\"},
			"VTE_VERSION": {"\x1b]777;notify;", "\x1b\\"},
			"TMUX":        {"\x1bPtmux;\x1b\x1b]9;", "\x1b\x1b\\\x1b\\"},
		} {
			sequence := Notification(model.Alert{Title: title, Body: body}, func(name string) string { return map[string]string{variable: "1"}[name] })
			text, opens := strings.CutPrefix(sequence, frame[0])
			text, closes := strings.CutSuffix(text, frame[1])
			if !opens || !closes || strings.ContainsFunc(text, unicode.IsControl) {
				t.Errorf("with %s set: %q", variable, sequence)
			}
		}
	})
}
