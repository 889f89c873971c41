package advice

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/internal/policy/shell"
	"github.com/agenttui/agenttui/model"
)

// maxWordLength is the longest word that a person can be expected to check in a rule.
const maxWordLength = 200

// command is a command's words, and where they can be cut.
type command struct {
	// words stop before the first that cannot be in a rule.
	words []string
	// exact counts the words of its narrowest rule. It is 0 if every rule for it would allow too much.
	exact int
	shape
}

func commandOf(cmd policy.Command) command {
	words := slices.Concat([]string{cmd.Program}, cmd.Expanded)
	all := len(words)
	if end := slices.IndexFunc(words, isUnfit); end >= 0 {
		words = words[:end]
	}
	if len(words) == 0 || cmd.Program == "" {
		return command{}
	}
	c := command{words: words, exact: len(words), shape: shapeOf(words)}
	if c.verb == 0 && len(words) < all || len(words) == 1 && c.verb == 0 && !cmd.ReadOnly {
		c.exact = 0
	}
	// A rule covers such an argument only by having it, along with its value.
	for _, argument := range cmd.Indirect {
		needed := min(argument.At+2, all)
		if needed < all && strings.HasPrefix(cmd.Expanded[argument.At], "-") && !strings.Contains(cmd.Expanded[argument.At], "=") {
			needed++
		}
		if needed > len(words) {
			return command{words: words}
		}
		if c.verb > 0 {
			c.shape = shape{verb: max(c.verb, needed), grave: true}
		}
	}
	return c
}

func isUnfit(word string) bool {
	return !shell.IsKnown(word) || len(word) > maxWordLength || strings.ContainsFunc(word, unicode.IsControl) || word != model.Line(word)
}

// rule returns the rule of the first n words.
func (c command) rule(n int) model.Rule { return model.Rule{Command: rules.Quote(c.words[:n])} }
