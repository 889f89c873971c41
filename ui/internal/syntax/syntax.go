// Package syntax colours code.
package syntax

import "github.com/agenttui/agenttui/ui/internal/paint"

// Language is a way to colour code. The zero value colours nothing.
type Language struct{}

// ForFile returns the language that a file's name suggests.
func ForFile(string) Language { return Language{} } // PLACEHOLDER

// ForName returns the language that the word after a Markdown fence names.
func ForName(string) Language { return Language{} } // PLACEHOLDER

// Lines colours consecutive lines, which must be safe to draw and have no newlines.
// The spans of each line join to exactly that line.
func (Language) Lines(_ *paint.Theme, lines []string) [][]paint.Span {
	spans := make([][]paint.Span, len(lines))
	for i, line := range lines {
		spans[i] = []paint.Span{{Text: line}}
	}
	return spans
}
