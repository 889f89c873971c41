// Package tty does what Bubble Tea leaves out of talking to a terminal: it spots
// unbracketed pastes, keeps lines from wrapping, asks for the background colour
// and sends notifications.
package tty

import (
	"os"
	"regexp"
	"sync/atomic"
	"unicode/utf8"
)

// Input is a terminal's keyboard.
type Input struct {
	*os.File
	burst atomic.Bool
}

var escapeSequence = regexp.MustCompile("\x1b(\\[[0-?]*[ -/]*[@-~]|O.)?")

// Read notes whether several characters came at once, as no fingers send them.
func (in *Input) Read(p []byte) (int, error) {
	n, err := in.File.Read(p)
	if n > 1 && utf8.RuneCount(escapeSequence.ReplaceAll(p[:n], nil)) > 1 {
		in.burst.Store(true)
	}
	return n, err
}

// TakeBurst reports whether such a burst was read since the last call. Bubble
// Tea splits one into keys, and the first would pass for a lone press.
func (in *Input) TakeBurst() bool { return in.burst.Swap(false) }

// Output is a terminal's screen.
type Output struct{ *os.File }

// Write draws with line wrap off, so that a character which the terminal thinks
// wider than we do cannot push the screen up. Wrap is on again after each write,
// which leaves nothing to restore on any way out.
func (out Output) Write(p []byte) (int, error) {
	const wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
	if _, err := out.WriteString(wrapOff + string(p) + wrapOn); err != nil {
		return 0, err
	}
	return len(p), nil
}
