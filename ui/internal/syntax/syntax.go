// Package syntax colours code. It works on fragments, such as a diff's hunks,
// so it prefers leaving text plain to guessing.
package syntax

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"

	"github.com/agenttui/agenttui/ui/internal/paint"
)

// A line past these limits is data or generated, and stays plain. Each mark
// costs a match, and some patterns take time with the square of a line's length.
const (
	maxLineBytes = 500
	maxLineMarks = 64
)

// Language is a way to colour code. The zero value colours nothing.
type Language struct{ *description }

// ForFile returns the language that a file's name suggests.
func ForFile(name string) Language {
	name = strings.ToLower(path.Base(name))
	if extension := path.Ext(name); extension != "" {
		if language := find(func(d *description) bool { return lists(d.extensions, extension[1:]) }); language.description != nil {
			return language
		}
	}
	stem, _, _ := strings.Cut(name, ".") // as in Dockerfile.dev
	return find(func(d *description) bool { return lists(d.files, name) || lists(d.files, stem) })
}

// ForName returns the language that the word after a Markdown fence names.
func ForName(name string) Language {
	name = strings.ToLower(name)
	return find(func(d *description) bool {
		return lists(d.names, name) || lists(d.extensions, name) || lists(d.files, name)
	})
}

func find(matches func(*description) bool) Language {
	if at := slices.IndexFunc(languages, matches); at >= 0 {
		return Language{languages[at]}
	}
	return Language{}
}

func lists(words, word string) bool {
	for listed := range strings.FieldsSeq(words) {
		if listed == word {
			return true
		}
	}
	return false
}

// Lines colours consecutive lines, which must be safe to draw and have no newlines.
// The spans of each line join to exactly that line.
func (l Language) Lines(theme *paint.Theme, lines []string) [][]paint.Span {
	spans := make([][]paint.Span, len(lines))
	tokens := l.tokens(lines)
	for i, line := range lines {
		if !l.colours(line) {
			spans[i] = []paint.Span{{Text: line}}
		} else {
			spans[i] = tokens.spans(theme, line)
		}
		tokens.take(1) // the line feed
	}
	return spans
}

func (l Language) colours(line string) bool {
	if l.description == nil || line == "" || len(line) > maxLineBytes || !utf8.ValidString(line) {
		return false
	}
	marks, words := 0, strings.TrimLeft(line, " ")
	for _, mark := range l.marks {
		marks += strings.Count(words, string(mark))
	}
	return marks <= maxLineMarks
}

// tokens lexes the lines as one text, in which those that stay plain are empty.
func (l Language) tokens(lines []string) *stream {
	if l.description == nil {
		return &stream{next: chroma.Literator()}
	}
	var text strings.Builder
	for _, line := range lines {
		if l.colours(line) {
			text.WriteString(line)
		}
		text.WriteByte('\n')
	}
	next, err := l.lexer().Tokenise(&chroma.TokeniseOptions{State: "root"}, text.String())
	if err != nil { // only a mistake in the table, which its tests catch
		next = chroma.Literator()
	}
	return &stream{next: next}
}

// stream hands out tokens in pieces, since one can cover several lines.
type stream struct {
	next chroma.Iterator
	rest chroma.Token
}

// take returns the type and the length of the next piece, of at most limit bytes.
func (s *stream) take(limit int) (chroma.TokenType, int) {
	for s.rest.Value == "" {
		if s.rest = s.next(); s.rest == chroma.EOF {
			return chroma.Text, limit
		}
	}
	length := min(limit, len(s.rest.Value))
	s.rest.Value = s.rest.Value[length:]
	return s.rest.Type, length
}

// spans takes only lengths from the tokens, so no lexer can change the line.
func (s *stream) spans(theme *paint.Theme, line string) []paint.Span {
	var spans []paint.Span
	for start, end := 0, 0; end < len(line); {
		kind, length := s.take(len(line) - end)
		if ink := inkOf(theme, kind); spans == nil || spans[len(spans)-1].Ink != ink {
			spans, start = append(spans, paint.Span{Ink: ink}), end
		}
		end += length
		spans[len(spans)-1].Text = line[start:end]
	}
	return spans
}

func inkOf(theme *paint.Theme, kind chroma.TokenType) paint.Ink {
	switch kind {
	case chroma.Comment:
		return theme.Muted
	case chroma.String:
		return theme.Quoted
	case chroma.Keyword:
		return theme.Variable
	case chroma.KeywordType, chroma.NameVariable, chroma.NameAttribute:
		return theme.Flag
	case chroma.Number, chroma.KeywordConstant:
		return theme.Operator
	case chroma.NameFunction, chroma.NameTag:
		return theme.Accent
	case chroma.GenericInserted:
		return theme.Added
	case chroma.GenericDeleted:
		return theme.Removed
	case chroma.GenericStrong:
		return theme.Strong
	default:
		return ""
	}
}
