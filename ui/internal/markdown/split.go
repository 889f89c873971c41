package markdown

import (
	"strings"

	"github.com/agenttui/agenttui/internal/text/markup"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

const (
	// pieceBytes is the most text that is parsed at once. It bounds the work between two frames.
	pieceBytes = 16 << 10
	// maxHeadBytes bounds the head of a table, which each of its pieces repeats.
	maxHeadBytes = 1 << 10
)

// Split cuts foreign text into pieces, between blocks where it can. It parses
// nothing, and where it misjudges a block only the looks suffer.
func Split(text string) []Piece {
	var pieces []Piece
	var at position
	for text = strings.TrimSpace(text); text != ""; {
		piece := Piece{inFence: at.fence != "", language: at.language, tableHead: at.tableHead}
		end, skip := len(text), 0
		switch line := firstLine(text); {
		case len(line) > pieceBytes:
			for piece.partial, piece.tableHead = true, ""; line != ""; line = line[len(piece.Text):] {
				piece.Text = line[:paint.CutPoint(line, pieceBytes)]
				pieces, text = append(pieces, piece), text[len(piece.Text):]
			}
			continue
		case piece.inFence:
			end, skip = at.restOfCode(text)
		case len(text) > pieceBytes:
			end = at.wholeBlocks(text)
		}
		piece.Text, text = text[:end], text[end+skip:]
		pieces = append(pieces, piece)
	}
	return pieces
}

func firstLine(text string) string {
	for line := range strings.Lines(text) {
		return line
	}
	return ""
}

// position is what is open at the start of a line.
type position struct {
	fence, language, tableHead string
}

// wholeBlocks moves past as much of text as fits in a piece, and returns its
// length. It stops before the last blank line between two outermost blocks, if there is one.
func (p *position) wholeBlocks(text string) int {
	end, gap, previous := 0, 0, ""
	for line := range strings.Lines(text) {
		if end > 0 && p.fence == "" && strings.TrimSpace(previous) == "" && line[0] > ' ' {
			gap = end - len(previous)
		}
		if end+len(line) > pieceBytes {
			break
		}
		p.pass(previous, line)
		end, previous = end+len(line), line
	}
	if gap > 0 {
		*p = position{}
		return gap
	}
	return end
}

func (p *position) pass(previous, line string) {
	switch words := strings.TrimSpace(line); {
	case p.fence != "":
		if p.closesFence(words) {
			*p = position{}
		}
	case strings.HasPrefix(words, "```") || strings.HasPrefix(words, "~~~"):
		if info := strings.TrimLeft(words, words[:1]); !strings.Contains(info, "`") {
			*p = position{fence: words[:len(words)-len(info)], language: languageOf(info)}
		}
	case words == "":
		p.tableHead = ""
	case p.tableHead == "" && len(previous)+len(line) <= maxHeadBytes && markup.IsTableRule(words):
		p.tableHead = previous + line
	}
}

func (p *position) closesFence(words string) bool {
	return strings.HasPrefix(words, p.fence) && strings.Trim(words, p.fence[:1]) == ""
}

// restOfCode moves past as much of an open code block as fits in a piece. It
// returns the length of that, and of the closing fence if it got there.
func (p *position) restOfCode(text string) (end, fence int) {
	for line := range strings.Lines(text) {
		if p.closesFence(strings.TrimSpace(line)) {
			*p = position{}
			return end, len(line)
		}
		if end+len(line) > pieceBytes {
			break
		}
		end += len(line)
	}
	return end, 0
}
