package view

import (
	"strings"
	"unicode/utf8"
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
func (b *budget) take(text string) string {
	end := 0
	for line := range strings.Lines(text) {
		if b.left -= lineCost; len(line) > b.left {
			for end += max(b.left, 0); end > 0 && !utf8.RuneStart(text[end]); {
				end--
			}
			b.left, b.spent = 0, true
			return text[:end]
		}
		b.left, end = b.left-len(line), end+len(line)
	}
	return text
}

// takeAll is take for a list, each of whose items costs a line besides its own text.
func takeAll[In, Out any](b *budget, items []In, take func(In) Out) []Out {
	var taken []Out
	for _, item := range items {
		if b.left -= lineCost; b.left < 0 {
			b.spent = true
			break
		}
		taken = append(taken, take(item))
	}
	return taken
}
