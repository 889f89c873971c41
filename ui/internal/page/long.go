package page

import (
	"strings"

	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// chunkBytes is the most foreign text that is laid out at once. It bounds the work between two frames.
const chunkBytes = 32 << 10

// chunk is a piece of foreign text. It ends with a whole line, unless one line is longer than a chunk.
type chunk struct {
	text        string
	first, last bool
	// continues says that the chunk before it ended in mid-line.
	continues bool
}

// inChunks lays out foreign text only as it comes into view. It calls prepare
// for each chunk in order, and prepare returns the function that lays that one out.
func (l Layout) inChunks(text string, prepare func(chunk) func() []string) scroll.Text {
	var blocks scroll.Text
	for next := (chunk{first: true}); text != ""; {
		end := chunkEnd(text)
		next.text, text = text[:end], text[end:]
		next.last = text == ""
		blocks = append(blocks, scroll.Later(l.guessLines(next.text), prepare(next)))
		next = chunk{continues: !strings.HasSuffix(next.text, "\n")}
	}
	return blocks
}

func chunkEnd(text string) int {
	if len(text) <= chunkBytes {
		return len(text)
	}
	if at := strings.LastIndexByte(text[:chunkBytes], '\n'); at >= 0 {
		return at + 1
	}
	return paint.CutPoint(text, chunkBytes)
}

func (l Layout) guessLines(text string) int {
	return max(strings.Count(text, "\n"), len(text)/max(l.Width, 1)+1)
}

// Item wraps foreign text of any length beside a painted mark, which may be empty.
func (l Layout) Item(mark, text string, ink paint.Ink) scroll.Text {
	return l.inChunks(text, func(c chunk) func() []string {
		return func() []string {
			if !c.first {
				return paint.Item(paint.Spaces(paint.Width(mark)), l.Text(c.text), ink, l.Width)
			}
			return paint.Item(mark, l.Text(c.text), ink, l.Width)
		}
	})
}

// Parts is [Layout.Blocks] for texts of any length.
func (l Layout) Parts(parts ...scroll.Text) scroll.Text {
	var text scroll.Text
	for _, part := range parts {
		if len(part) > 0 && !l.Dense {
			text = append(text, scroll.Lines("")...)
		}
		text = append(text, part...)
	}
	return text
}
