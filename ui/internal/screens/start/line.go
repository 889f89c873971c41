package start

import (
	"strings"

	"github.com/agenttui/agenttui/ui/internal/widget/editor"
)

// line is an editor of one line. Until it is changed it gives back exactly what it
// was given, since a folder's name may have characters that an editor would alter.
type line struct {
	*editor.Editor
	given, shown string
}

func newLine(given string) line {
	input := editor.NewLine(given)
	return line{input, given, input.Text()}
}

func (l line) edited() bool { return l.Text() != l.shown }

// value has no space around what was typed.
func (l line) value() string {
	if l.edited() {
		return strings.TrimSpace(l.Text())
	}
	return l.given
}
