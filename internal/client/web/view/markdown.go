package view

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extra "github.com/yuin/goldmark/v2/extension/ast"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/agenttui/agenttui/internal/text/markup"
	"github.com/agenttui/agenttui/model"
)

// maxMarkdownBytes is the most that is parsed. Some texts take a time that grows with the square of their length.
const maxMarkdownBytes = 32 << 10

func plain(foreign string) g.Node { return h.P(text(foreign)) }

// markdown draws what an agent wrote. Plans are approved from this, so it leaves
// out only marks that cannot be part of a command, and a link is text like any other.
func markdown(foreign string) g.Node {
	if len(foreign) > maxMarkdownBytes {
		return plain(foreign)
	}
	written := source(model.Text(strings.ReplaceAll(foreign, "\r\n", "\n")) + "\n")
	return written.children(markup.Parse(written))
}

// source is the safe text that the parser's nodes point into.
type source []byte

func (s source) children(parent ast.Node) (nodes g.Group) {
	for child := range parent.Children() {
		nodes = append(nodes, s.node(child))
	}
	return nodes
}

func (s source) node(parsed ast.Node) g.Node {
	inside := s.children(parsed)
	switch n := parsed.(type) {
	case *ast.Text:
		return g.Text(n.Value.Str(s) + s.lineBreak(n))
	case *ast.CodeSpan:
		return h.Code(g.Text(n.Value.Str(s)))
	case *ast.Emphasis:
		return between(markup.EmphasisMark(n, s), inside, markup.EmphasisMark(n, s))
	case *extra.Strikethrough: // a screen reader passes over the line, and the words then say the opposite
		return between("~~", inside, "~~")
	case *ast.Link:
		target := markup.LinkTarget(n.Destination, n.Title, s)
		if markup.LinkIsCode(n, s) {
			return between("[", inside, "]("+target+")")
		}
		return between("", inside, " ("+target+")")
	case *ast.Image:
		return between("![", inside, "]("+markup.LinkTarget(n.Destination, n.Title, s)+")")
	case *ast.Strong:
		return h.Strong(inside)
	case *ast.Heading:
		return h.H2(inside)
	case *ast.ThematicBreak:
		return h.Hr()
	case *ast.Blockquote:
		return h.BlockQuote(inside)
	case *ast.List:
		return h.Ul(inside)
	case *ast.ListItem:
		mark := strings.TrimSpace(markup.ItemMark(n, s) + " " + markup.TaskBox(n, s))
		return h.Li(h.Span(g.Text(cmp.Or(mark, "•"))), h.Div(inside))
	case *ast.CodeBlock:
		return h.Pre(h.Small(g.Text(n.Info.Str(s))), codeLines(n.Value.Str(s)))
	case *extra.Table:
		return h.Table(inside)
	case *extra.TableRow:
		return h.Tr(inside)
	case *extra.TableCell:
		return h.Td(inside)
	default:
		return h.P(inside)
	}
}

func (s source) lineBreak(after *ast.Text) string {
	switch {
	case after.HardLineBreak() && bytes.HasPrefix(s[after.Value.Index().Stop:], []byte("\\\n")):
		return "\\\n" // more often a command that goes on than markup
	case after.HardLineBreak() || after.SoftLineBreak():
		return "\n"
	default:
		return ""
	}
}

func between(before string, inside g.Node, after string) g.Node {
	return g.Group{g.Text(before), inside, g.Text(after)}
}
