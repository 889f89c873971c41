// Package markdown draws what agents write. Plans are approved from this drawing,
// so it leaves out only markup: whatever a browser would hide is shown as text.
package markdown

import (
	"strings"

	"github.com/agenttui/agenttui/internal/text/markup"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// Piece is a part of a text that can be drawn without the rest.
type Piece struct {
	Text string
	// Exact is for text that is approved. It keeps the markup that could as well be part of a
	// command: entities, backslashes, and the single marks of *cache* and _old_.
	Exact bool
	// inFence says that the piece is the rest of a code block, of this language.
	inFence  bool
	language string
	// tableHead is the first two lines of a table that the piece starts inside.
	tableHead string
	// partial says that the piece is a part of one huge line, in which markup means nothing.
	partial bool
}

// Draw makes the piece safe, and returns it as painted lines of at most width cells.
func (p Piece) Draw(theme *paint.Theme, width int) []string {
	text := theme.Text(strings.ReplaceAll(p.tableHead+p.Text, "\r\n", "\n"))
	d := drawing{theme: theme, exact: p.Exact, source: []byte(strings.TrimSuffix(text, "\n") + "\n")}
	switch width = max(width, 1); {
	case p.inFence:
		return d.code(p.language, text, width)
	case p.partial:
		return paint.Paragraphs(text, "", width)
	}
	lines := d.blocks(markup.Parse(d.source), width)
	if strings.TrimSpace(firstLine(text)) == "" { // the gap after the piece before
		return append([]string{""}, lines...)
	}
	return lines
}

// drawing is the safe source of one piece, which the parser's nodes point into.
type drawing struct {
	theme  *paint.Theme
	source []byte
	exact  bool
}
