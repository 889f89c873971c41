package view

import (
	"strings"
	"unicode/utf8"

	g "maragu.dev/gomponents"
)

const (
	// budgetBytes is how much foreign text one screen takes, which is a diff of some 3,000 lines.
	budgetBytes = 256 << 10
	// lineCost is about the markup around a line, so that a million empty ones do not count as nothing.
	lineCost = 40
)

// budget bounds what a request of megabytes costs the network and the phone.
type budget struct {
	left int
	// spent says that something was left out.
	spent bool
}

func newBudget() *budget { return &budget{left: budgetBytes} }

// take returns as much of a text as there is room for.
func (b *budget) take(foreign string) string {
	end := 0
	for one := range strings.Lines(foreign) {
		if b.left -= lineCost; len(one) > b.left {
			for end += max(b.left, 0); end > 0 && !utf8.RuneStart(foreign[end]); {
				end--
			}
			b.left, b.spent = 0, true
			return foreign[:end]
		}
		b.left, end = b.left-len(one), end+len(one)
	}
	return foreign
}

// drawAll draws as much of a list as there is room for. Each item costs a line, besides the text that draw takes.
func drawAll[T any](b *budget, items []T, draw func(index int, item T) g.Node) (drawn g.Group) {
	for i, item := range items {
		if b.left -= lineCost; b.left < 0 {
			b.spent = true
			break
		}
		drawn = append(drawn, draw(i, item))
	}
	return drawn
}
