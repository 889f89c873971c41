package paint

import "strings"

// BoxMargin is the width that a box's borders and padding take.
const BoxMargin = 4

// MinBoxHeight is a frame and one line.
const MinBoxHeight = 3

// Box is a frame with painted words in its top and bottom edges.
type Box struct {
	Title, Note string
	Ink         Ink
	Width       int
}

// Around frames lines, padded or cut to make height lines in all.
func (b Box) Around(lines []string, height int) []string {
	return b.frame(lines, height, func(side, line string) string {
		line, padding := fit(line, b.Width-BoxMargin)
		return side + " " + line + padding + " " + side
	})
}

// Tight is [Box.Around] for lines that already fill the width between the borders.
func (b Box) Tight(lines []string, height int) []string {
	return b.frame(lines, height, func(side, line string) string { return side + line + side })
}

// frame calls between to put each line that is not empty between the two sides.
func (b Box) frame(lines []string, height int, between func(side, line string) string) []string {
	if height < 2 {
		return make([]string, max(height, 0))
	}
	side := b.Ink.Paint("│")
	blank := side + Spaces(b.Width-2) + side
	out := append(make([]string, 0, height), b.edge("╭", b.Title, "", "╮"))
	for i := range height - 2 {
		if i < len(lines) && lines[i] != "" {
			out = append(out, between(side, lines[i]))
		} else {
			out = append(out, blank)
		}
	}
	return append(out, b.edge("╰", "", b.Note, "╯"))
}

// Rule is the box reduced to one line, for a screen with no room for frames.
func (b Box) Rule() string { return b.edge("─", b.Title, b.Note, "─") }

// Divider is a rule that joins the frame's sides, which no text within them can imitate.
func (b Box) Divider(title string) string { return b.edge("├", title, "", "┤") }

// Under is [Box.Around] beneath a rule, which has the note too. The title gives way to that.
func (b Box) Under(lines []string, height int) []string {
	if height < 1 {
		return nil
	}
	if b.Note != "" {
		b.Title = Cut(b.Title, max(b.Width-Width(b.Note)-2*BoxMargin, b.Width/4))
	}
	out := append(make([]string, 0, height), b.Rule())
	for i := range height - 1 {
		var line string
		if i < len(lines) {
			line = lines[i]
		}
		line, padding := fit(line, b.Width-BoxMargin)
		out = append(out, "  "+line+padding+"  ")
	}
	return out
}

func (b Box) edge(start, left, right, end string) string {
	room := b.Width - 4
	label := func(s string) string {
		if s == "" || room < 4 {
			return ""
		}
		s = " " + Cut(s, room-2) + " "
		room -= Width(s)
		return s
	}
	left = label(left)
	right = label(right)
	return b.Ink.Paint(start+"─") + left + b.Ink.Paint(strings.Repeat("─", max(room, 0))) + right + b.Ink.Paint("─"+end)
}
