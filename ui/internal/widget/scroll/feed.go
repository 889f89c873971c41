package scroll

// Items is what a [Feed] shows.
type Items interface {
	Len() int
	// Lines returns at least one line. It is called often, and only for items in or near the view.
	Lines(item int) []string
}

// Place is one line of an item.
type Place struct{ Item, Line int }

// Feed is a view and a cursor in a list whose items have several lines, and which can
// grow at both ends. Unlike [View] it counts nothing, so no step costs more in a longer list.
// The cursor stays in view.
type Feed struct {
	Items Items
	// At is the item under the cursor.
	At int

	top    Place
	height int
	// left says that the person has moved away from the end, so the view no longer follows it.
	left bool
}

// Following reports whether the view stays at the end as items are added. A new feed does.
func (f *Feed) Following() bool { return !f.left }

// Follow goes to the end, and stays there.
func (f *Feed) Follow() { f.left = false }

// Stay keeps the view where it is, even if that is the end.
func (f *Feed) Stay() { f.left = true }

// Height is that of the last drawing.
func (f *Feed) Height() int { return max(f.height, 1) }

// Top is the first item in view.
func (f *Feed) Top() int { return f.top.Item }

// Bottom is the last item in view.
func (f *Feed) Bottom() int { return f.bottom().Item }

// StartShows reports whether the first line is in view.
func (f *Feed) StartShows() bool { return f.top == Place{} }

// EndShows reports whether the last line is in view.
func (f *Feed) EndShows() bool {
	bottom := f.bottom()
	return bottom.Item >= f.Items.Len()-1 && bottom == f.end()
}

// Show returns the lines in view, at most height of them.
func (f *Feed) Show(height int) []Place {
	f.height = height
	if f.settle(); f.Items.Len() == 0 || height <= 0 {
		return nil
	}
	places := append(make([]Place, 0, height), f.top)
	for at, last := f.top, f.bottom(); at != last; {
		at = f.walk(at, 1)
		places = append(places, at)
	}
	return places
}

// Renumber keeps the view and the cursor on their items after the list has changed.
// now gives an item's new index, and whether it is still the same lines.
func (f *Feed) Renumber(now func(item int) (index int, same bool)) {
	var same bool
	if f.top.Item, same = now(f.top.Item); !same {
		f.top.Line = 0
	}
	f.At, _ = now(f.At)
	f.settle()
}

// Scroll moves the view by lines. Scrolling down to the end starts following it.
func (f *Feed) Scroll(lines int) {
	f.settle()
	before := f.top
	f.top = f.walk(f.top, lines)
	f.left = lines < 0 && (f.left || f.top != before) || !f.EndShows()
	f.settle()
}

// Step moves the cursor to the next item, or the previous one if by is negative.
// It first scrolls through what is hidden of this one, so that no line is skipped.
func (f *Feed) Step(by int) {
	if f.settle(); f.Items.Len() == 0 {
		return
	}
	if f.hidden(by) == 0 {
		f.At = min(max(f.At+by, 0), f.Items.Len()-1)
	}
	f.top = f.walk(f.top, by*f.hidden(by))
	f.left = f.At < f.Items.Len()-1 || !f.EndShows()
}

// Reveal puts the cursor on an item. Unless that line of it and the few after
// it are in view already, it scrolls so that above lines come before it.
func (f *Feed) Reveal(place Place, above int) {
	const after = 2
	if f.settle(); place.before(f.top) || f.bottom().before(f.walk(place, after)) {
		f.top = f.walk(place, -above)
	}
	f.At, f.left = place.Item, true
	f.settle()
}

// Jump puts the cursor on an item, and that as near to the top of the view as it can go.
func (f *Feed) Jump(item int) {
	f.top, f.At, f.left = Place{Item: item}, item, true
	f.settle()
}

// Uncover scrolls to show as much of the cursor's item as fits, from its first line.
func (f *Feed) Uncover() {
	start := Place{Item: f.At}
	if top := f.walk(f.lastLine(f.At), 1-f.Height()); f.top.before(top) {
		f.top = top
	}
	if start.before(f.top) {
		f.top = start
	}
}

// hidden counts the lines of the cursor's item that are beyond one edge of the view, up to half a page.
func (f *Feed) hidden(direction int) (lines int) {
	edge, goal := f.top, Place{Item: f.At}
	if direction > 0 {
		edge, goal = f.bottom(), f.lastLine(f.At)
	}
	for ; lines < max(f.height/2, 1) && edge != goal && edge.before(goal) == (direction > 0); lines++ {
		edge = f.walk(edge, direction)
	}
	return lines
}

// settle puts the view within the list with no room to spare at its end, and the cursor within the view.
func (f *Feed) settle() {
	if f.Items.Len() == 0 {
		f.top, f.At = Place{}, 0
		return
	}
	if !f.left {
		f.top, f.At = f.end(), f.Items.Len()-1
	}
	f.top.Item = min(f.top.Item, f.Items.Len()-1)
	f.top.Line = min(f.top.Line, f.lastLine(f.top.Item).Line)
	bottom := f.bottom()
	f.top = f.walk(bottom, 1-f.Height())
	f.At = min(max(f.At, f.firstWorded(bottom)), bottom.Item)
}

// firstWorded is the first item in view, unless only the blank line that ends it shows.
func (f *Feed) firstWorded(bottom Place) int {
	if f.top == f.lastLine(f.top.Item) && f.Items.Lines(f.top.Item)[f.top.Line] == "" {
		return min(f.top.Item+1, bottom.Item)
	}
	return f.top.Item
}

func (f *Feed) bottom() Place { return f.walk(f.top, f.Height()-1) }

func (f *Feed) lastLine(item int) Place { return Place{item, len(f.Items.Lines(item)) - 1} }

func (f *Feed) end() Place {
	if f.Items.Len() == 0 {
		return Place{}
	}
	return f.lastLine(f.Items.Len() - 1)
}

// walk returns the place that is some lines on, or back, and stops at either end of the list.
func (f *Feed) walk(from Place, lines int) Place {
	if f.Items.Len() == 0 {
		return Place{}
	}
	at := Place{from.Item, from.Line + lines}
	for at.Line < 0 && at.Item > 0 {
		at.Item--
		at.Line += len(f.Items.Lines(at.Item))
	}
	for at.Item < f.Items.Len()-1 && at.Line >= len(f.Items.Lines(at.Item)) {
		at.Line -= len(f.Items.Lines(at.Item))
		at.Item++
	}
	at.Line = min(max(at.Line, 0), f.lastLine(at.Item).Line)
	return at
}

func (p Place) before(other Place) bool {
	return p.Item < other.Item || p.Item == other.Item && p.Line < other.Line
}
