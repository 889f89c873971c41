// Package tty does what Bubble Tea leaves out of talking to a terminal: it spots
// unbracketed pastes, paints without waiting for a tick, asks for the background colour
// and sends notifications.
package tty

import (
	"os"
	"sync/atomic"
	"unicode/utf8"

	"github.com/agenttui/agenttui/ui/internal/lazy"
)

// Input is a terminal's keyboard.
type Input struct {
	*os.File
	burst atomic.Bool
}

var escapeSequence = lazy.Regexp("\x1b(\\[[0-?]*[ -/]*[@-~]|O.)?")

// Read notes whether several characters came at once, as no fingers send them.
func (in *Input) Read(p []byte) (int, error) {
	n, err := in.File.Read(p)
	if n > 1 && utf8.RuneCount(escapeSequence().ReplaceAll(p[:n], nil)) > 1 {
		in.burst.Store(true)
	}
	return n, err
}

// TakeBurst reports whether such a burst was read since the last call. Bubble
// Tea splits one into keys, and the first would pass for a lone press.
func (in *Input) TakeBurst() bool { return in.burst.Swap(false) }
