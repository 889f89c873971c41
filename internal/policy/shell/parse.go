package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// The limits on a script. docs/review.md states them.
const (
	maxScriptBytes = 64 << 10
	// maxNesting counts brackets, substitutions and blocks, one inside another.
	maxNesting = 50
	// maxChain counts the operators in a chain, such as a && b | c.
	maxChain = 500
)

const (
	// maxParserCalls is how deep the parser's stack may get. It leaves room for
	// maxNesting levels of arithmetic brackets, which take the most calls.
	maxParserCalls = 3000
	// parserPiece is how much the parser reads between two looks at its stack.
	parserPiece = 128
)

var errOverLimit = errors.New("the script is too long or too deeply nested")

// parse returns a script's syntax tree, or errOverLimit, or a syntax error.
func parse(parser *syntax.Parser, source string) (*syntax.File, error) {
	if len(source) > maxScriptBytes {
		return nil, errOverLimit
	}
	reader := &stackLimitedReader{source: strings.NewReader(source)}
	file, err := parser.Parse(reader, "")
	if reader.stopped || err == nil && isTooDeep(file) {
		return nil, errOverLimit
	}
	return file, err
}

// whyMisread names anything in a script that the parser and Bash read differently.
func whyMisread(source string) string {
	// The parser takes a carriage return for a space, and Bash takes it for a letter.
	if strings.ContainsFunc(source, func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' }) {
		return "it has a control character"
	}
	for line := range strings.Lines(source) {
		// The parser joins the next line to a comment too, and does not join the parts of $( or of \\.
		start, continues := strings.CutSuffix(strings.TrimSuffix(line, "\n"), `\`)
		if continues && (strings.Contains(start, "#") || strings.TrimRight(start, " \t") == start) {
			return "a backslash ends a line in a word or a comment"
		}
	}
	return ""
}

// withCommentsEnded drops the backslash from the end of each line that may have a comment.
// Bash ends a comment there all the same, while the parser joins the next line to the command.
func withCommentsEnded(source string) string {
	if len(source) > maxScriptBytes || !strings.Contains(source, "\\\n") {
		return source
	}
	var ended strings.Builder
	for line := range strings.Lines(source) {
		if strings.HasSuffix(line, "\\\n") && strings.Contains(line, "#") {
			line = strings.TrimRight(line, "\\\n") + "\n"
		}
		ended.WriteString(line)
	}
	return ended.String()
}

// stackLimitedReader stops a parser that has recursed too far. The parser has
// no limit of its own, and uses kilobytes of stack for each level. Counting
// brackets beforehand would take a second parser, to tell them from the ones in
// quotes, patterns and here-documents.
type stackLimitedReader struct {
	source  io.Reader
	stopped bool
}

func (r *stackLimitedReader) Read(buffer []byte) (int, error) {
	var caller [1]uintptr
	if runtime.Callers(maxParserCalls, caller[:]) > 0 {
		r.stopped = true
		return 0, errOverLimit
	}
	return r.source.Read(buffer[:min(len(buffer), parserPiece)])
}

// position is how deep a node lies in a syntax tree.
type position struct{ nesting, chain int }

func isTooDeep(file *syntax.File) (tooDeep bool) {
	path := []position{{}}
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil { // the walk has finished with a node's children
			path = path[:len(path)-1]
			return true
		}
		here := path[len(path)-1].below(node)
		if tooDeep = tooDeep || here.nesting > maxNesting || here.chain > maxChain; !tooDeep {
			path = append(path, here)
		}
		return !tooDeep
	})
	return tooDeep
}

// below returns the position of a node whose parent is at d.
func (d position) below(node syntax.Node) position {
	switch node := node.(type) {
	case *syntax.Stmt:
		if _, isIf := node.Cmd.(*syntax.IfClause); isIf {
			d.nesting++ // counted here, since each elif is an IfClause too
		}
	case *syntax.BinaryCmd, *syntax.BinaryTest, *syntax.BinaryArithm, *syntax.IfClause:
		d.chain++
	case *syntax.File, *syntax.CallExpr, *syntax.Assign, *syntax.Redirect, *syntax.CaseItem, *syntax.WordIter,
		*syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		// These are only the parts of something else.
	default:
		d.nesting++
	}
	return d
}
