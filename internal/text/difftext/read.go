// Package difftext is the one way that a diff is read. It takes git's format and
// the agents' own, and rejects nothing: what it does not know, it passes on as it is.
package difftext

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agenttui/agenttui/internal/text/lazy"
)

// pieceBytes is the most of one line that is read at once, so that a line of megabytes is laid out only where it is in view.
const pieceBytes = 8 << 10

var hunkHeader = lazy.Regexp(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)

// Kind says what a line of a diff is.
type Kind int

// The kinds.
const (
	Other  Kind = iota // such as the remark that a file ends with no newline
	Header             // it is part of what starts a file
	Hunk               // it starts a hunk
	Context
	Added
	Removed
)

// IsCode reports whether lines of this kind are lines of a file.
func (k Kind) IsCode() bool { return k >= Context }

// Line is one line of a diff, or a piece of a very long one.
type Line struct {
	Kind Kind
	// Old and New are its numbers in the two files. Each is zero if it is not in that file, or the diff does not say.
	Old, New int
	// Text is foreign text. It lacks the line feed, and the sign of a line of code.
	Text string
	// Continues says that it is a later piece of the line before.
	Continues bool
}

// Number is the line's number in the new file, or in the old one if it was removed.
func (l Line) Number() int {
	if l.Kind == Removed {
		return l.Old
	}
	return l.New
}

// reader is a place in a diff. A copy of it reads on from the same place.
type reader struct {
	rest string
	// path is the file that the latest header named.
	path string
	// applyPatch says that a header was in that tool's format, whose hunks have no lengths. A line
	// that then looks like one of git's headers is a line of the file.
	applyPatch bool
	// oldLine and newLine number the next line, and are zero in a hunk that has no numbers.
	oldLine, newLine int
	// left is how many more lines the hunk has, on both sides together.
	left int
	// last is the latest line, and cut says that some of it is still to be read.
	last Line
	cut  bool
}

func (r *reader) next() Line {
	continues, whole := r.cut, r.rest
	text := r.take()
	if continues {
		r.last.Text, r.last.Continues = text, true
	} else {
		r.last = r.classify(text, whole)
	}
	return r.last
}

// take returns the next line, or as much of it as makes a piece.
func (r *reader) take() (text string) {
	end := strings.IndexByte(r.rest[:min(len(r.rest), pieceBytes+1)], '\n')
	if r.cut = end < 0 && len(r.rest) > pieceBytes; r.cut {
		for end = pieceBytes; end > pieceBytes-utf8.UTFMax && !utf8.RuneStart(r.rest[end]); {
			end--
		}
		text, r.rest = r.rest[:end], r.rest[end:]
		return text
	}
	text, r.rest, _ = strings.Cut(r.rest, "\n")
	return text
}

// classify tells what a line is. whole is the diff from that line on.
func (r *reader) classify(text, whole string) Line {
	if r.left <= 0 && r.readHeader(text, whole) {
		return Line{Kind: Header, Text: text}
	}
	switch {
	case text == "" || text[0] == ' ':
		r.left -= 2
		return Line{Kind: Context, Old: count(&r.oldLine), New: count(&r.newLine), Text: text[min(len(text), 1):]}
	case text[0] == '+':
		r.left--
		return Line{Kind: Added, New: count(&r.newLine), Text: text[1:]}
	case text[0] == '-':
		r.left--
		return Line{Kind: Removed, Old: count(&r.oldLine), Text: text[1:]}
	case strings.HasPrefix(text, "@@"):
		r.readHunk(text)
		return Line{Kind: Hunk, Old: r.oldLine, New: r.newLine, Text: text}
	default:
		return Line{Text: text}
	}
}

// count returns a line's number and moves it on, unless lines have none.
func count(number *int) int {
	if *number == 0 {
		return 0
	}
	*number++
	return *number - 1
}

// HunkNumbers returns the start of a hunk's first line, as far as it gives the hunk's place, or nothing if it does not.
func HunkNumbers(text string) string { return hunkHeader().FindString(text) }

func (r *reader) readHunk(text string) {
	r.oldLine, r.newLine, r.left = 0, 0, 0
	match := hunkHeader().FindStringSubmatch(text)
	if match == nil {
		return
	}
	number := func(digits string) int {
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return 1 // a length of one is left out
	}
	r.oldLine, r.newLine, r.left = number(match[1]), number(match[3]), number(match[2])+number(match[4])
}

// readHeader reports whether a line is part of a file's header, and notes the file that it names.
func (r *reader) readHeader(text, whole string) bool {
	switch path, _, found := patchHeader(text); {
	case found:
		r.path, r.applyPatch = path, true
	case r.applyPatch:
		return false
	case strings.HasPrefix(text, "diff --git "), strings.HasPrefix(text, "Index: "):
	case strings.HasPrefix(text, "--- ") && WithoutNames(whole) != whole:
		r.path = namedPath(text, "a/")
	case strings.HasPrefix(text, "+++ ") && r.last.Kind == Header && strings.HasPrefix(r.last.Text, "--- "):
		if path := namedPath(text, "b/"); path != "/dev/null" {
			r.path = path
		}
	default:
		return false
	}
	r.oldLine, r.newLine = 0, 0
	return true
}

func namedPath(line, prefix string) string {
	path, _, _ := strings.Cut(line[len("--- "):], "\t")
	return strings.TrimPrefix(strings.TrimSpace(path), prefix)
}

// WithoutNames returns a diff without the two lines at its start that name the old and the new file.
func WithoutNames(patch string) string {
	if !strings.HasPrefix(patch, "--- ") {
		return patch
	}
	if lines := strings.SplitN(patch, "\n", 3); len(lines) == 3 && strings.HasPrefix(lines[1], "+++ ") && strings.HasPrefix(lines[2], "@@") {
		return lines[2]
	}
	return patch
}

// Hunks returns git's diff of one file without its header.
func Hunks(patch string) string {
	if strings.HasPrefix(patch, "@@ ") {
		return patch
	}
	if at := strings.Index(patch, "\n@@ "); at >= 0 {
		return patch[at+1:]
	}
	return ""
}
