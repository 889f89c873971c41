package tty

import (
	"bytes"
	"strings"
	"time"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/internal/text/lazy"
)

// pieceGap is the longest pause between the pieces of one sequence.
const pieceGap = 3 * time.Second

// sequenceStart matches what can grow into a key's sequence or a terminal's answer.
var sequenceStart = lazy.Regexp(`^\x1b([\]P_]$|\[|O|\]\d|P[0-?!]|_G)`)

// decoder turns a terminal's bytes into messages, however they are cut into
// reads. Ultraviolet knows the sequences. It reads no clock.
type decoder struct {
	events uv.EventDecoder
	// rest is the start of a sequence or a character, and flushed how much of it has been sent as a key.
	rest    []byte
	flushed int
	readAt  time.Time
	pasting bool
}

// feed takes the bytes of one read.
func (d *decoder) feed(read []byte, now time.Time) []tea.Msg {
	if d.pasting && bytes.Equal(read, []byte{ansi.ETX}) {
		d.rest, d.pasting = nil, false // ctrl+c must work even if a paste never ends
	}
	var messages []tea.Msg
	if len(d.rest) > 0 && !d.pasting && !d.continuesWith(read, now) {
		messages, d.rest = d.flush(), nil
		d.flushed = 0
	}
	searched := max(len(d.rest)-len(ansi.BracketedPasteEnd), 0)
	d.rest, d.readAt = append(d.rest, read...), now
	if d.pasting && !bytes.Contains(d.rest[searched:], []byte(ansi.BracketedPasteEnd)) {
		return nil
	}
	var together []tea.Msg
	for len(d.rest) > 0 {
		n, msg := d.next()
		if n == 0 {
			break
		}
		if d.rest, d.flushed = d.rest[n:], 0; msg != nil {
			together = append(together, msg)
		}
	}
	return append(messages, markBurst(together)...)
}

// continuesWith reports whether a read is more of what has begun, and not a new key.
func (d *decoder) continuesWith(read []byte, now time.Time) bool {
	switch {
	case len(read) == 0 || now.Sub(d.readAt) > pieceGap:
		return false
	case d.rest[0] != ansi.ESC:
		return !utf8.RuneStart(read[0])
	case read[0] < ' ' && read[0] != ansi.BEL && read[0] != ansi.ESC:
		return false // such as ctrl+c, which must work even if an answer never ends
	case d.flushed > 0 && read[0] == 'O':
		return false // only a key begins so, and a key's bytes come together
	default:
		return sequenceStart().MatchString(string(d.rest[:min(len(d.rest), 3)]) + string(read[:min(len(read), 2)]))
	}
}

// mayBeKey reports whether what has begun is also a key by itself, as Esc and alt+] are.
func (d *decoder) mayBeKey() bool {
	return !d.pasting && d.flushed < len(d.rest) && len(d.rest) <= 2 && d.rest[0] == ansi.ESC
}

// flush takes what has begun for a key, if it can be one. It keeps the bytes,
// so that the rest of an answer is still known for what it is.
func (d *decoder) flush() []tea.Msg {
	if !d.mayBeKey() {
		return nil
	}
	_, event := d.events.Decode(d.rest[d.flushed:])
	d.flushed = len(d.rest)
	if msg := message(event); msg != nil {
		return []tea.Msg{msg}
	}
	return nil
}

// next returns the length of the first thing in d.rest, and its message if it has one. The length is zero if it is not whole yet.
func (d *decoder) next() (int, tea.Msg) {
	if d.pasting {
		text, _, ended := bytes.Cut(d.rest, []byte(ansi.BracketedPasteEnd))
		if d.pasting = !ended; d.pasting {
			return 0, nil
		}
		return len(text) + len(ansi.BracketedPasteEnd), KeyOf(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(strings.ToValidUTF8(string(text), "")), Paste: true})
	}
	if n := wordLength(d.rest); n > 0 {
		return n, KeyOf(tea.KeyMsg{Type: tea.KeyRunes, Runes: bytes.Runes(d.rest[:n])})
	}
	if letter, ok := bytes.CutPrefix(d.rest, []byte("\x1b[[")); ok && len(letter) > 0 && 'A' <= letter[0] && letter[0] <= 'E' {
		return len("\x1b[[A"), KeyOf(tea.KeyMsg{Type: tea.KeyF1 - tea.KeyType(letter[0]-'A')}) // the Linux console's F1 to F5
	}
	n, event := d.events.Decode(d.rest)
	if unfinished(d.rest, n, event) {
		return 0, nil
	}
	if _, d.pasting = event.(uv.PasteStartEvent); isRelease().Match(d.rest[:n]) {
		return n, nil
	}
	return n, message(event)
}

// isRelease matches the release of any key. Ultraviolet misses those of keys such as Page Down.
var isRelease = lazy.Regexp(`^\x1b\[[\d:]*;\d*:3[;A-Za-z~]`)

// wordLength returns how many of the first bytes are characters other than a space.
func wordLength(b []byte) (n int) {
	for n < len(b) {
		r, size := utf8.DecodeRune(b[n:])
		if r <= ' ' || r == ansi.DEL || r == utf8.RuneError {
			break
		}
		n += size
	}
	return n
}

// unfinished reports whether more bytes could change an event, which was decoded from the first n of b.
func unfinished(b []byte, n int, event uv.Event) bool {
	if b[0] != ansi.ESC {
		return !utf8.FullRune(b)
	}
	if _, unknown := event.(uv.UnknownCsiEvent); unknown && string(b[:n]) == "\x1b[M" {
		return true // an old mouse report, whose three bytes follow
	}
	_, unknown := event.(uv.UnknownEvent)
	return n == len(b) && (unknown || b[n-1] == ansi.ESC || n == 2 && sequenceStart().Match(b))
}

// message returns what the dashboard is told of an event, or nil. An answer that it has no use for is dropped here.
func message(event uv.Event) tea.Msg {
	switch event := event.(type) {
	case uv.KeyPressEvent:
		if key, ok := pressed(uv.Key(event)); ok {
			return key
		}
	case uv.MouseClickEvent:
		return mousePress(uv.Mouse(event))
	case uv.MouseWheelEvent:
		return mousePress(uv.Mouse(event))
	case uv.FocusEvent:
		return tea.FocusMsg{}
	case uv.BlurEvent:
		return tea.BlurMsg{}
	case uv.BackgroundColorEvent:
		if event.Color != nil {
			return BackgroundMsg{Light: !event.IsDark()}
		}
	case uv.PrimaryDeviceAttributesEvent:
		return attributesMsg{}
	}
	return nil
}

// mousePress relies on both libraries numbering the buttons as X11 does.
func mousePress(mouse uv.Mouse) tea.Msg {
	return tea.MouseMsg{X: mouse.X, Y: mouse.Y, Button: tea.MouseButton(mouse.Button), Action: tea.MouseActionPress}
}

// markBurst marks the keys of one read if they have several characters, as no fingers send them.
func markBurst(messages []tea.Msg) []tea.Msg {
	characters := 0
	for _, msg := range messages {
		if key, ok := msg.(Key); ok && !key.Repeat {
			characters += key.characters()
		}
	}
	for i, msg := range messages {
		if key, ok := msg.(Key); ok && characters > 1 {
			key.Burst = true
			messages[i] = key
		}
	}
	return messages
}
