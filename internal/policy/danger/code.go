package danger

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// textsOf returns all that a command may take as code: each argument, its
// here-document, and what echo, printf or cat hands to it.
func textsOf(c shell.Command) []string {
	texts := []string{c.Input}
	for _, arg := range c.Args {
		if strings.HasPrefix(arg, "--") && !strings.Contains(arg, "\n") {
			_, arg, _ = strings.Cut(arg, "=")
		} else if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
			arg = arg[2:]
		}
		texts = append(texts, arg)
	}
	return slices.Concat(texts, textsFrom(c.Piped), textsFrom(c.Substituted))
}

// textsFrom returns what echo, printf and cat among the sources would print.
func textsFrom(sources []shell.Command) []string {
	var texts []string
	for _, source := range sources {
		switch source.Name {
		case "echo", "printf":
			texts = append(texts, printedBy(source)...)
		case "cat":
			texts = append(texts, source.Input)
		}
	}
	return texts
}

func printedBy(c shell.Command) []string {
	texts := operands(c.Args)
	if c.Name == "echo" {
		texts = []string{strings.Join(texts, " ")}
	}
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(text, `\n`, "\n")
	}
	return texts
}

// hasCode reports whether one of a list of pieces is in the command's code, whatever the case and spacing.
func hasCode(c shell.Command, pieces string) bool {
	for _, text := range textsOf(c) {
		text = strings.ToLower(strings.Join(strings.Fields(text), ""))
		for piece := range strings.FieldsSeq(pieces) {
			if strings.Contains(text, piece) {
				return true
			}
		}
	}
	return false
}
