// Package list is the dashboard's one list: a cursor among some items, and the
// window of them that keeps it in view. Its owner draws the items. Bubbles' list
// turns pages rather than scrolling, and keeps a copy of every item.
package list

import "github.com/agenttui/agenttui/ui/internal/widget/scroll"

// List is a place among items. The zero value is on the first.
type List struct {
	// At is the item under the cursor.
	At int

	offset int
}

// Move moves the cursor among count items, and stops at either end.
func (l *List) Move(by, count int) { l.At = max(min(l.At+by, count-1), 0) }

// Window returns the items that show in so many slots, scrolled no further than
// keeps the cursor in view, and a note that counts the others.
func Window[T any](l *List, items []T, slots int) (shown []T, note string) {
	l.offset = min(max(l.offset, l.At-slots+1), l.At)
	l.offset = max(min(l.offset, len(items)-slots), 0)
	shown = items[l.offset:min(l.offset+slots, len(items))]
	return shown, scroll.Window{Above: l.offset, Below: len(items) - l.offset - len(shown)}.Note()
}
