package view

import (
	"cmp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extra "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/agenttui/agenttui/internal/text/markup"
	"github.com/agenttui/agenttui/model"
)

// maxMarkdownBytes is the most that is parsed. Some texts take a time that grows with the square of their length.
const maxMarkdownBytes = 32 << 10

// node is a part of a text, which the template "nodes" draws. With no Kind it is only its Text, which is safe.
type node struct {
	Kind     string
	Text     string
	Children []node
}

func plain(foreign string) []node {
	return []node{{Kind: "paragraph", Children: []node{{Text: model.Text(foreign)}}}}
}

// markdown reads what an agent wrote. Plans are approved from this, so it leaves
// out only marks that cannot be part of a command, and a link is text like any other.
func markdown(foreign string) []node {
	if len(foreign) > maxMarkdownBytes {
		return plain(foreign)
	}
	written := source(model.Text(strings.ReplaceAll(foreign, "\r\n", "\n")) + "\n")
	return written.children(markup.Parse(written))
}

// source is the text that the parser's nodes point into.
type source []byte

func (s source) children(parent ast.Node) []node {
	var nodes []node
	for child := range parent.Children() {
		nodes = append(nodes, s.node(child))
	}
	return nodes
}

func (s source) node(parsed ast.Node) node {
	inside := s.children(parsed)
	switch n := parsed.(type) {
	case *ast.Text:
		return node{Text: n.Value.Str(s) + s.lineBreak(n)}
	case *ast.CodeSpan:
		return node{Kind: "code", Text: n.Value.Str(s)}
	case *ast.Emphasis:
		return between(markup.EmphasisMark(n, s), inside, markup.EmphasisMark(n, s))
	case *extra.Strikethrough: // a screen reader passes over the line, and the words then say the opposite
		return between("~~", inside, "~~")
	case *ast.Link:
		return s.link(n, "[", inside, n.Destination, n.Title)
	case *ast.Image:
		return s.link(n, "![", inside, n.Destination, n.Title)
	case *ast.Strong:
		return node{Kind: "strong", Children: inside}
	case *ast.Heading:
		return node{Kind: "heading", Children: inside}
	case *ast.ThematicBreak:
		return node{Kind: "rule"}
	case *ast.Blockquote:
		return node{Kind: "quote", Children: inside}
	case *ast.List:
		return node{Kind: "list", Children: inside}
	case *ast.ListItem:
		return node{Kind: "item", Text: cmp.Or(strings.TrimSpace(markup.ItemMark(n, s)+" "+markup.TaskBox(n, s)), "•"), Children: inside}
	case *ast.CodeBlock:
		return node{Kind: "block", Text: n.Info.Str(s), Children: []node{{Text: n.Value.Str(s)}}}
	case *extra.Table:
		return node{Kind: "table", Children: inside}
	case *extra.TableRow:
		return node{Kind: "row", Children: inside}
	case *extra.TableCell:
		return node{Kind: "cell", Children: inside}
	default:
		return node{Kind: "paragraph", Children: inside}
	}
}

func (s source) lineBreak(after *ast.Text) string {
	switch {
	case after.HardLineBreak() && strings.HasPrefix(string(s[after.Value.Index().Stop:]), "\\\n"):
		return "\\\n" // more often a command that goes on than markup
	case after.HardLineBreak() || after.SoftLineBreak():
		return "\n"
	default:
		return ""
	}
}

func (s source) link(n ast.Node, opening string, label []node, destination text.SingleLineValue, title text.MultiLineValue) node {
	target := markup.LinkTarget(destination, title, s)
	if opening != "[" || markup.LinkIsCode(n, s) {
		return between(opening, label, "]("+target+")")
	}
	return between("", label, " ("+target+")")
}

func between(before string, inside []node, after string) node {
	return node{Text: before, Children: append(inside, node{Text: after})}
}
