package rulefile

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// A draft is a file that is being edited. Its lines keep their numbers until the end.
type draft struct {
	tables []*table
	// before has the lines as they were, each with its ending.
	before []string
	// after has the text that each line has become, which may be none or several.
	after   []string
	added   []model.Rule
	newline string
}

func newDraft(lines []string, tables []*table) *draft {
	d := &draft{tables: tables, before: lines, after: slices.Clone(lines), newline: "\n"}
	if len(lines) > 0 {
		if ending := lines[0][len(strings.TrimRight(lines[0], "\r\n")):]; ending != "" {
			d.newline = ending
		}
	}
	return d
}

func (d *draft) add(rule model.Rule) { d.added = append(d.added, rule) }

// replace rewrites only the keys that differ, so that comments on the others stay.
func (d *draft) replace(t *table, rule model.Rule) {
	for _, at := range t.keys {
		if line := keyLine(rule, at.key); line != keyLine(t.Rule, at.key) {
			d.erase(at.first, at.last)
			d.after[at.first-1] = d.ended(line)
		}
	}
	end := &d.after[t.lastLine()-1]
	for _, key := range keyNames {
		if line := keyLine(rule, key); line != "" && t.lineOf(key) == t.Line {
			*end = d.ended(*end) + d.ended(line)
		}
	}
}

// remove takes out a table, the comments that plainly belong to it, and the gap that it leaves.
func (d *draft) remove(t *table) {
	first, last := d.withComments(t)
	d.erase(first, last)
	if d.isBlank(first-1) && d.isBlank(last+1) {
		d.erase(last+1, min(last+1, len(d.after)))
	}
	if strings.Join(d.after[last:], "") == "" {
		for line := first - 1; line > 0 && strings.TrimSpace(d.after[line-1]) == ""; line-- {
			d.erase(line, line)
		}
	}
}

// withComments widens a table's lines over the comments that touch it and nothing
// else. One at the top may be about the file, and one above several rules about them all.
func (d *draft) withComments(t *table) (first, last int) {
	first, last = t.Line, t.lastLine()
	next := slices.Index(d.tables, t) + 1
	headsOthers := next < len(d.tables) && !d.isComment(d.tables[next].Line-1)
	above := first
	for d.isComment(above - 1) {
		above--
	}
	if above > 1 && d.isBlank(above-1) && !headsOthers {
		first = above
	}
	below := last
	for d.isComment(below + 1) {
		below++
	}
	if d.isBlank(below + 1) {
		last = below
	}
	return first, last
}

// isComment reports whether a line between tables is a comment. The heading of a
// rule that is commented out is none, so that such a rule is never taken for a note.
func (d *draft) isComment(line int) bool {
	inTable := func(t *table) bool { return t.Line <= line && line <= t.lastLine() }
	return strings.HasPrefix(d.text(line), "#") && !strings.Contains(d.text(line), "[[") && !slices.ContainsFunc(d.tables, inTable)
}

func (d *draft) isBlank(line int) bool { return d.text(line) == "" }

// text returns a line as it was. Those beyond the file's ends are empty.
func (d *draft) text(line int) string {
	if line < 1 || line > len(d.before) {
		return ""
	}
	return strings.TrimSpace(d.before[line-1])
}

func (d *draft) erase(first, last int) { clear(d.after[min(first-1, last):last]) }

// ended gives text a line ending, unless it has one or is empty.
func (d *draft) ended(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r") {
		return text
	}
	return text + d.newline
}

func (d *draft) String() string {
	text := strings.Join(d.after, "")
	if len(d.added) == 0 {
		return text
	}
	if text = d.ended(text); text != "" && !strings.HasSuffix(text, d.newline+d.newline) {
		text += d.newline
	}
	return text + strings.ReplaceAll(Format(d.added), "\n", d.newline)
}
