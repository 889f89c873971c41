package page

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agenttui/agenttui/internal/text/lazy"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// longBlankRun is the number of blank lines from which a run is squeezed.
const longBlankRun = 4

var (
	spelledOut = lazy.Regexp(`<(U\+[0-9A-F]{4,6}|0x[0-9A-F]{2})>`)
	oddSpace   = lazy.Regexp(`[^\P{Zs} ]`)
)

// shell lays out a whole command. A wrapped line is marked, since a real line
// break would start another command.
func (l Layout) shell(command string) scroll.Text {
	return l.inChunks(command, func(c chunk) func() []string {
		return func() []string { return l.shellChunk(c) }
	})
}

func (l Layout) shellChunk(c chunk) []string {
	command := l.Text(spellSpaces(c.text))
	inks := l.shellInks(command, c.first && c.last)
	wrapped, mark := l.Muted.Paint("↳ "), "  "
	if c.first {
		mark = l.Muted.Paint("$ ")
	} else if c.continues {
		mark = wrapped
	}
	var lines []string
	offset, blanks := 0, 0
	for whole := range strings.Lines(command) {
		line, ended := strings.CutSuffix(whole, "\n")
		// A line that goes on in the next chunk is drawn even if it is blank so far.
		// Otherwise its rest would seem to continue the command before it.
		if strings.TrimSpace(line) == "" && (ended || c.last) {
			blanks++
		} else {
			lines = append(lines, l.blankRun(blanks)...)
			pieces := paint.Wrap(l.Width-2, spansOf(line, inks[min(offset, len(inks)):])...)
			lines = append(lines, paint.Hang(mark, wrapped, pieces)...)
			blanks = 0
		}
		if blanks == 0 || !c.first {
			mark = "  "
		}
		offset += len(whole)
	}
	if !c.last {
		lines = append(lines, l.blankRun(blanks)...)
	}
	return lines
}

// spellSpaces shows the spaces at which a shell does not end a word. After one
// of those, # starts no comment.
func spellSpaces(command string) string {
	return oddSpace().ReplaceAllStringFunc(command, func(space string) string { return fmt.Sprintf("<%U>", []rune(space)[0]) })
}

func (l Layout) blankRun(n int) []string {
	if l.Squeeze && n >= longBlankRun {
		return []string{l.Urgent.Paint("… " + Count(n, "blank line") + " …")}
	}
	return make([]string, n)
}

// spansOf groups a line's characters by their inks, of which there may be none.
func spansOf(line string, inks []paint.Ink) []paint.Span {
	if len(inks) == 0 {
		return []paint.Span{{Text: line}}
	}
	var spans []paint.Span
	start := 0
	for i := range line {
		if inks[i] != inks[start] {
			spans = append(spans, paint.Span{Text: line[start:i], Ink: inks[start]})
			start = i
		}
	}
	return append(spans, paint.Span{Text: line[start:], Ink: inks[start]})
}

// colouring has an ink for each byte of a command.
type colouring []paint.Ink

func (c colouring) fill(from, to int, ink paint.Ink) {
	for i := from; i < min(to, len(c)); i++ {
		c[i] = ink
	}
}

func (c colouring) node(node syntax.Node, ink paint.Ink) {
	c.fill(int(node.Pos().Offset()), int(node.End().Offset()), ink)
}

func (c colouring) token(at syntax.Pos, text string, ink paint.Ink) {
	c.fill(int(at.Offset()), int(at.Offset())+len(text), ink)
}

// shellInks colours a command. Only a whole one can be parsed.
func (l Layout) shellInks(command string, whole bool) colouring {
	inks := make(colouring, len(command))
	// What was spelled out would parse as redirections, and matters more than syntax.
	if hidden := spelledOut().FindAllStringIndex(command, -1); hidden != nil {
		for _, match := range hidden {
			inks.fill(match[0], match[1], l.Alarm)
		}
		return inks
	}
	if !whole {
		return nil
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		l.colourNode(inks, node)
		return true
	})
	return inks
}

// colourNode meets a node before its parts, which then paint over it.
func (l Layout) colourNode(inks colouring, node syntax.Node) {
	switch node := node.(type) {
	case *syntax.IfClause, *syntax.ForClause, *syntax.WhileClause, *syntax.CaseClause, *syntax.CmdSubst, *syntax.Subshell:
		inks.node(node, l.Operator)
	case *syntax.CallExpr:
		inks.node(node, "")
		for i, word := range node.Args {
			if i == 0 {
				inks.node(word, l.Command)
			} else if strings.HasPrefix(word.Lit(), "-") {
				inks.node(word, l.Flag)
			}
		}
	case *syntax.SglQuoted, *syntax.DblQuoted:
		inks.node(node, l.Quoted)
	case *syntax.ParamExp, *syntax.Assign:
		inks.node(node, l.Variable)
	case *syntax.BinaryCmd:
		inks.token(node.OpPos, node.Op.String(), l.Operator)
	case *syntax.Redirect:
		inks.token(node.OpPos, node.Op.String(), l.Operator)
	case *syntax.Comment:
		inks.node(node, l.Muted)
	}
}
