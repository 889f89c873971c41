package diff

import (
	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/syntax"
)

// inks are what set one kind of line apart.
type inks struct {
	sign                     string
	text, tint, word, margin paint.Ink
}

func (s Style) inks(kind difftext.Kind) inks {
	switch t := s.Theme; kind {
	case difftext.Added:
		return inks{"+", t.Added, t.AddedLine, t.AddedWord, t.AddedMargin}
	case difftext.Removed:
		return inks{"-", t.Removed, t.RemovedLine, t.RemovedWord, t.RemovedMargin}
	default:
		return inks{sign: " "}
	}
}

// colour returns the spans of each line. Where no tint tells added from removed, the colour of the
// text must, and so cannot show syntax: on either with no tints, and on removed lines with one for both.
func (s Style) colour(path string, lines []difftext.Line, texts []string) [][]paint.Span {
	spans := make([][]paint.Span, len(lines))
	tinted := s.Theme.AddedLine != ""
	bySyntax := func(kind difftext.Kind) bool {
		return tinted && (kind != difftext.Removed || s.Theme.RemovedLine != s.Theme.AddedLine)
	}
	for i, line := range lines {
		if spans[i] = []paint.Span{{Text: texts[i]}}; !bySyntax(line.Kind) {
			spans[i][0].Ink = s.inks(line.Kind).text
		}
	}
	if !tinted || s.NoSyntax {
		return spans
	}
	language := syntax.ForFile(path)
	for _, side := range sides(lines) {
		code := make([]string, len(side))
		for i, at := range side {
			code[i] = texts[at]
		}
		for i, coloured := range language.Lines(s.Theme, code) {
			if bySyntax(lines[side[i]].Kind) {
				spans[side[i]] = coloured
			}
		}
	}
	return spans
}

// sides returns the indexes of the lines that read as consecutive code: for each hunk, the old file's if any were removed, and then the new file's.
func sides(lines []difftext.Line) (all [][]int) {
	var before, after []int
	removed := false
	for i, line := range lines {
		if line.Kind.IsCode() && !line.Continues && len(line.Text) < longLine {
			if line.Kind != difftext.Added {
				before, removed = append(before, i), removed || line.Kind == difftext.Removed
			}
			if line.Kind != difftext.Removed {
				after = append(after, i)
			}
		}
		if line.Kind == difftext.Hunk || i == len(lines)-1 {
			if removed {
				all = append(all, before)
			}
			if after != nil {
				all = append(all, after)
			}
			before, after, removed = nil, nil, false
		}
	}
	return all
}
