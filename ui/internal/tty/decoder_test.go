package tty

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// decode feeds each read after a pause, in which whatever may be a key is taken for one if flush is set.
func decode(pause time.Duration, flush bool, reads ...string) (messages []tea.Msg) {
	var d decoder
	now := time.Unix(1_000_000, 0)
	for _, read := range reads {
		now = now.Add(pause)
		if messages = append(messages, d.feed([]byte(read), now)...); flush {
			messages = append(messages, d.flush()...)
		}
	}
	return append(messages, d.flush()...)
}

// describe gives each key's name, and whatever else is known of it.
func describe(messages []tea.Msg) string {
	var words []string
	for _, msg := range messages {
		switch msg := msg.(type) {
		case Key:
			word := msg.Name
			if text := string(msg.Runes); msg.Type == tea.KeyRunes && !msg.Alt && !msg.Paste && text != "" && text != word {
				word += " types " + text
			}
			if msg.Place != "" {
				word += " at " + msg.Place
			}
			if msg.Repeat {
				word += " again"
			}
			if msg.Burst {
				word += " in a burst"
			}
			words = append(words, word)
		case tea.MouseMsg:
			words = append(words, fmt.Sprintf("%s %d,%d", msg, msg.X, msg.Y))
		default:
			words = append(words, fmt.Sprintf("%T%v", msg, msg))
		}
	}
	return strings.Join(words, ", ")
}

