package markdown

import (
	"cmp"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extra "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/agenttui/agenttui/internal/text/markup"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/syntax"
)

// minRoom is the fewest cells that indenting may leave for words.
const minRoom = 6

// blocks draws a node's children, with a blank line wherever the writer left one between them.
func (d drawing) blocks(parent ast.Node, width int) []string {
	var lines []string
	for node := range parent.Children() {
		if block, ok := node.(ast.BlockNode); ok && block.HasBlankPreviousLines() && lines != nil {
			lines = append(lines, "")
		}
		lines = append(lines, d.block(node, width)...)
	}
	return lines
}

func (d drawing) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		inks := [...]paint.Ink{d.theme.Key + d.theme.Underlined, d.theme.Key, d.theme.Strong}
		return d.words(node, inks[min(node.Level, len(inks))-1]).wrap(width)
	case *ast.ThematicBreak:
		return []string{d.theme.Border.Paint(strings.Repeat("─", width))}
	case *ast.Blockquote:
		return d.beside(paint.Span{Text: "▌", Ink: d.theme.Border}, node, width)
	case *ast.List:
		return d.blocks(node, width)
	case *ast.ListItem:
		return d.beside(d.itemMark(node), node, width)
	case *ast.CodeBlock:
		return d.codeBlock(node, width)
	case *extra.Table:
		return d.table(node).draw(width)
	default:
		return d.words(node, "").wrap(width)
	}
}

// beside draws a node's children after a mark, or below it where there is no room to indent.
func (d drawing) beside(mark paint.Span, node ast.Node, width int) []string {
	indent := paint.Width(mark.Text) + 1
	if width-indent < minRoom {
		return append(paint.Wrap(width, mark), d.blocks(node, width)...)
	}
	first, rest := mark.Ink.Paint(mark.Text)+" ", paint.Spaces(indent)
	if _, isQuote := node.(*ast.Blockquote); isQuote {
		rest = first
	}
	if lines := d.blocks(node, width-indent); lines != nil {
		return paint.Hang(first, rest, lines)
	}
	return []string{first}
}

// itemMark returns an item's bullet, its box or its number.
func (d drawing) itemMark(item *ast.ListItem) paint.Span {
	box := markup.TaskBox(item, d.source)
	mark := paint.Span{Text: strings.TrimSpace(markup.ItemMark(item, d.source) + " " + box), Ink: d.theme.Accent}
	if box != "" && box != "[ ]" {
		mark.Ink = d.theme.Good
	}
	mark.Text = cmp.Or(mark.Text, "•")
	return mark
}

func (d drawing) codeBlock(block *ast.CodeBlock, width int) []string {
	info := block.Info.Str(d.source)
	lines := d.code(languageOf(info), block.Value.Str(d.source), width)
	if info == "" {
		return lines
	}
	label := paint.Paragraphs(info, d.theme.Muted, width-2)
	return append(paint.Hang(d.theme.Border.Paint("╭")+" ", d.theme.Border.Paint("│")+" ", label), lines...)
}

// languageOf returns the first word of what follows a fence, as in "go title=a.go".
func languageOf(info string) string {
	info = strings.TrimSpace(info)
	if end := strings.IndexAny(info, " ,:{"); end >= 0 {
		return info[:end]
	}
	return info
}

// code draws safe text exactly, and marks each line that only continues the one above.
func (d drawing) code(language, text string, width int) []string {
	if text == "" {
		return nil
	}
	bar, more := d.theme.Border.Paint("│")+" ", d.theme.Muted.Paint("↳")+" "
	var lines []string
	for _, spans := range syntax.ForName(language).Lines(d.theme, strings.Split(strings.TrimSuffix(text, "\n"), "\n")) {
		lines = append(lines, paint.Hang(bar, more, paint.Wrap(width-2, spans...))...)
	}
	return lines
}
