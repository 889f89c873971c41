package screen

import (
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// The bindings that mean the same on every screen. A screen declares any others beside its actions.
var (
	Down       = keymap.Binding{Name: "down", Keys: []string{"j", "down"}, Group: keymap.Moving, Help: "Next row"}
	Up         = keymap.Binding{Name: "up", Keys: []string{"k", "up"}, Group: keymap.Moving, Help: "Previous row"}
	PageDown   = keymap.Binding{Name: "page_down", Keys: []string{"pgdown", "ctrl+f"}, Group: keymap.Moving, Help: "Page down"}
	PageUp     = keymap.Binding{Name: "page_up", Keys: []string{"pgup", "ctrl+b"}, Group: keymap.Moving, Help: "Page up"}
	First      = keymap.Binding{Name: "first", Keys: []string{"g", "home"}, Group: keymap.Moving, Help: "Go to the top"}
	Last       = keymap.Binding{Name: "last", Keys: []string{"G", "end"}, Group: keymap.Moving, Help: "Go to the bottom"}
	ScrollDown = keymap.Binding{Name: "scroll_down", Keys: []string{"J", "ctrl+d"}, Group: keymap.Moving, Hint: "scroll", Help: "Scroll the detail down"}
	ScrollUp   = keymap.Binding{Name: "scroll_up", Keys: []string{"K", "ctrl+u"}, Group: keymap.Moving, Help: "Scroll the detail up"}
	Back       = keymap.Binding{Name: "back", Keys: []string{"esc"}, Group: keymap.Looking, Hint: "back", Help: "Close, or clear the filter"}
	Quit       = keymap.Binding{Name: "quit", Keys: []string{"q"}, Group: keymap.Looking, Hint: "quit", Help: "Quit"}
)

// Moves returns the actions that move about. step goes by rows or lines, turn
// by pages, and view is what the scrolling keys move.
func Moves(step, turn func(by int), view *scroll.View) []Action {
	move := func(binding keymap.Binding, how func(int), by int) Action {
		return Action{Binding: binding, Run: Do(func() { how(by) })}
	}
	return []Action{
		move(Down, step, 1), move(Up, step, -1),
		move(PageDown, turn, 1), move(PageUp, turn, -1),
		move(First, step, -scroll.Far), move(Last, step, scroll.Far),
		move(ScrollDown, view.HalfPage, 1), move(ScrollUp, view.HalfPage, -1),
	}
}

// TextMoves is [Moves] for a screen that is one text. The footer hints at them only if the text is clipped.
func TextMoves(view *scroll.View, clipped bool) []Action {
	moves := Moves(view.Scroll, view.Page, view)
	for i := range moves {
		if moves[i].Hint = ""; moves[i].Name == Down.Name && clipped {
			moves[i].KeyHint, moves[i].Hint = "↑↓", "scroll"
		}
	}
	return moves
}
