package tty

import (
	"cmp"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	uv "github.com/charmbracelet/ultraviolet"

	"github.com/agenttui/agenttui/ui/internal/keymap"
)

// Key is a key press, or several characters that came at once.
type Key struct {
	// KeyMsg is what a text box takes.
	tea.KeyMsg
	// Name is the key as bindings spell it. Caps Lock does not change it, if the terminal reports that.
	Name string
	// Place is the name of the key in the same place on a US keyboard, if the terminal reports that.
	Place string
	// Repeat says that the terminal reports the key as kept down.
	Repeat bool
	// Burst says that it came at once with other characters, as in a paste with no brackets.
	Burst bool
}

// KeyOf returns a key about which the terminal has said no more than this.
func KeyOf(msg tea.KeyMsg) Key { return Key{KeyMsg: msg, Name: keymap.Spell(msg)} }

// characters counts what the key would be in a text. Enter and the like are one, and an arrow is none.
func (k Key) characters() int {
	if k.Type >= tea.KeyNull && k.Type != tea.KeyEsc {
		return 1
	}
	return len(k.Runes)
}

// pressed returns the key for a press, unless that is of a key with no use by itself, such as Shift.
func pressed(press uv.Key) (key Key, ok bool) {
	shift, caps := press.Mod.Contains(uv.ModShift), press.Mod.Contains(uv.ModCapsLock)
	others := press.Mod &^ (uv.ModShift | uv.ModCapsLock | uv.ModNumLock | uv.ModScrollLock)
	if uv.KeyKpMultiply <= press.Code && press.Code <= uv.KeyKp9 {
		press.Text = string('*' + press.Code - uv.KeyKpMultiply) // the keypad's signs and digits are in ASCII's order
	}
	switch {
	case press.Code >= uv.KeyCapsLock && press.Text == "": // the locks, the media keys and the modifiers
		return Key{}, false
	case press.Code == uv.KeySpace && others == 0:
		key = KeyOf(tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}})
	case others == 0 && press.Text != "", others == uv.ModAlt && unicode.IsPrint(press.Code) && press.Code != ' ':
		key = KeyOf(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(textOf(press, shift, caps)), Alt: others != 0})
		if caps && !shift {
			key.Name = strings.ToLower(key.Name)
		}
		if press.BaseCode != 0 && others == 0 {
			key.Place = withShift(string(press.BaseCode), shift)
		}
	default:
		key = namedKey(press, others, shift)
	}
	key.Repeat = press.IsRepeat
	return key, true
}

// textOf mends Ultraviolet's text, which takes a key's US place for its shifted
// form, and does not shift a key for which the terminal gave no such form.
func textOf(press uv.Key, shift, caps bool) string {
	text := press.Text
	if text == "" || press.BaseCode != 0 && text == string(press.BaseCode) {
		text = string(press.Code)
	}
	if text == string(press.Code) {
		text = withShift(text, shift)
	}
	if caps {
		return strings.ToUpper(text)
	}
	return text
}

func withShift(key string, shift bool) string {
	if shift {
		return keymap.Shifted(key)
	}
	return key
}

// namedKey returns a key that types nothing. One that Bubble Tea has no type for keeps a name that no binding has.
func namedKey(press uv.Key, others uv.KeyMod, shift bool) Key {
	code, alt := press.Code, others.Contains(uv.ModAlt)
	if code > unicode.MaxASCII && unicode.IsPrint(code) {
		code = cmp.Or(press.BaseCode, keymap.LatinOf(code), code) // ctrl+c is that on any layout
	}
	switch {
	case others&^uv.ModAlt == uv.ModCtrl && ('@' <= code && code <= '_' || 'a' <= code && code <= 'z' || code == ' '):
		return KeyOf(tea.KeyMsg{Type: tea.KeyType(code & 0x1f), Alt: alt})
	case shift && (code == uv.KeyEnter || code == uv.KeyKpEnter):
		alt, shift = true, false // it starts a new line, as it does where an agent is typed to
	case code == uv.KeyBackspace || code == uv.KeyEscape:
		shift = false
	}
	plain := uv.Key{Code: code, Mod: others &^ uv.ModAlt}
	if shift {
		plain.Mod |= uv.ModShift
	}
	if kind, known := keymap.TypeOf(plain.Keystroke()); known {
		return KeyOf(tea.KeyMsg{Type: kind, Alt: alt})
	}
	return Key{KeyMsg: tea.KeyMsg{Type: tea.KeyRunes}, Name: press.Keystroke()}
}
