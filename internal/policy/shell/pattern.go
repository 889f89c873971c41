package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Pattern is one word of a rule's command, cut at each * that is not in quotes.
type Pattern []string

// Patterns reads the text of a rule's command, which is plain words with the shell's quoting.
func Patterns(text string) ([]Pattern, error) {
	file, err := parse(syntax.NewParser(), text)
	if err != nil {
		return nil, errors.New("it is not valid shell syntax: write the leading words of one command, such as go test")
	}
	if len(file.Stmts) == 0 {
		return nil, errors.New("it has no words")
	}
	statement := file.Stmts[0]
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	switch {
	case len(file.Stmts) > 1 || !isCall || statement.Background || statement.Negated:
		return nil, errors.New("it is not one plain command: write a rule for each command of a line")
	case len(statement.Redirs) > 0 || len(call.Assigns) > 0:
		return nil, errors.New("a rule cannot have a redirection or set a variable")
	}
	patterns := make([]Pattern, len(call.Args))
	for i, node := range call.Args {
		var spelled spelling
		r := reader{budget: new(Budget)}
		if r.spell(&spelled, node.Parts, false, state{}); r.line.Doubt != "" || len(r.line.Commands) > 0 || !IsKnown(spelled.text.String()) {
			return nil, errors.New("a rule cannot have a variable or a substitution: * stands for any one word")
		}
		rest := spelled.text.String()
		for piece := range strings.SplitSeq(spelled.bare.String(), "*") {
			patterns[i] = append(patterns[i], rest[:len(piece)])
			rest = rest[min(len(piece)+1, len(rest)):]
		}
	}
	return patterns, nil
}

// IsLiteral reports whether the pattern has no *.
func (p Pattern) IsLiteral() bool { return len(p) == 1 }

// String returns the pattern without its quotes.
func (p Pattern) String() string { return strings.Join(p, "*") }

// Match reports whether a word fits the pattern.
func (p Pattern) Match(word string) bool {
	if p.IsLiteral() {
		return word == p[0]
	}
	word, ok := strings.CutPrefix(word, p[0])
	for _, piece := range p[1 : len(p)-1] {
		if ok {
			_, word, ok = strings.Cut(word, piece)
		}
	}
	return ok && strings.HasSuffix(word, p[len(p)-1])
}

// Quote returns text that [Patterns] reads as exactly these words.
func Quote(words []string) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		isSpecial := strings.ContainsAny(w, " \t\n\r\"'`$&|;<>()*?[]{}\\#!") || w == ""
		if quoted[i] = w; isSpecial || i == 0 && (strings.Contains(w, "=") || syntax.IsKeyword(w)) {
			quoted[i] = "'" + strings.ReplaceAll(w, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
