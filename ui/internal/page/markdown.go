package page

import (
	"github.com/agenttui/agenttui/ui/internal/markdown"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Markdown draws foreign text of any length as it comes into view, and hides no word.
func (l Layout) Markdown(text string) scroll.Text {
	var blocks scroll.Text
	for _, piece := range markdown.Split(text) {
		blocks = append(blocks, scroll.Later(l.guessLines(piece.Text), func() []string { return piece.Draw(l.Theme, l.Width) }))
	}
	return blocks
}
