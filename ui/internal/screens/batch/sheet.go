package batch

import (
	"slices"

	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// sheet is the confirmation's text, and how much of it the person has been shown.
type sheet struct {
	view scroll.View
	// covered is the part that lists what will be done, and rest what follows it.
	covered, rest scroll.Text
	// from is all that the text was made from.
	from source
	// shown counts the lines from the top that have been on screen with no gap, and above those that are out of view now.
	shown, above      int
	allShown, clipped bool
}

// restart counts what has been shown afresh, for a text whose lines have moved.
func (s *sheet) restart() {
	if !s.allShown {
		s.shown = 0
		s.view.Top()
	}
}

func (s *sheet) show(height int) scroll.Window {
	window := s.view.Show(slices.Concat(s.covered, s.rest), height)
	if s.above, s.clipped = window.Above, window.Above+window.Below > 0; window.Above <= s.shown {
		s.shown = max(s.shown, window.Above+len(window.Lines))
	}
	length, guessed := s.covered.Len()
	s.allShown = s.allShown || length > 0 && !guessed && s.shown >= length
	return window
}

// showNext scrolls to the first line that has not been shown.
func (s *sheet) showNext() { s.view.Scroll(s.shown - s.above) }
