package syntax

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
)

// description is all that is known of a language. Its lists are words with spaces between them.
type description struct {
	// names are for fences, which may also give an extension or a file. All are in lower case.
	names, extensions, files string
	// rules are tried in order, at the start of a line and at each of the characters in marks.
	rules []rule
	marks string
	// The words are looked up in whatever no rule matches.
	keywords, types, constants string
	traits                     trait

	once  sync.Once
	built chroma.Lexer
}

// rule gives a type to what a pattern matches, which must be at least one character.
type rule struct {
	kind    chroma.TokenType
	pattern string
}

type trait uint8

const (
	numbers trait = 1 << iota // a word that starts with a digit is a number
	calls                     // a word before a parenthesis is a function
	anyCase                   // its listed words can be in capitals
	dashes                    // dashes, dots and slashes are part of a word, as in a file's name

	code = numbers | calls
)

// lexer is built on first use. Compiling a pattern and matching one are what cost
// time, so there are few, and the last takes all up to the next mark in one match.
func (d *description) lexer() chroma.Lexer {
	d.once.Do(func() {
		rules := []chroma.Rule{{Mutator: untimed{}}}
		for _, r := range d.rules {
			rules = append(rules, chroma.Rule{Pattern: r.pattern, Type: r.kind})
		}
		rules = append(rules, chroma.Rule{Pattern: `\n|(?: +(?= )|.)[^\n` + d.marks + `]*\n?`, Type: d.vocabulary()})
		d.built = chroma.MustNewLexer(nil, func() chroma.Rules { return chroma.Rules{"root": rules} })
	})
	return d.built
}

// untimed is a rule that takes the time limits off the others, and then leaves. To
// keep those limits, regexp2 would run a goroutine that ticks after the work is done.
type untimed struct{}

func (untimed) Mutate(*chroma.LexerState) error { return nil }

func (untimed) MutateLexer(rules chroma.CompiledRules, state string, at int) error {
	rules[state] = slices.Delete(rules[state], at, at+1)
	for _, r := range rules[state] {
		r.Regexp.MatchTimeout = math.MaxInt64
	}
	return nil
}

// vocabulary finds the keywords, numbers and calls in text that has no string or comment.
type vocabulary struct {
	words  map[string]chroma.TokenType
	traits trait
}

func (d *description) vocabulary() vocabulary {
	v := vocabulary{words: map[string]chroma.TokenType{}, traits: d.traits}
	learn := func(words string, kind chroma.TokenType) {
		for word := range strings.FieldsSeq(words) {
			v.words[word] = kind
		}
	}
	learn(d.keywords, chroma.Keyword)
	learn(d.types, chroma.KeywordType)
	learn(d.constants, chroma.KeywordConstant)
	return v
}

// Emit implements [chroma.Emitter]. Its tokens are words, and the runs between them.
func (v vocabulary) Emit(groups []string, _ *chroma.LexerState) chroma.Iterator {
	text, at := groups[0], 0
	return func() chroma.Token {
		if at == len(text) {
			return chroma.EOF
		}
		start, isWord := at, v.inWord(text[at])
		for at < len(text) && v.inWord(text[at]) == isWord {
			at++
		}
		if !isWord {
			return chroma.Token{Type: chroma.Text, Value: text[start:at]}
		}
		return chroma.Token{Type: v.kindOf(text[:start], text[start:at], text[at:]), Value: text[start:at]}
	}
}

func (v vocabulary) inWord(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || isDigit(b) || b == '_' || b >= utf8.RuneSelf ||
		v.traits&dashes != 0 && (b == '-' || b == '.' || b == '/')
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func (v vocabulary) kindOf(before, word, after string) chroma.TokenType {
	if v.traits&anyCase != 0 {
		word = strings.ToLower(word)
	}
	kind, listed := v.words[word]
	isMember := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
	switch {
	case listed && !isMember:
		return kind
	case v.traits&numbers != 0 && isDigit(word[0]):
		return chroma.Number
	case v.traits&calls != 0 && strings.HasPrefix(after, "("):
		return chroma.NameFunction
	default:
		return chroma.Text
	}
}
