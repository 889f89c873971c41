// Package markup parses the Markdown that agents write, for the dashboard and the page.
// It is stricter than CommonMark wherever that would take characters out of a command or a path.
package markup

import (
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	extra "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// maxDepth is how many nodes a list or a quote can lie within. A level of a list takes two.
const maxDepth = 16

// Parse returns the tree of a text, whose nodes point into it. The text must end with a line feed,
// or the parser can miss what follows a fence.
func Parse(source []byte) ast.Node { return markdownParser().Parse(source) }

// markdownParser has nothing that reads HTML or reference definitions, so those stay as text.
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder[parser.BlockParser](
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), shallow{parser.NewListParser()},
			parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
			parser.NewFencedCodeBlockParser(), shallow{quotes{parser.NewBlockquoteParser()}}, parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder[parser.InlineParser](
			parser.NewCodeSpanParser(), parser.NewLinkParser(), emphasis('*'), emphasis('_'), emphasis('~'),
		)...),
		parser.WithParagraphTransformers(inOrder[parser.ParagraphTransformer](taskFinder{}, tableFinder{})...),
	)
})

func inOrder[T any](values ...T) []util.PrioritizedValue[T] {
	ordered := make([]util.PrioritizedValue[T], len(values))
	for i, value := range values {
		ordered[i] = util.Prioritized(value, i)
	}
	return ordered
}

// shallow opens no block past maxDepth, where the block's marks stay as text.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if _, isList := parent.(*ast.List); depth > maxDepth && !isList { // an open list must still see its next item
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, context)
}

// quotes takes only a > that stands alone, since CommonMark's rule would take it out of ">= 3" and ">/dev/null".
type quotes struct{ parser.BlockParser }

func (q quotes) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if words, isQuote := quoted(reader); !isQuote || words != "" && unicode.IsDigit(rune(words[0])) { // as in "> 100 ms"
		return nil, parser.NoChildren
	}
	return q.BlockParser.Open(parent, reader, context)
}

func (q quotes) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	if _, isQuote := quoted(reader); !isQuote {
		return parser.Close
	}
	return q.BlockParser.Continue(node, reader, context)
}

// quoted returns what follows the mark of a quote, if the line starts with one.
func quoted(reader text.Reader) (words string, isQuote bool) {
	line, _ := reader.PeekLine()
	mark, words, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
	return words, mark == ">"
}

// taskFinder moves the box that starts a list's item from its text to an attribute.
type taskFinder struct{}

func (taskFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	item, isItem := paragraph.Parent().(*ast.ListItem)
	if !isItem || paragraph.PreviousSibling() != nil {
		return
	}
	line := &paragraph.Source()[0]
	if box := line.Str(reader.Source()); len(box) > 4 && (box[:4] == "[ ] " || strings.EqualFold(box[:4], "[x] ")) {
		item.SetAttribute(taskAttribute, text.NewMultiLineValueFromString(box[:3], text.IdentityDecoder))
		line.Start += 4
	}
}

// emphasis reads one of the characters that mark emphasis. It is stricter than CommonMark,
// which takes the stars out of build/*/cache/* and the underscores out of __init__.py.
type emphasis byte

func (e emphasis) Trigger() []byte { return []byte{byte(e)} }

func (e emphasis) Parse(_ ast.Node, reader text.Reader, context parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	length, before, after := 0, reader.PrecedingCharacter(), ' '
	for length < len(line) && line[length] == byte(e) {
		length++
	}
	if length < len(line) {
		after = util.ToRune(line, length)
	}
	marks := length == 1 && e != '~' || length == 2 && e != '_' || length == 3 && e == '*'
	isGlob := length == 1 && (after == '.' || after == '/')
	opens := marks && !unicode.IsSpace(after) && !isASCIIWord(before) && before != '/' && before != '.' && !isGlob
	closes := marks && !unicode.IsSpace(before) && !isASCIIWord(after) && before != '/'

	value := text.NewSingleLineValueFromSegment(segment.WithStop(segment.Start+length), reader.Decoder())
	reader.Advance(length)
	if !opens && !closes {
		return ast.NewText(value)
	}
	delimiter := parser.NewDelimiter(opens, closes, length, byte(e), e)
	delimiter.Value = value
	context.PushDelimiter(delimiter)
	return delimiter
}

func (e emphasis) IsDelimiter(b byte) bool { return b == byte(e) }

func (emphasis) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (e emphasis) OnMatch(length int) ast.Node {
	switch {
	case e == '~':
		return extra.NewStrikethrough()
	case length == 1:
		node := ast.NewEmphasis()
		node.SetAttribute(markAttribute, text.NewMultiLineValueFromString(string(rune(e)), text.IdentityDecoder))
		return node
	default:
		return ast.NewStrong()
	}
}

func isASCIIWord(r rune) bool { return r <= unicode.MaxASCII && util.IsAlphaNumeric(byte(r)) }
