package diff

import (
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

const (
	// longLine is the size from which a line is neither coloured nor compared. Such a line is data, and slow to read.
	longLine = 1 << 10
	// candidates is how many added lines are tried as the new form of a removed one.
	candidates = 4
)

// stretch is some bytes of a line.
type stretch struct{ from, to int }

// changedWords returns what differs within each line that has an older or a newer form. texts are the lines made safe.
func changedWords(lines []difftext.Line, texts []string) [][]stretch {
	changed := make([][]stretch, len(lines))
	for _, run := range replacements(lines) {
		added := run.added
		for _, old := range run.removed {
			for tried, next := range added[:min(len(added), candidates)] {
				if before, after, alike := compare(texts[old], texts[next]); alike {
					changed[old], changed[next], added = before, after, added[tried+1:]
					break
				}
			}
		}
	}
	return changed
}

// replacement is the indexes of some removed lines, and of the added ones that follow them.
type replacement struct{ removed, added []int }

func replacements(lines []difftext.Line) (all []replacement) {
	var run replacement
	for i, line := range lines {
		switch {
		case line.Kind == difftext.Other || line.Continues:
		case line.Kind == difftext.Added:
			run.added = append(run.added, i)
		default:
			if run.removed != nil && run.added != nil {
				all = append(all, run)
			}
			if run.added != nil || line.Kind != difftext.Removed {
				run = replacement{}
			}
			if line.Kind == difftext.Removed {
				run.removed = append(run.removed, i)
			}
		}
	}
	return append(all, run)
}

// compare returns the words in which two lines differ. Lines that share less than half are not alike, and marks would only clutter them.
func compare(before, after string) (removed, added []stretch, alike bool) {
	if len(before) >= longLine || len(after) >= longLine {
		return nil, nil, false
	}
	oldWords, oldAt := words(before)
	newWords, newAt := words(after)
	differing := 0
	for _, d := range lcs.DiffLines(oldWords, newWords) {
		was, is := stretch{oldAt[d.Start], oldAt[d.End]}, stretch{newAt[d.ReplStart], newAt[d.ReplEnd]}
		differing += weight(before[was.from:was.to]) + weight(after[is.from:is.to])
		removed, added = extend(removed, was, before), extend(added, is, after)
	}
	return removed, added, 2*differing <= weight(before)+weight(after)
}

func weight(text string) int { return len(text) - strings.Count(text, " ") }

// extend adds a stretch, and joins it to the last one if only a space is between them.
func extend(all []stretch, next stretch, text string) []stretch {
	switch last := len(all) - 1; {
	case next.from == next.to:
		return all
	case last >= 0 && text[all[last].to:next.from] == " ":
		all[last].to = next.to
		return all
	default:
		return append(all, next)
	}
}

// words divides a line into words, runs of spaces and single signs. starts has the offset of each, and then of the end.
func words(text string) (all []string, starts []int) {
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	var previous rune
	for i, r := range text {
		if joins := inWord(r) && inWord(previous) || r == ' ' && previous == ' ' || unicode.IsMark(r); i == 0 || !joins {
			starts = append(starts, i)
		}
		previous = r
	}
	starts = append(starts, len(text))
	for i := range len(starts) - 1 {
		all = append(all, text[starts[i]:starts[i+1]])
	}
	return all, starts
}

// mark gives some stretches of a line another ink.
func mark(spans []paint.Span, stretches []stretch, ink paint.Ink) []paint.Span {
	if len(stretches) == 0 {
		return spans
	}
	var marked []paint.Span
	at := 0
	for _, span := range spans {
		for span.Text != "" {
			piece := span
			switch {
			case len(stretches) == 0:
			case at < stretches[0].from:
				piece.Text = span.Text[:min(len(span.Text), stretches[0].from-at)]
			default:
				piece = paint.Span{Text: span.Text[:min(len(span.Text), stretches[0].to-at)], Ink: ink}
			}
			marked, span.Text, at = append(marked, piece), span.Text[len(piece.Text):], at+len(piece.Text)
			if len(stretches) > 0 && at == stretches[0].to {
				stretches = stretches[1:]
			}
		}
	}
	return marked
}
