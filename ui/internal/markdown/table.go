package markdown

import (
	"slices"
	"strings"

	extra "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/agenttui/agenttui/ui/internal/paint"
)

const (
	// A column is narrowed to its longest word, but not past minColumn, and a word past maxWord is cut.
	minColumn, maxWord = 10, 24
	// maxLabel is the widest heading that a stacked table repeats for each row.
	maxLabel = 40
	// columnGap is the width of the line between two columns, with its spaces.
	columnGap = 3
)

type cell struct {
	prose
	alignment extra.Alignment
}

// table has its head as the first row. Rows can differ in length.
type table struct {
	theme *paint.Theme
	rows  [][]cell
}

func (d drawing) table(node *extra.Table) table {
	t, ink := table{theme: d.theme}, d.theme.Strong
	for row := range node.Children() {
		var cells []cell
		for child := range row.Children() {
			if c, ok := child.(*extra.TableCell); ok {
				cells = append(cells, cell{d.words(c, ink), c.Alignment})
			}
		}
		t.rows, ink = append(t.rows, cells), ""
	}
	return t
}

func (t table) draw(width int) []string {
	if widths := t.columns(width); widths != nil {
		return t.grid(widths)
	}
	return t.stacked(width)
}

// columns shares the width out, or returns nil if the columns would be too narrow to read.
func (t table) columns(width int) []int {
	var widths, wanted []int
	for _, row := range t.rows {
		for i, c := range row {
			if i == len(widths) {
				widths, wanted = append(widths, 1), append(wanted, 1)
			}
			line, word := c.measure()
			widths[i], wanted[i] = max(widths[i], min(line, minColumn), min(word, maxWord)), max(wanted[i], line)
		}
	}
	spare := width + columnGap
	for _, w := range widths {
		spare -= w + columnGap
	}
	if spare < 0 {
		return nil
	}
	for ; spare > 0; spare-- { // the narrowest first, so that as few columns as possible wrap
		next := -1
		for i, w := range widths {
			if w < wanted[i] && (next < 0 || w < widths[next]) {
				next = i
			}
		}
		if next < 0 {
			break
		}
		widths[next]++
	}
	return widths
}

// grid draws a rule under the head, and between all rows once any takes several lines.
func (t table) grid(widths []int) []string {
	dashes := make([]string, len(widths))
	for i, width := range widths {
		dashes[i] = strings.Repeat("─", width)
	}
	rule := t.theme.Border.Paint(strings.Join(dashes, "─┼─"))
	rows := make([][]string, len(t.rows))
	for i, row := range t.rows {
		rows[i] = t.gridRow(row, widths)
	}
	wraps := slices.ContainsFunc(rows[1:], func(lines []string) bool { return len(lines) > 1 })
	lines := slices.Concat(rows[0], []string{rule})
	for i, row := range rows[1:] {
		if wraps && i > 0 {
			lines = append(lines, rule)
		}
		lines = append(lines, row...)
	}
	return lines
}

func (t table) gridRow(row []cell, widths []int) []string {
	wrapped, height := make([][]string, len(widths)), 1
	for i, c := range row {
		wrapped[i] = c.wrap(widths[i])
		height = max(height, len(wrapped[i]))
	}
	lines, parts := make([]string, height), make([]string, len(widths))
	for y := range lines {
		for i, width := range widths {
			if parts[i] = paint.Spaces(width); y < len(wrapped[i]) {
				parts[i] = row[i].aligned(wrapped[i][y], width)
			}
		}
		lines[y] = strings.TrimRight(strings.Join(parts, " "+t.theme.Border.Paint("│")+" "), " ")
	}
	return lines
}

func (c cell) aligned(line string, width int) string {
	spare, left := width-paint.Width(line), 0
	switch c.alignment {
	case extra.AlignRight:
		left = spare
	case extra.AlignCenter:
		left = spare / 2
	default:
	}
	return paint.Spaces(left) + line + paint.Spaces(spare-left)
}

// stacked draws a row as a line for each cell, after its heading. Headings that
// would not all show that way, or are too long to repeat, are drawn as a row.
func (t table) stacked(width int) []string {
	head, rows := t.rows[0], t.rows[1:]
	isLong := func(c cell) bool { line, _ := c.measure(); return line > maxLabel }
	if slices.ContainsFunc(head, isLong) || !slices.ContainsFunc(rows, func(row []cell) bool { return len(row) >= len(head) }) {
		head, rows = nil, t.rows
	}
	var lines []string
	for y, row := range rows {
		if y > 0 {
			lines = append(lines, t.theme.Border.Paint(strings.Repeat("─", width)))
		}
		for i, c := range row {
			words := c.prose
			if i < len(head) && head[i].prose[0] != nil {
				words = prose{slices.Concat(head[i].prose[0], []paint.Span{{Text: ": ", Ink: t.theme.Muted}}, words[0])}
			}
			lines = append(lines, words.wrap(width)...)
		}
	}
	return lines
}
