package items

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// margin is what can stand before the words of a line.
const margin = " │↳"

// Query is some words to find, in any case. It is safe for concurrent use.
type Query struct {
	// Words are as they were typed.
	Words string

	lower string
	// drawn finds the words among lines, where they may have been wrapped.
	drawn *regexp.Regexp
}

// NewQuery returns the query for some words, or nil if there are none.
func NewQuery(words string) *Query {
	const most = 200
	runes := []rune(strings.TrimSpace(words))
	if len(runes) == 0 {
		return nil
	}
	runes = runes[:min(len(runes), most)]
	parts := make([]string, len(runes))
	for i, r := range runes {
		if parts[i] = regexp.QuoteMeta(string(r)); unicode.IsSpace(r) {
			parts[i] = `\s`
		}
	}
	words = string(runes)
	return &Query{Words: words, lower: strings.ToLower(words), drawn: regexp.MustCompile("(?i)" + strings.Join(parts, `\n?`))}
}

func (q *Query) in(text string) bool { return strings.Contains(strings.ToLower(text), q.lower) }

// In reports whether an item has the words, in what shows of it or in what is folded.
func (q *Query) In(item model.Item) bool {
	if item.Kind == model.ItemReply || item.Kind == model.ItemPlan {
		// Emphasis is not drawn, so the person will have left it out.
		return q.in(item.Text) || q.in(strings.ReplaceAll(strings.ReplaceAll(item.Text, "*", ""), "`", ""))
	}
	call := item.Tool
	return q.in(item.Text) || call != nil && slices.ContainsFunc([]string{call.Subject, call.Input, call.Output, call.Patch}, q.in)
}

// Folded reports whether some of the words' places in an item show only once it is unfolded.
func (q *Query) Folded(item model.Item) bool {
	call := item.Tool
	return call != nil && (q.in(call.Input) || q.in(call.Output) || q.in(call.Patch))
}

// Mark paints the words wherever they are among some lines, in place. It returns the lines on which they start.
func (q *Query) Mark(lines []string, ink paint.Ink) (starts []int) {
	// Each line's words are joined without their margins. from is where a line begins in the whole.
	var whole strings.Builder
	from, indent := make([]int, len(lines)), make([]int, len(lines))
	for i, line := range lines {
		plain := ansi.Strip(line)
		words := strings.TrimLeft(plain, margin)
		from[i], indent[i] = whole.Len(), len(plain)-len(words)
		whole.WriteString(strings.TrimRight(words, " ") + "\n")
	}
	text := whole.String()
	for _, match := range q.drawn.FindAllStringIndex(text, -1) {
		line, exact := slices.BinarySearch(from, match[0])
		if !exact {
			line--
		}
		starts = append(starts, line)
		offset := match[0] - from[line]
		for piece := range strings.SplitSeq(strings.TrimRight(text[match[0]:match[1]], "\n"), "\n") {
			if start := indent[line] + offset; piece != "" {
				lines[line] = overpaint(lines[line], start, start+len(piece), ink)
			}
			line, offset = line+1, 0
		}
	}
	return slices.Compact(starts)
}

// overpaint gives some bytes of a painted line another ink. from and to do not count the line's sequences.
func overpaint(line string, from, to int, ink paint.Ink) string {
	const reset = "\x1b[0m"
	var out strings.Builder
	var inks string // those in force
	for at := 0; line != ""; {
		if line[0] == ansi.ESC {
			sequence, _, size, _ := ansi.DecodeSequence(line, ansi.NormalState, nil)
			if inks, line = inks+sequence, line[size:]; sequence == reset {
				inks = ""
			}
			if at <= from || at >= to {
				out.WriteString(sequence)
			}
			continue
		}
		if at == from {
			out.WriteString(reset + string(ink))
		}
		out.WriteByte(line[0])
		if line, at = line[1:], at+1; at == to {
			out.WriteString(reset + inks)
		}
	}
	return out.String()
}
