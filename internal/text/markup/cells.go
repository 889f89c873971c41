package markup

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extra "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// tableFinder turns the end of a paragraph into a table. Goldmark's own drops the cells of a
// row that is too long, pads short rows without limit, and cuts a cell at a pipe within code.
type tableFinder struct{}

func (tableFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines, source := paragraph.Source(), reader.Source()
	rule := slices.IndexFunc(lines, func(line text.Segment) bool { return IsTableRule(line.Str(source)) })
	if rule < 1 {
		return
	}
	var alignments []extra.Alignment
	for _, cell := range cellsOf(lines[rule], source) {
		alignments = append(alignments, alignmentOf(cell.Str(source)))
	}
	table := extra.NewTable()
	for _, line := range slices.Concat(lines[rule-1:rule], lines[rule+1:]) {
		row := extra.NewTableRow()
		for column, segment := range cellsOf(line, source) {
			cell := extra.NewTableCell(extra.AlignLeft)
			if column < len(alignments) {
				cell.Alignment = alignments[column]
			}
			cell.AppendSource(segment)
			row.AppendChild(cell)
		}
		table.AppendChild(row)
	}
	paragraph.Parent().InsertAfter(paragraph, table)
	if rule == 1 {
		table.SetBlankPreviousLines(paragraph.HasBlankPreviousLines())
		paragraph.Parent().RemoveChild(paragraph)
		return
	}
	lines[rule-2] = lines[rule-2].TrimRightSpace(source)
	paragraph.SetSource(lines[:rule-1])
}

// IsTableRule reports whether a line is the one under a table's head.
func IsTableRule(line string) bool {
	return strings.TrimLeft(line, "|-: \n") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

func alignmentOf(rule string) extra.Alignment {
	switch {
	case !strings.HasSuffix(rule, ":"):
		return extra.AlignLeft
	case strings.HasPrefix(rule, ":"):
		return extra.AlignCenter
	default:
		return extra.AlignRight
	}
}

// cellsOf cuts a line at each pipe that is neither escaped nor between backquotes.
func cellsOf(line text.Segment, source []byte) []text.Segment {
	line = line.TrimRightSpace(source)
	quotesPair := strings.Count(line.Str(source), "`")%2 == 0
	var cells []text.Segment
	add := func(start, stop int) {
		cells = append(cells, text.NewSegment(start, stop).TrimLeftSpace(source).TrimRightSpace(source))
	}
	start, inCode := line.Start, false
	for at := line.Start; at < line.Stop; at++ {
		switch b := source[at]; {
		case b == '`':
			inCode = quotesPair && !inCode
		case b != '|' || inCode:
		case at == line.Start:
			start++
		case source[at-1] != '\\':
			add(start, at)
			start = at + 1
		}
	}
	if start < line.Stop || cells == nil {
		add(start, line.Stop)
	}
	return cells
}
