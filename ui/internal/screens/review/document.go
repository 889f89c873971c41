package review

import (
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/diff"
	"github.com/agenttui/agenttui/ui/internal/page"
)

// keptParts is how many parts stay laid out. Each has dozens of rows, so this covers any screen.
const keptParts = 256

// document is the files of a diff with their comments, and a cursor in them.
// A part is read and laid out only when the cursor or the view comes to it.
type document struct {
	reading *reading
	files   []*file
	// comments and viewed count those of all the files.
	comments, viewed int

	at spot
	// y is the row of the view that the cursor is on. The view has no other position.
	y, height int

	layout page.Layout
	laid   map[partRef][]item
}

type partRef struct{ file, part int }

// spot is one row of the document.
type spot struct {
	partRef
	item, row int
}

// show takes in another reading or another state of the review, and keeps the cursor on its line.
func (d *document) show(read *reading, review state) {
	if read == nil {
		return
	}
	var was model.Comment
	var wasOn *placed
	if f := d.file(); f != nil {
		was, wasOn = f.commentOn(d.item().line), d.item().comment
	}
	if read != d.reading {
		d.reading, d.files = read, make([]*file, len(read.files))
		for i := range read.files {
			d.files[i] = &file{File: read.files[i]}
		}
	}
	if read.scope == oneRequest {
		review = state{}
	}
	d.apply(review)
	d.laid = nil
	d.returnTo(was, wasOn)
}

// apply marks the files that were viewed as they are now, and places the comments.
func (d *document) apply(review state) {
	d.files, d.viewed, d.comments = d.files[:len(d.reading.files)], 0, len(review.comments)
	for _, f := range d.files {
		if f.comments, f.viewed = nil, f.Digest != "" && review.viewed[f.Path] == f.Digest; f.viewed {
			d.viewed++
		}
	}
	for _, c := range review.comments {
		at := d.index(c.Path)
		if at < 0 {
			at, d.files = len(d.files), append(d.files, &file{File: diff.File{FileDiff: model.FileDiff{Path: c.Path}}, absent: true})
		}
		d.files[at].place(c)
	}
}

// index finds a file by its name, or else by the name that it had.
func (d *document) index(path string) int {
	if at := slices.IndexFunc(d.files, func(f *file) bool { return f.Path == path }); at >= 0 {
		return at
	}
	return slices.IndexFunc(d.files, func(f *file) bool { return f.OldPath == path && path != "" })
}

// returnTo puts the cursor back on a line, or on its comment if it was on one that is still there.
func (d *document) returnTo(line model.Comment, comment *placed) {
	at := d.index(line.Path)
	if at < 0 {
		d.at, d.y = spot{}, 0
		return
	}
	ref, _ := d.files[at].find(line)
	if ref == (lineRef{}) && line.Line == 0 && at == d.at.file && d.at.part < d.files[at].parts() && comment == nil {
		d.at.item, d.at.row = min(d.at.item, len(d.files[at].items(d.at.part))-1), 0 // a hunk's header has no code to find it by
		return
	}
	d.at = spot{partRef: partRef{at, ref.part}}
	for i, it := range d.files[at].items(ref.part) {
		if it.index == ref.line && (it.comment == nil || comment != nil && it.comment.ID == comment.ID) {
			d.at.item = i
		}
	}
}

// file returns the file with the cursor, or nil if there are none.
func (d *document) file() *file {
	if len(d.files) == 0 {
		return nil
	}
	return d.files[d.at.file]
}

// item returns what the cursor is on, or a blank item if there are no files.
func (d *document) item() item {
	if len(d.files) == 0 {
		return item{}
	}
	if items, found := d.laid[d.at.partRef]; found {
		return items[d.at.item]
	}
	return d.file().items(d.at.part)[d.at.item]
}

// resize sets the room that the document is drawn in.
func (d *document) resize(layout page.Layout, height int) {
	if d.height = height; layout != d.layout {
		d.layout, d.laid, d.at.row = layout, nil, 0
	}
}

// part returns a part's items, laid out. Each has at least one row.
func (d *document) part(ref partRef) []item {
	if items, found := d.laid[ref]; found {
		return items
	}
	if d.laid == nil || len(d.laid) >= keptParts {
		d.laid = map[partRef][]item{}
	}
	d.laid[ref] = d.layOut(ref)
	return d.laid[ref]
}

// beside returns the next part, or the previous one.
func (d *document) beside(ref partRef, by int) (next partRef, found bool) {
	switch ref.part += by; {
	case ref.part < 0 && ref.file > 0:
		return partRef{ref.file - 1, d.files[ref.file-1].parts() - 1}, true
	case ref.part == d.files[ref.file].parts():
		return partRef{ref.file + 1, 0}, ref.file+1 < len(d.files)
	default:
		return ref, ref.part >= 0
	}
}

// step returns the next row, or the previous one.
func (d *document) step(s spot, by int) (next spot, found bool) {
	next, items := s, d.part(s.partRef)
	if next.row += by; next.row >= 0 && next.row < len(items[s.item].rows) {
		return next, true
	}
	if next.item += by; next.item < 0 || next.item == len(items) {
		if next.partRef, found = d.beside(s.partRef, by); !found {
			return s, false
		}
		if items, next.item = d.part(next.partRef), 0; by < 0 {
			next.item = len(items) - 1
		}
	}
	if next.row = 0; by < 0 {
		next.row = len(items[next.item].rows) - 1
	}
	return next, true
}

// walk returns up to so many rows on one side of a spot, nearest first.
func (d *document) walk(from spot, by, count int) (spots []spot) {
	for found := true; len(spots) < count; {
		if from, found = d.step(from, by); !found {
			break
		}
		spots = append(spots, from)
	}
	return spots
}

// window returns the rows in view. It fills the view from above when the end is near.
func (d *document) window() []spot {
	if len(d.files) == 0 || d.height <= 0 {
		return nil
	}
	above := d.walk(d.at, -1, min(d.y, d.height-1))
	below := d.walk(d.at, 1, d.height-1-len(above))
	above = d.walk(d.at, -1, d.height-1-len(below))
	d.y = len(above)
	slices.Reverse(above)
	return slices.Concat(above, []spot{d.at}, below)
}
