package mask

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"testing"
)

// readers are the functions that take known values, or the name of a member or a flag.
var readers = regexp.MustCompile(`\b(expect|isKnown|StringArg|HasArg|peek|take\w*)\b`)

// comparedWords returns the single words that a file compares with: constants, and those in
// a case, beside == or !=, in a list, as a map's keys, or given to one of the readers.
func comparedWords(t *testing.T, path string) (words []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	isWord := regexp.MustCompile(`^[A-Za-z][\w-]*$`).MatchString
	for node := range ast.Preorder(file) {
		for _, operand := range comparedIn(node) {
			if pair, ok := operand.(*ast.KeyValueExpr); ok {
				operand = pair.Key
			}
			if literal, ok := operand.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				if word, _ := strconv.Unquote(literal.Value); isWord(word) {
					words = append(words, word)
				}
			}
		}
	}
	return words
}

func comparedIn(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.CaseClause:
		return node.List
	case *ast.BinaryExpr:
		if node.Op == token.EQL || node.Op == token.NEQ {
			return []ast.Expr{node.X, node.Y}
		}
	case *ast.ValueSpec:
		return node.Values
	case *ast.CompositeLit:
		return node.Elts
	case *ast.CallExpr:
		if readers.MatchString(types.ExprString(node.Fun)) {
			return node.Args
		}
	}
	return nil
}

func TestEveryKeywordThatAnAdapterComparesIsKept(t *testing.T) {
	t.Parallel()
	// These are JSON's own words, our labels, a program, parts of paths and tags, and values in a tool's input, which change no state.
	others := setOf(`true false null claude file projects sessions insert delete
		system-reminder bash-input bash-stdout bash-stderr local-command-caveat persisted-output tool_use_error`)
	known := newVocabulary()
	for _, file := range adapterSources(t) {
		for _, word := range comparedWords(t, file) {
			if !known.values[word] && !known.events[word] && !known.fields[word] && !known.arguments[word] && !known.tagWords[word] && !others[word] {
				t.Errorf("%s compares with %q, which masking would take out; add it to words.go", file, word)
			}
		}
	}
}
