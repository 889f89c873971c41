package overview

import (
	"slices"

	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	// all is as many lines as a part has.
	all = scroll.Far
	// blanksFrom is the least number of lines in which shortened prose keeps its blank ones.
	blanksFrom = 6
)

// part is one block of an overview. The zero value has no lines.
type part struct {
	whole scroll.Text
	// shorten returns at most so many lines, which is at least one and fewer than the whole has.
	shorten func(lines int) []string
}

// turn lets a part grow to a number of lines, if there is still room.
type turn struct {
	part *part
	upTo int
}

// share hands out height lines in turns, and returns the parts in their own order.
func share(parts []*part, height int, spaced bool, turns []turn) []string {
	given := map[*part]int{}
	for _, t := range turns {
		if !slices.Contains(parts, t.part) {
			continue
		}
		wants, _ := t.part.whole.Len()
		gap := 0
		if spaced && given[t.part] == 0 {
			gap = 1
		}
		if more := min(min(wants, t.upTo)-given[t.part], height-gap); more > 0 {
			given[t.part] += more
			height -= more + gap
		}
	}
	var lines []string
	for _, p := range parts {
		if given[p] == 0 {
			continue
		}
		if spaced {
			lines = append(lines, "")
		}
		if wants, _ := p.whole.Len(); given[p] < wants {
			lines = append(lines, p.shorten(given[p])...)
		} else {
			lines = append(lines, start(p.whole, given[p]).Lines...)
		}
	}
	return lines
}

func join(parts []*part, spaced bool) scroll.Text {
	texts := make([]scroll.Text, len(parts))
	for i, p := range parts {
		texts[i] = p.whole
	}
	return page.Layout{Dense: !spaced}.Parts(texts...)
}

func start(text scroll.Text, lines int) scroll.Window {
	var view scroll.View
	return view.Show(text, lines)
}

// fixed is a part whose first lines matter most.
func fixed(lines []string) part {
	return part{scroll.Lines(lines...), func(n int) []string { return lines[:n] }}
}

// prose is a part that is read from its start. Shortened, it ends by counting what is left out.
func prose(l page.Layout, text scroll.Text) part {
	return part{text, func(n int) []string {
		window := start(text, 2*n)
		lines, left := make([]string, 0, n), window.Below+len(window.Lines)
		for _, line := range window.Lines {
			if len(lines) == n {
				break
			}
			if left--; paint.Width(line) > 0 || n >= blanksFrom && !l.Dense && len(lines) < n-1 {
				lines = append(lines, line)
			}
		}
		if last := len(lines) - 1; last >= 0 && left > 0 {
			lines[last] = paint.Spread(lines[last], l.Muted.Paint(" "+window.About()+"+"+page.Count(left, "line")), l.Width)
		}
		return lines
	}}
}
