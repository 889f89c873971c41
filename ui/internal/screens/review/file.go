package review

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/store"
)

const (
	// codeBytes is the most of a line that a comment keeps.
	codeBytes = 400
	// nearby is how far any line may have moved. Further off, a brace, a blank line or one of several alike is probably another.
	nearby = 20
)

// file is one file of the document. It is in parts: its heading, and then each block of its lines.
type file struct {
	difftext.File
	// absent says that it is not in the diff, and is listed for its comments.
	absent bool
	// narrowed says that its lines are only those around what has changed since the last look.
	narrowed bool
	viewed   bool
	comments []placed
	// offset is the size of the files before it.
	offset int
	// blocks is nil until they are needed.
	blocks []difftext.Block
}

// lineRef is a line of a file's diff. The zero value is the file's heading.
type lineRef struct{ part, line int }

// placed is a comment, and where it shows.
type placed struct {
	model.Comment
	unsaved bool
	under   lineRef
	// number is its line's number now, or as it was if the line is not in the diff.
	number int
}

// adrift reports whether the comment is on a line that the diff does not have.
func (p placed) adrift() bool { return p.Line > 0 && p.under == lineRef{} }

func (f *file) parts() int {
	if f.blocks == nil {
		f.blocks = difftext.Blocks(f.Path, f.Text)
	}
	return 1 + len(f.blocks)
}

// place puts a comment under its line. They stay in the order of their lines.
func (f *file) place(c store.Comment) {
	under, number := f.find(c.Comment)
	f.comments = append(f.comments, placed{c.Comment, c.Unsaved, under, number})
	slices.SortStableFunc(f.comments, func(a, b placed) int {
		return cmp.Or(a.under.part-b.under.part, a.under.line-b.under.line, a.number-b.number)
	})
}

// find returns the line with a comment's code that is nearest to where it was, or else the heading.
// Where it is in doubt it takes the heading, since the agent must not be sent to another line.
func (f *file) find(c model.Comment) (found lineRef, number int) {
	if c.Line == 0 {
		return lineRef{}, 0
	}
	distance, alike, placeShows := -1, 0, false
	for part := 1; part < f.parts() && distance != 0; part++ {
		for i, line := range f.blocks[part-1].Lines() {
			if !line.Kind.IsCode() || line.Continues || (line.Kind == difftext.Removed) != c.Removed {
				continue
			}
			away := max(line.Number()-c.Line, c.Line-line.Number())
			if placeShows = placeShows || away == 0; !sameCode(codeOf(line), c.Code) {
				continue
			}
			if alike++; alike == 1 || away < distance {
				found, number, distance = lineRef{part, i}, line.Number(), away
			}
		}
	}
	hasWord := strings.ContainsFunc(c.Code, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	mayHaveStayed := f.narrowed && !placeShows
	if alike == 0 || mayHaveStayed || distance > nearby && (alike > 1 || !hasWord) {
		return lineRef{}, c.Line
	}
	return found, number
}

// sameCode ignores indentation, which changes when code is wrapped in a block.
func sameCode(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// codeOf returns a line as a comment keeps it, which must come back the same through JSON.
func codeOf(line difftext.Line) string {
	code := strings.TrimSuffix(line.Text, "\r")
	if len(code) > codeBytes {
		return strings.ToValidUTF8(code[:codeBytes], "") + "…"
	}
	return strings.ToValidUTF8(code, "\ufffd")
}

// commentOn returns a comment with no id or text, on a line. Any but the start of a line of code stands for the whole file.
func (f *file) commentOn(line difftext.Line) model.Comment {
	if !line.Kind.IsCode() || line.Continues {
		return model.Comment{Path: f.Path}
	}
	return model.Comment{Path: f.Path, Line: line.Number(), Removed: line.Kind == difftext.Removed, Code: codeOf(line)}
}

// item is what the cursor can be on: a heading, a line or a comment.
type item struct {
	// line is the item's own or the one that its comment is under, and index is its place in the block.
	line    difftext.Line
	index   int
	comment *placed
	rows    []string
	// spaced says that its last row is the blank one between two files.
	spaced bool
}

// items reads a part, and lays out nothing.
func (f *file) items(part int) (items []item) {
	lines := []difftext.Line{{Kind: difftext.Header}}
	if part > 0 {
		lines = f.blocks[part-1].Lines()
	}
	for i, line := range lines {
		items = append(items, item{line: line, index: i})
		for c := range f.comments {
			if f.comments[c].under == (lineRef{part, i}) {
				items = append(items, item{line: line, index: i, comment: &f.comments[c]})
			}
		}
	}
	return items
}
