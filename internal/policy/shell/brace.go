package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxChoices is how many words a pair of braces can make, and still be followed.
const maxChoices = 32

// choicesOf returns the words that src/{a,b}.go makes. It follows only what Bash and zsh
// surely agree on: one pair of braces, in a word with no quotes and no other expansion.
// Any other word is returned as it is.
func choicesOf(node *syntax.Word) []*syntax.Word {
	whole, text := []*syntax.Word{node}, node.Lit()
	before, rest, _ := strings.Cut(text, "{")
	inside, after, isClosed := strings.Cut(rest, "}")
	if commas := strings.Count(inside, ","); !isClosed || commas == 0 || commas >= maxChoices ||
		strings.ContainsAny(before+inside+after, `{}\$~`) || strings.Contains(inside, "..") {
		return whole
	}
	var choices []*syntax.Word
	for choice := range strings.SplitSeq(inside, ",") {
		if before+choice+after == "" { // Bash drops it, and zsh does not
			return whole
		}
		choices = append(choices, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: before + choice + after}}})
	}
	return choices
}
