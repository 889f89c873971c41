// Package diff draws every diff that the dashboard shows.
package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

const (
	// numberedFrom is the least width with room for a line's number, and bothFrom for its old and its new one.
	numberedFrom, bothFrom = 48, 92
	tabStop                = 4
	// carriageReturn ends a changed line that ends in one, as it does in git's own diffs.
	carriageReturn = "^M"
)

// Style is the room and the inks that a diff has.
type Style struct {
	Theme *paint.Theme
	Width int
	// Compact is for a diff within a page. It has one number for each line, and no more of a hunk's header than the numbers leave unsaid.
	Compact bool
	// NoSyntax leaves out the colours of the language, which take most of the time.
	NoSyntax bool
}

// Draw returns the rows that each of a block's lines takes. None is wider than the style.
func (s Style) Draw(b difftext.Block) [][]string {
	lines := b.Lines()
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = s.safe(line)
	}
	spans := s.colour(b.Path(), lines, texts)
	for i, line := range lines {
		if (line.Kind == difftext.Added || line.Kind == difftext.Removed) && endsInReturn(line) {
			texts[i], spans[i] = texts[i]+carriageReturn, append(slices.Clip(spans[i]), paint.Span{Text: carriageReturn, Ink: s.Theme.Muted})
		}
	}
	changed := changedWords(lines, texts)
	rows := make([][]string, len(lines))
	previous := b.Previous()
	for i, line := range lines {
		switch {
		case line.Kind.IsCode():
			rows[i] = s.code(line, mark(spans[i], changed[i], s.inks(line.Kind).word), b.Digits)
		case line.Kind == difftext.Hunk && !line.Continues:
			rows[i] = s.hunk(line, texts[i], previous.IsCode())
		default:
			rows[i] = s.remark(line, texts[i])
		}
		previous = line.Kind
	}
	return rows
}

// endsInReturn leaves out long lines, whose pieces may end in mid-line. Theirs is spelled out like any other.
func endsInReturn(line difftext.Line) bool {
	return line.Kind.IsCode() && strings.HasSuffix(line.Text, "\r") && len(line.Text) < longLine
}

// safe returns a line's text, made safe and with its tabs lined up.
func (s Style) safe(line difftext.Line) string {
	text := line.Text
	if endsInReturn(line) {
		text = text[:len(text)-1]
	}
	var out strings.Builder
	for column := 0; ; {
		piece, rest, tabbed := strings.Cut(text, "\t")
		piece = s.Theme.Text(piece)
		out.WriteString(piece)
		if !tabbed {
			return out.String()
		}
		column += paint.Width(piece)
		out.WriteString(paint.Spaces(tabStop - column%tabStop))
		column, text = 0, rest
	}
}

func (s Style) gutter(line difftext.Line, digits int) string {
	column := func(number int) string {
		if number == 0 {
			return paint.Spaces(digits + 1)
		}
		text := strconv.Itoa(number)
		return paint.Spaces(digits-len(text)) + text + " "
	}
	switch {
	case s.Width < numberedFrom || line.Number() == 0:
		return ""
	case s.Compact || s.Width < bothFrom:
		return column(line.Number())
	default:
		return column(line.Old) + column(line.New)
	}
}

// code draws a line of a file. Only its first row has a sign, so that no wrapped row can pass for a line.
func (s Style) code(line difftext.Line, spans []paint.Span, digits int) []string {
	ink, gutter := s.inks(line.Kind), s.gutter(line, digits)
	room := s.Width - len(gutter) - 1
	rows := paint.Wrap(room, spans...)
	for i, row := range rows {
		numbers, sign, signInk := gutter, ink.sign, ink.text
		if i > 0 || line.Continues {
			numbers, sign, signInk = paint.Spaces(len(gutter)), "↳", s.Theme.Muted
		}
		if ink.tint != "" {
			row += paint.Spaces(room - paint.Width(row))
		}
		if ink.margin != "" {
			rows[i] = ink.margin.Paint(numbers+sign) + ink.tint.Under(row)
		} else {
			rows[i] = s.Theme.Muted.Paint(numbers) + ink.tint.Under(signInk.Paint(sign)+row)
		}
	}
	return rows
}

func (s Style) hunk(line difftext.Line, text string, afterCode bool) []string {
	numbers := difftext.HunkNumbers(text)
	section := paint.Span{Text: text[len(numbers):], Ink: s.Theme.Muted}
	switch {
	case !s.Compact:
		return s.wrap(false, paint.Span{Text: numbers, Ink: s.Theme.Accent}, section)
	case numbers == "" || s.Width < numberedFrom:
		return s.remark(line, text)
	case afterCode || section.Text != "":
		return s.wrap(false, paint.Span{Text: "   …", Ink: s.Theme.Muted}, section)
	default:
		return nil
	}
}

func (s Style) remark(line difftext.Line, text string) []string {
	return s.wrap(line.Continues, paint.Span{Text: text, Ink: s.Theme.Muted})
}

// wrap draws a line that is not code, and marks its later rows as it does those of code.
func (s Style) wrap(continues bool, spans ...paint.Span) []string {
	first, wrapped := "", s.Theme.Muted.Paint("↳")
	if continues {
		first = wrapped
	}
	return paint.Hang(first, wrapped, paint.Wrap(s.Width-1, spans...))
}
