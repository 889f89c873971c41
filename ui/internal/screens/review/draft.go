package review

import (
	"context"
	"maps"
	"slices"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// unsaved has each draft that its bridge is behind on, by [draftKey], so that closing the screen loses no comment.
var unsaved sync.Map

type draftKey struct {
	env     *screen.Env
	session rowset.ID
}

// draft is the bridge's copy of a review, and the changes that it has yet to take. It makes one call at a time, so they arrive in order.
type draft struct {
	session session
	saved   model.Review
	edits   []*edit
	// revision changes whenever [draft.current] does.
	revision int
	// due says that the bridge's copy is to be read, and busy that a call is under way.
	due, busy bool
	wasLost   bool
	// sending says that its comments are on their way to the agent.
	sending bool
}

// edit is one change, to one comment or to one file's mark.
type edit struct {
	comment model.CommentID
	path    string
	change  model.ReviewChange
	failed  bool
}

// state is a review as the person has left it.
type state struct {
	comments []comment
	viewed   map[string]string
}

type comment struct {
	model.Comment
	unsaved bool
}

func openDraft(s session) *draft {
	kept, _ := unsaved.Load(draftKey{s.env, s.id()})
	if d, found := kept.(*draft); found {
		d.retry()
		return d
	}
	return &draft{session: s, due: true}
}

func (d *draft) current() state {
	now := state{viewed: map[string]string{}}
	maps.Copy(now.viewed, d.saved.Viewed)
	for _, saved := range d.saved.Comments {
		now.comments = append(now.comments, comment{Comment: saved})
	}
	for _, e := range d.edits {
		maps.Copy(now.viewed, e.change.Viewed)
		now.comments = slices.DeleteFunc(now.comments, func(c comment) bool { return c.ID == e.comment })
		for _, written := range e.change.Save {
			now.comments = append(now.comments, comment{written, e.failed})
		}
	}
	return now
}

func (d *draft) save(c model.Comment) {
	d.add(&edit{comment: c.ID, change: model.ReviewChange{Save: []model.Comment{c}}})
}

func (d *draft) remove(id model.CommentID) {
	d.add(&edit{comment: id, change: model.ReviewChange{Remove: []model.CommentID{id}}})
}

func (d *draft) markViewed(path, digest string) {
	d.add(&edit{path: path, change: model.ReviewChange{Viewed: map[string]string{path: digest}}})
}

func (d *draft) add(next *edit) {
	d.edits = append(slices.DeleteFunc(d.edits, func(e *edit) bool { return e.comment == next.comment && e.path == next.path }), next)
	d.revision++
}

// keep makes the draft outlast its screen for as long as it has anything to tell the bridge.
func (d *draft) keep() {
	if key := (draftKey{d.session.env, d.session.id()}); len(d.edits) > 0 || d.sending {
		unsaved.Store(key, d)
	} else {
		unsaved.CompareAndDelete(key, d)
	}
}

// behind reports whether the bridge lacks a comment.
func (d *draft) behind() bool {
	return slices.ContainsFunc(d.edits, func(e *edit) bool { return e.change.Save != nil })
}

// retry reads the bridge's copy again, and sends again what it did not take.
func (d *draft) retry() {
	for _, e := range d.edits {
		e.failed = false
	}
	d.due = true
	d.revision++
}

// sync starts the next call, if one is due. Each call starts the one after it, so they go on when the screen has closed.
func (d *draft) sync() tea.Cmd {
	d.keep()
	lost := !d.session.reachable()
	if d.wasLost && !lost {
		d.retry()
	}
	d.wasLost = lost
	next := slices.IndexFunc(d.edits, func(e *edit) bool { return !e.failed })
	switch {
	case d.busy:
		return nil
	case next >= 0 && lost:
		d.edits[next].failed = true
		d.revision++
		return d.sync()
	case next >= 0:
		return d.write(d.edits[next])
	case d.due && d.session.whyNoDiff() == "":
		return d.read()
	default:
		return nil
	}
}

func (d *draft) read() tea.Cmd {
	client, key := d.session.client(), d.session.opened.Key()
	d.due = false
	return d.call(func(ctx context.Context) (model.Review, error) { return client.Review(ctx, key) }, func(err error) {
		if err != nil {
			d.session.env.Notice.Fail("Cannot read the comments", err)
		}
	})
}

func (d *draft) write(e *edit) tea.Cmd {
	client, key, change := d.session.client(), d.session.opened.Key(), e.change
	return d.call(func(ctx context.Context) (model.Review, error) { return client.ChangeReview(ctx, key, change) }, func(err error) {
		if e.failed = err != nil; e.failed {
			d.session.env.Notice.Fail("Not saved, but kept while this dashboard runs", err)
		} else {
			d.edits = slices.DeleteFunc(d.edits, func(other *edit) bool { return other == e })
		}
	})
}

func (d *draft) call(do func(context.Context) (model.Review, error), done func(error)) tea.Cmd {
	d.busy = true
	return loop.Call(d.session.env.Loop, do, func(got model.Review, err error) tea.Cmd {
		if err == nil {
			d.saved = got
		}
		done(err)
		d.busy = false
		d.revision++
		return d.sync()
	})
}
