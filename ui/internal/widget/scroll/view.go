// Package scroll is the dashboard's one scrolling view. Bubbles' viewport needs
// all of its content laid out first, which for a 5 MB request takes too much memory.
package scroll

import (
	"fmt"
	"math"
)

// Far is further than any list or text is long.
const Far = math.MaxInt32

// View is a place in a text. The zero value is at the top.
type View struct {
	// The first line shown is a line of a block, which stays put when the guessed length of another block is corrected.
	block, line int
	// pending is how far to move at the next drawing, which knows the text.
	pending int
	height  int
}

// Window is the part of a text that shows.
type Window struct {
	Lines []string
	// Above and Below count the lines out of view, and Guessed says that they are not exact.
	Above, Below int
	Guessed      bool
}

// Scroll moves down by some lines, or up by a negative number.
func (v *View) Scroll(lines int) { v.pending += lines }

// Page moves by whole pages, less one line for the eye to follow.
func (v *View) Page(pages int) { v.Scroll(pages * max(v.height-1, 1)) }

// HalfPage moves by half pages.
func (v *View) HalfPage(halves int) { v.Scroll(halves * max(v.height/2, 1)) }

// Top goes back to the first line.
func (v *View) Top() { *v = View{height: v.height} }

// EndAt makes the next drawing show the lines just before a block, or as many from the top as fit.
func (v *View) EndAt(block, height int) { *v = View{block: block, pending: -height} }

// Show returns at most height lines of a text, and frees those of its blocks that are out of view.
func (v *View) Show(text Text, height int) Window {
	text.Len() // a short text is counted exactly
	v.move(text, v.pending)
	v.pending, v.height = 0, height
	lines, end := v.read(text)
	if missing := height - len(lines); missing > 0 {
		v.move(text, -missing)
		lines, end = v.read(text)
	}
	for i, block := range text {
		if i < v.block || i >= end {
			block.release()
		}
	}
	above, _ := text[:v.block].sum()
	total, guessed := text.sum()
	return Window{Lines: lines, Above: above + v.line, Below: total - above - v.line - len(lines), Guessed: guessed}
}

func (v *View) move(text Text, by int) {
	switch {
	case by <= -Far/2:
		v.block, v.line = 0, 0
	case by >= Far/2 || v.block > len(text):
		v.block, v.line = len(text), 0
	default:
		v.line += by
	}
	for v.line < 0 && v.block > 0 {
		v.block--
		v.line += text[v.block].exactCount()
	}
	v.line = max(v.line, 0)
	for v.block < len(text) && v.line >= text[v.block].exactCount() {
		v.line -= text[v.block].count
		v.block++
	}
	if v.block == len(text) {
		v.line = 0
	}
}

// read returns the lines from the view's place on, and the index after the last block that it read.
func (v *View) read(text Text) (lines []string, end int) {
	skip := v.line
	for end = v.block; end < len(text) && len(lines) < v.height; end++ {
		block := text[end].laidOut()[skip:]
		lines, skip = append(lines, block[:min(len(block), v.height-len(lines))]...), 0
	}
	return lines, end
}

// About is the word to put before a count of lines that may be a guess.
func (w Window) About() string {
	if w.Guessed {
		return "about "
	}
	return ""
}

// Note counts what is out of view, for the edge of a box.
func (w Window) Note() string {
	switch {
	case w.Above > 0 && w.Below > 0:
		return fmt.Sprintf("%s↑ %d ↓ %d more", w.About(), w.Above, w.Below)
	case w.Above > 0:
		return fmt.Sprintf("↑ %s%d more", w.About(), w.Above)
	case w.Below > 0:
		return fmt.Sprintf("↓ %s%d more", w.About(), w.Below)
	default:
		return ""
	}
}
