package review

import (
	"slices"

	"github.com/agenttui/agenttui/internal/text/difftext"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// document is the files of a diff with their comments, and a cursor in them.
// A part is read and laid out only when the cursor or the view comes to it.
type document struct {
	reading *reading
	files   []*file
	// comments and viewed count those of all the files.
	comments, viewed int
	// size is that of all the files' lines, and nameWidth that of the longest name.
	size, nameWidth int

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
func (d *document) show(read *reading, review store.Review) {
	if read == nil {
		return
	}
	var was model.Comment
	var wasOn *placed
	if f := d.file(); f != nil {
		was, wasOn = f.commentOn(d.item().line), d.item().comment
	}
	if read != d.reading {
		d.reading, d.files, d.size, d.nameWidth = read, make([]*file, len(read.files)), 0, 0
		for i := range read.files {
			d.files[i] = &file{File: read.files[i], narrowed: read.scope == sinceLook, offset: d.size}
			d.size, d.nameWidth = d.size+len(read.files[i].Text), max(d.nameWidth, paint.Width(d.files[i].name()))
		}
	}
	if read.scope == oneRequest {
		review = store.Review{}
	}
	d.apply(review)
	d.laid = nil
	d.returnTo(was, wasOn)
}

// apply marks the files that were viewed as they are now, and places the comments.
func (d *document) apply(review store.Review) {
	d.files, d.viewed, d.comments = d.files[:len(d.reading.files)], 0, len(review.Comments)
	for _, f := range d.files {
		if f.comments, f.viewed = nil, f.Digest != "" && review.Viewed[f.Path] == f.Digest; f.viewed {
			d.viewed++
		}
	}
	for _, c := range review.Comments {
		at := d.index(c.Path)
		if at < 0 {
			at, d.files = len(d.files), append(d.files, &file{File: difftext.File{FileDiff: model.FileDiff{Path: c.Path}}, absent: true, offset: d.size})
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
	if line.Line == 0 && comment == nil && at == d.at.file && d.at.part < d.files[at].parts() {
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
