package scroll_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// numbered returns a text of numbered lines in blocks whose lengths are guessed wrong, and counts their layouts.
func numbered(lengths []int, layouts *int) (text scroll.Text, all []string) {
	for _, length := range lengths {
		from := len(all)
		for range length {
			all = append(all, strconv.Itoa(len(all)))
		}
		lines := all[from:]
		text = append(text, scroll.Later(5000, func() []string {
			*layouts++
			return lines
		}))
	}
	return text, all
}

func TestScrollingShowsWhatAPlainOffsetWould(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		lengths := make([]int, random.IntN(8))
		for i := range lengths {
			lengths[i] = random.IntN(12)
		}
		text, all := numbered(lengths, new(int))
		var view scroll.View
		offset, height := 0, 1+random.IntN(15)
		for range 20 {
			by := []int{random.IntN(41) - 20, random.IntN(7) - 3, scroll.Far, -scroll.Far}[random.IntN(4)]
			view.Scroll(by)
			offset = max(min(offset+by, len(all)-height), 0)
			window, want := view.Show(text, height), all[offset:min(offset+height, len(all))]
			if !slices.Equal(window.Lines, want) || !window.Guessed && (window.Above != offset || window.Below != len(all)-offset-len(want)) {
				t.Fatalf("blocks of %v at %d show %+v, want %v", lengths, offset, window, want)
			}
		}
	}
}

func TestOnlyWhatIsVisibleIsLaidOutAndKept(t *testing.T) {
	t.Parallel()
	var layouts int
	text, _ := numbered(slices.Repeat([]int{100}, 1000), &layouts)
	var view scroll.View
	for _, step := range []struct{ by, layouts int }{{0, 1}, {1, 1}, {scroll.Far, 2}, {-scroll.Far, 3}} {
		if view.Scroll(step.by); !view.Show(text, 20).Guessed || layouts != step.layouts {
			t.Errorf("after a move of %d, %d layouts; want %d, and a guessed length", step.by, layouts, step.layouts)
		}
	}
}