var encodings = map[string]string{
	"a": "a", "A": "A", "é": "é", " ": "space", "\r": "enter", "\n": "ctrl+j", "\t": "tab", "\x7f": "backspace", "\x08": "ctrl+h",
	"\x00": "ctrl+@", "\x03": "ctrl+c", "\x1c": `ctrl+\`, "\x1b": "esc", "\x1b\r": "alt+enter", "\x1bb": "alt+b", "\x1bB": "alt+B", "\x1b]": "alt+]",
	"\x1b[B": "down", "\x1bOB": "down", "\x1b[Z": "shift+tab", "\x1b[6~": "pgdown", "\x1b[3~": "delete", "\x1b[1;5C": "ctrl+right",
	"\x1b[1;6A": "ctrl+shift+up", "\x1b[1;3D": "alt+left", "\x1bOP": "f1", "\x1b[15~": "f5", "\x1b[[A": "f1", "\x1b[[E": "f5",
	"\x1b[I": "tea.FocusMsg{}", "\x1b[<0;3;4M": "left press 2,3", "\x1b[<0;3;4m": "", "\x1b[<65;3;4M": "wheel down 2,3", "\x1b[M #$": "left press 2,3",
	"\x1b[200~a\r\x1b[Ab\x1b[201~": "[a\r\x1b[Ab] in a burst",

	// The keypad.
	"\x1bOM": "enter", "\x1bOr": "2", "\x1bOo": "/", "\x1b[57414u": "enter", "\x1b[57414;129u": "enter", "\x1b[57401;129u": "2", "\x1b[57420u": "down",
	// kitty's protocol, and tmux's extended-keys as csi-u.
	"\x1b[97u": "a", "\x1b[97;1:1u": "a", "\x1b[97;;97u": "a", "\x1b[97;129u": "a", "\x1b[97;2u": "A", "\x1b[65;2u": "A", "\x1b[97:65;2u": "A",
	"\x1b[97;65u": "a types A", "\x1b[97;193;65u": "a types A", "\x1b[97;66u": "A", "\x1b[47:63;2u": "?", "\x1b[59;2u": ":", "\x1b[55:47;2u": "/",
	"\x1b[1092::97u": "ф at a", "\x1b[1092:1060:97;2u": "Ф at A", "\x1b[1092::97;65u": "ф types Ф at a",
	"\x1b[99;5u": "ctrl+c", "\x1b[99;133u": "ctrl+c", "\x1b[1089::99;5u": "ctrl+c", "\x1b[1089;5u": "ctrl+c", "\x1b[97;3u": "alt+a", "\x1b[97;9u": "super+a",
	"\x1b[13u": "enter", "\x1b[13;2u": "alt+enter", "\x1b[27u": "esc", "\x1b[27;65u": "esc", "\x1b[9;2u": "shift+tab", "\x1b[32;2u": "space", "\x1b[127;2u": "backspace",
	"\x1b[1;129B": "down", "\x1b[97;1:2u": "a again", "\x1b[1;1:2B": "down again",
	"\x1b[97;1:3u": "", "\x1b[1092::97;129:3u": "", "\x1b[1;1:3B": "", "\x1b[6;1:3~": "", "\x1b[57441;2u": "", "\x1b[57358;65u": "",
	// xterm's modifyOtherKeys.
	"\x1b[27;1;97~": "a", "\x1b[27;2;65~": "A", "\x1b[27;2;97~": "A", "\x1b[27;2;63~": "?", "\x1b[27;5;122~": "ctrl+z", "\x1b[27;3;13~": "alt+enter", "\x1b[27;2;9~": "shift+tab",
}

var answers = map[string]string{
	"\x1b]11;rgb:ffff/fdfd/dada\x1b\\": "tty.BackgroundMsg{true}",
	"\x1b]11;rgb:1a/1d/2a\a":           "tty.BackgroundMsg{false}",
	"\x1b[?62;22c":                     "tty.attributesMsg{}",
	"\x1b]11;bad\a":                    "",
	"\x1b]10;rgb:adad/adad/adad\x1b\\": "",
	"\x1b]52;c;YWRk\a":                 "",
	"\x1bP>|xterm(390)\x1b\\":          "",
	"\x1bP1+r6164=6164\x1b\\":          "",
	"\x1b_Gi=1;bad\x1b\\":              "",
	"\x1b[>1;10;0c":                    "",
	"\x1b[1;2R":                        "",
	"\x1b[?2026;2$y":                   "",
	"\x1b[?1u":                         "",
}

func TestEachEncodingOfAKeyHoweverItIsCut(t *testing.T) {
	t.Parallel()
	for input, want := range encodings {
		for cut := range len(input) {
			if cut > 0 && strings.HasPrefix(input, "\x1b[[") || cut == 1 && len(input) == 2 && input[0] == '\x1b' {
				continue // Esc and then a key is two keys
			}
			if got := describe(decode(time.Millisecond, false, input[:cut], input[cut:])); got != want {
				t.Errorf("%q and %q: got %q, want %q", input[:cut], input[cut:], got, want)
			}
		}
	}
}

func TestAnAnswerInSlowPiecesIsNeverKeys(t *testing.T) {
	t.Parallel()
	for answer, want := range answers {
		want = strings.TrimPrefix(want+", j", ", ")
		if got := describe(decode(time.Second, false, append(strings.Split(answer, ""), "j")...)); got != want {
			t.Errorf("%q, byte by byte: got %q, want %q", answer, got, want)
		}
		// A pause in the first two bytes may be too long to tell them from a key. The rest is still no text.
		for cut := 1; cut < len(answer); cut++ {
			got := describe(decode(time.Second, true, answer[:cut], answer[cut:], "j"))
			if cut <= 2 {
				_, got, _ = strings.Cut(got, ", ")
			}
			if got != want {
				t.Errorf("%q and %q: got %q, want %q", answer[:cut], answer[cut:], got, want)
			}
		}
	}
}

func TestKeysAroundWhatIsUnfinished(t *testing.T) {
	t.Parallel()
	for want, reads := range map[string][]string{
		"esc, a":                         {"\x1b", "a"},
		"esc, O, down":                   {"\x1b", "O", "\x1b[B"},
		"esc, esc, P, a":                 {"\x1b", "\x1b", "P", "a"},
		"ctrl+c":                         {"\x1b]11;rgb:", "\x03"},
		"j, ctrl+c":                      {"j", "\x1b[200~a paste with no end", "\x03"},
		"j, tty.attributesMsg{}":         {"j\x1b[?6", "2c"},
		"down, down, enter":              {"\x1b[B\x1bOB\r"},
		"a, a again":                     {"\x1b[97u\x1b[97;1:2u\x1b[97;1:3u"},
		"a in a burst, d in a burst":     {"\x1b[97u\x1b[100u"},
		"a in a burst, enter in a burst": {"a\r"},
		"a in a burst, space in a burst, bc in a burst": {"a bc"},
	} {
		if got := describe(decode(time.Second, true, reads...)); got != want {
			t.Errorf("%q: got %q, want %q", reads, got, want)
		}
	}
	if got := describe(decode(2*pieceGap, true, "\x1b]11;rgb:", "j")); got != "j" {
		t.Errorf("long after an answer that never ended, a key is %q", got)
	}
}

func FuzzNoInputLeavesTheKeyboardDead(f *testing.F) {
	for _, seeds := range []map[string]string{encodings, answers} {
		for input := range seeds {
			f.Add(input[:len(input)/2], input[len(input)/2:])
		}
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		if got := describe(decode(time.Millisecond, true, first, second, "\x03")); !strings.HasSuffix(got, "ctrl+c") {
			t.Errorf("ctrl+c is lost after %q and %q: %q", first, second, got)
		}
	})
}
