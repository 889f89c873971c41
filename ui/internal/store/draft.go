package store

import (
	"maps"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// Draft is the bridge's copy of a session's review, and the changes that the bridge has yet to take.
type Draft struct {
	store   *Store
	session rowset.ID
	// open says that a screen shows it.
	open bool

	saved    model.Review
	edits    []*edit
	revision int

	// due says that the bridge's copy is to be read, and busy that a call is under way.
	due, busy    bool
	reconnection Reconnection
	sending      bool
	sendErr      error
}

// edit is one change: to a comment, to a file's mark, or with neither to the last look.
type edit struct {
	comment model.CommentID
	path    string
	change  model.ReviewChange
	failed  bool
}

// Review is a review as the person has left it.
type Review struct {
	Comments []Comment
	// Viewed has the digest of each path that is marked.
	Viewed map[string]string
}

// Comment is a comment of a draft. Unsaved says that the bridge could not take it.
type Comment struct {
	model.Comment
	Unsaved bool
}

// Current returns the bridge's copy with every change applied.
func (d *Draft) Current() Review {
	now := Review{Viewed: map[string]string{}}
	maps.Copy(now.Viewed, d.saved.Viewed)
	for _, saved := range d.saved.Comments {
		now.Comments = append(now.Comments, Comment{Comment: saved})
	}
	for _, e := range d.edits {
		maps.Copy(now.Viewed, e.change.Viewed)
		now.Comments = slices.DeleteFunc(now.Comments, func(c Comment) bool { return c.ID == e.comment })
		for _, written := range e.change.Save {
			now.Comments = append(now.Comments, Comment{written, e.failed})
		}
	}
	return now
}

// Revision changes whenever [Draft.Current] may have.
func (d *Draft) Revision() int { return d.revision }

// Looked is when the last look was by the bridge's clock, or zero.
func (d *Draft) Looked() time.Time { return d.saved.Looked }

// Save adds a comment, or replaces the one with its id.
func (d *Draft) Save(c model.Comment) {
	d.add(&edit{comment: c.ID, change: model.ReviewChange{Save: []model.Comment{c}}})
}

// Remove deletes a comment.
func (d *Draft) Remove(id model.CommentID) {
	d.add(&edit{comment: id, change: model.ReviewChange{Remove: []model.CommentID{id}}})
}

// MarkViewed marks a file as it is with this digest, or with none takes the mark off.
func (d *Draft) MarkViewed(path, digest string) {
	d.add(&edit{path: path, change: model.ReviewChange{Viewed: map[string]string{path: digest}}})
}

// Close ends a visit. look is the state of the files that it showed, if it showed any.
func (d *Draft) Close(look model.LookID) {
	if d.open = false; look != "" {
		d.add(&edit{change: model.ReviewChange{Look: look}})
	}
}

// add takes the place of any earlier change to the same thing.
func (d *Draft) add(next *edit) {
	d.edits = append(slices.DeleteFunc(d.edits, func(e *edit) bool { return e.comment == next.comment && e.path == next.path }), next)
	d.revision++
}

// Refresh sends again what the bridge did not take, and then reads its copy again.
func (d *Draft) Refresh() {
	for _, e := range d.edits {
		e.failed = false
	}
	d.due = true
	d.revision++
}

// Settled reports whether no call is due or under way.
func (d *Draft) Settled() bool { return !d.due && !d.busy }

// Behind reports whether the bridge lacks a comment, or has one that was deleted or may have been sent.
func (d *Draft) Behind() bool {
	return d.sending || slices.ContainsFunc(d.edits, func(e *edit) bool { return e.comment != "" })
}
