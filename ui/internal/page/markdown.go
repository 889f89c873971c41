package page

import (
	"github.com/agenttui/agenttui/ui/internal/markdown"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Markdown draws foreign text of any length as it comes into view, and hides no word.
func (l Layout) Markdown(text string) scroll.Text { return l.markdown(text, false) }

// markdown with exact is for text that is approved: see [markdown.Piece.Exact].
func (l Layout) markdown(text string, exact bool) scroll.Text {
	var blocks scroll.Text
	for _, piece := range markdown.Split(text) {
		piece.Exact = exact
		blocks = append(blocks, scroll.Later(l.guessLines(piece.Text), func() []string { return piece.Draw(l.Theme, l.Width) }))
	}
	return blocks
}
