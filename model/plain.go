package model

import (
	"slices"
	"strings"
	"unicode"
)

// openingBytes is how much of a message is searched for its first real line. Rows are made under the bridge's lock.
const openingBytes = 2 << 10

// opening returns the first line of Markdown that says something, as a headline with
// no markup. It does not repeat the label, such as "Done", that a row puts before it.
func opening(label, markdown string) string {
	if IsEnvelope(markdown) {
		return ""
	}
	inCode, bare := false, ""
	for line := range strings.Lines(clip(strings.TrimSpace(markdown), openingBytes)) {
		if isFence(line) {
			inCode = !inCode
		}
		if inCode || isFence(line) {
			continue
		}
		line = headline(withoutLabel(label, plainLine(line)))
		switch {
		case !strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || isPicture(r) }):
		case !isBareHeading(line):
			return line
		case bare == "":
			bare = line
		}
	}
	return bare
}

// plainHeadline is [headline] for Markdown, all of whose lines matter.
func plainHeadline(markdown string) string {
	if IsEnvelope(markdown) {
		return ""
	}
	var lines []string
	inCode := false
	for line := range strings.Lines(clip(strings.TrimSpace(markdown), 4*headlineLength)) {
		switch {
		case isFence(line):
			inCode = !inCode
		case inCode:
			lines = append(lines, line)
		default:
			lines = append(lines, plainLine(line))
		}
	}
	return headline(strings.Join(lines, "\n"))
}

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`")
}

// withoutLabel drops each "Summary:" or "Done." that starts a line.
func withoutLabel(label, line string) string {
	for _, word := range []string{label, "Implementation " + label, "Summary", "TL;DR"} {
		if len(line) < len(word) || !strings.EqualFold(line[:len(word)], word) {
			continue
		}
		rest := line[len(word):] + " "
		for _, mark := range []string{": ", ". ", "! ", " - ", " – ", " — ", "—"} {
			if after, found := strings.CutPrefix(rest, mark); found {
				return withoutLabel(label, strings.TrimSpace(after))
			}
		}
		if rest == " " {
			return ""
		}
	}
	return line
}

// headingWords make up the headings that could stand over any message.
var headingWords = []string{
	"all", "approach", "background", "change", "changed", "changes", "context", "did", "done", "final", "findings", "goal", "goals", "here", "i",
	"implementation", "is", "made", "my", "of", "overview", "plan", "proposed", "report", "result", "results", "s", "steps", "summary", "the",
	"was", "what", "work",
}

func isBareHeading(line string) bool {
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return !strings.HasSuffix(line, "?") && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(headingWords, word) })
}
