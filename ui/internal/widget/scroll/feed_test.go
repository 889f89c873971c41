package scroll

import (
	"slices"
	"testing"
)

// heights is items of so many lines each. It notes which were asked for.
type heights struct {
	of    []int
	asked map[int]bool
}

func (h *heights) Len() int { return len(h.of) }

func (h *heights) Lines(item int) []string {
	h.asked[item] = true
	return slices.Repeat([]string{"line"}, h.of[item])
}

func newFeed(of ...int) (*Feed, *heights) {
	items := &heights{of, map[int]bool{}}
	feed := &Feed{Items: items}
	feed.Show(4)
	return feed, items
}

func TestAFeedMoves(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		move      func(*Feed)
		top       Place
		at        int
		following bool
	}{
		"starts at its end":                 {func(*Feed) {}, Place{2, 7}, 4, true},
		"steps within the view":             {func(f *Feed) { f.Step(-1) }, Place{2, 7}, 3, false},
		"steps half a page into a tall one": {func(f *Feed) { f.Step(-1); f.Step(-1) }, Place{2, 5}, 2, false},
		"follows after a step to the end":   {func(f *Feed) { f.Step(-1); f.Step(1) }, Place{2, 7}, 4, true},
		"takes the cursor along":            {func(f *Feed) { f.Scroll(-100) }, Place{}, 2, false},
		"follows after a scroll to the end": {func(f *Feed) { f.Scroll(-3); f.Scroll(100) }, Place{2, 7}, 4, true},
		"jumps no further than its end":     {func(f *Feed) { f.Jump(3) }, Place{2, 7}, 3, false},
		"reveals a line":                    {func(f *Feed) { f.Reveal(Place{2, 3}, 1) }, Place{2, 2}, 2, false},
		"uncovers a tall one from its top":  {func(f *Feed) { f.Jump(1); f.At = 2; f.Uncover() }, Place{2, 0}, 2, false},
	} {
		feed, _ := newFeed(1, 2, 9, 1, 1)
		c.move(feed)
		if shown := feed.Show(4); len(shown) != 4 || shown[0] != c.top || feed.At != c.at || feed.Following() != c.following {
			t.Errorf("%s: it shows %v, with the cursor on %d and following %t", name, shown, feed.At, feed.Following())
		}
	}
}

func TestAFeedKeepsItsPlaceAndAsksOnlyForWhatShows(t *testing.T) {
	t.Parallel()
	feed, items := newFeed(slices.Repeat([]int{2}, 1000)...)
	feed.Jump(500)
	feed.Scroll(1)
	clear(items.asked)
	items.of = slices.Insert(items.of, 0, 7, 7, 7)
	feed.Renumber(func(item int) (int, bool) { return item + 3, true })
	if shown := feed.Show(4); shown[0] != (Place{503, 1}) || feed.EndShows() || len(items.asked) != 3 {
		t.Errorf("it shows %v, and asked for %v", shown, items.asked)
	}
}
