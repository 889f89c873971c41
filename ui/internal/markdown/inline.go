package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extra "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/agenttui/agenttui/internal/text/lazy"
	"github.com/agenttui/agenttui/internal/text/markup"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// writer gathers the inline nodes of one block into lines.
type writer struct {
	drawing
	// written are the block's lines in the source, from the current one on.
	written []text.Segment
	margin  int
	inCell  bool
	lines   prose
}

// words returns the text of a paragraph, a heading or a cell.
func (d drawing) words(node ast.Node, ink paint.Ink) prose {
	w := writer{drawing: d, lines: prose{nil}}
	_, w.inCell = node.(*extra.TableCell)
	if block, ok := node.(ast.BlockNode); ok && len(block.Source()) > 1 {
		w.written, w.margin = block.Source(), d.column(block.Source()[0].Start)
	}
	w.children(node, ink)
	return w.lines
}

func (d drawing) column(at int) int { return at - bytes.LastIndexByte(d.source[:at], '\n') }

func (w *writer) children(parent ast.Node, ink paint.Ink) {
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.Text:
			w.text(node, ink)
		case *ast.CodeSpan:
			w.codeSpan(node, ink)
		case *ast.Emphasis:
			w.emphasis(node, mixed(ink, w.theme.Italic))
		case *ast.Strong:
			w.children(node, mixed(ink, w.theme.Strong))
		case *extra.Strikethrough: // many terminals cannot strike text out, and without that it says the opposite
			w.add("~~", w.theme.Muted)
			w.children(node, mixed(ink, w.theme.Struck))
			w.add("~~", w.theme.Muted)
		case *ast.Link:
			w.link(node, node.Destination, node.Title, ink)
		case *ast.Image:
			w.add("[image] ", w.theme.Muted)
			w.link(node, node.Destination, node.Title, ink)
		}
	}
}

func (w *writer) emphasis(node *ast.Emphasis, ink paint.Ink) {
	var mark string
	if w.exact {
		mark = markup.EmphasisMark(node, w.source)
	}
	w.add(mark, ink)
	w.children(node, ink)
	w.add(mark, ink)
}

// mixed adds an ink only once, however deep the emphasis is nested.
func mixed(ink, with paint.Ink) paint.Ink {
	if strings.Contains(string(ink), string(with)) {
		return ink
	}
	return ink + with
}

// add puts safe text on the last line, and starts another at each line feed.
func (w *writer) add(text string, ink paint.Ink) {
	for i, part := range strings.Split(text, "\n") {
		if i > 0 {
			w.lines = append(w.lines, nil)
		}
		if last := &w.lines[len(w.lines)-1]; part != "" {
			*last = append(*last, paint.Span{Text: part, Ink: ink})
		}
	}
}

func (w *writer) text(node *ast.Text, ink paint.Ink) {
	w.add(w.decoded(node.Value.Str(w.source)), ink)
	if !node.SoftLineBreak() && !node.HardLineBreak() {
		return
	}
	end := node.Value.Index().Stop
	if node.HardLineBreak() && bytes.HasPrefix(w.source[end:], []byte("\\\n")) {
		w.add(`\`, ink) // more often a command that goes on than markup
	}
	for len(w.written) > 0 && w.written[0].Start <= end {
		w.written = w.written[1:]
	}
	if len(w.written) > 0 { // what was indented, such as a tree of files, stays so
		w.add("\n"+paint.Spaces(w.column(w.written[0].Start)-w.margin), "")
	}
}

// encoded matches an entity, or an escape of markup. Any other backslash is likelier part of a path or a pattern.
var encoded = lazy.Regexp("&#?[0-9A-Za-z]{1,32};|\\\\[][*_`#|<>~&]")

// decoded leaves an entity as it was written if it stands for anything but a safe character.
func (d drawing) decoded(raw string) string {
	if d.exact || !strings.ContainsAny(raw, `&\`) {
		return raw
	}
	return encoded().ReplaceAllStringFunc(raw, func(match string) string {
		plain := string(text.NewDecoder().Decode([]byte(match)))
		if d.theme.Text(plain) != plain || plain == "\n" {
			return match
		}
		return plain
	})
}

func (w *writer) codeSpan(node *ast.CodeSpan, ink paint.Ink) {
	code := node.Value.Str(w.source)
	if !strings.Contains(code, "\n") {
		code = node.Value.Value(w.source) // without the spaces that pad it
	}
	if w.inCell && !w.exact {
		code = strings.ReplaceAll(code, `\|`, "|")
	}
	if w.theme.Flag == "" { // with no colour, only its quotes set it apart
		code = "`" + code + "`"
	}
	w.add(code, ink+w.theme.Flag)
}

// link shows where a link leads, unless its words already say exactly that.
func (w *writer) link(node ast.Node, destination text.SingleLineValue, title text.MultiLineValue, ink paint.Ink) {
	target := markup.LinkTarget(destination, title, w.source)
	if markup.LinkIsCode(node, w.source) {
		w.add("[", ink)
		w.children(node, ink)
		w.add("]("+target+")", ink)
		return
	}
	w.children(node, mixed(ink, w.theme.Underlined))
	if label, ok := node.FirstChild().(*ast.Text); !ok || label.NextSibling() != nil || label.Value.Str(w.source) != target {
		w.add(" ("+target+")", w.theme.Muted)
	}
}
