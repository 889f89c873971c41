package conversation

import (
	"slices"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/items"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation/thread"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// firstWidth is for a page that comes while the terminal is too small for any frame.
const firstWidth = 80

// listing is the rows that have been read, and the person's place among them.
type listing struct {
	thread thread.Thread
	rows   thread.Rows
	feed   scroll.Feed
	// lastPrompt is the row at which the latest turn begins.
	lastPrompt int
	// nameWidth only grows, so that the subjects do not move to and fro as pages come and go.
	nameWidth int
	// asked is the request that the rows end with, if any.
	asked *asked
	// unseen counts the items that have come since the end was last in view.
	unseen int

	query *items.Query
	// found is the line of the match that the search last went to.
	found match

	layout items.Layout
	// laid are the rows that were laid out since the last frame began, and earlier those of the frame before.
	laid, earlier map[int]laidRow
}

type match struct {
	entry *thread.Entry
	line  int
}

func newListing() *listing {
	l := &listing{layout: items.Layout{Layout: page.Layout{Theme: &paint.Theme{}, Width: firstWidth}}}
	l.clear()
	return l
}

func (l *listing) clear() {
	*l = listing{layout: l.layout, feed: scroll.Feed{Items: l}}
	l.forgetLines()
}

// selected returns the row under the cursor. With none, it is a row of no kind.
func (l *listing) selected() thread.Row {
	if l.feed.At >= len(l.rows) {
		return thread.Row{Entry: &thread.Entry{}}
	}
	return l.rows[l.feed.At]
}

func (l *listing) isAsked(row thread.Row) bool { return l.asked != nil && row.Entry == &l.asked.entry }

// following reports whether the view is at the very end of the conversation, and stays there.
func (l *listing) following() bool { return l.feed.Following() && !l.thread.More }

// regroup lists the rows afresh, and keeps the view on those that it was on.
func (l *listing) regroup() {
	before, entries := l.rows, l.thread.Entries()
	if l.asked != nil && l.thread.Loaded() && !l.thread.More {
		entries = l.asked.end(entries)
	}
	l.rows, l.lastPrompt = thread.Group(entries), 0
	l.nameWidth = max(l.nameWidth, items.NameWidth(l.rows))
	for i, row := range l.rows {
		if row.Kind == model.ItemPrompt {
			l.lastPrompt = i
		}
	}
	l.forgetLines()
	l.feed.Renumber(func(index int) (int, bool) {
		if index >= len(before) {
			return 0, false
		}
		if now := l.rows.Again(before[index]); now >= 0 {
			return now, true
		}
		return len(l.rows), false
	})
}

// wait makes the rows end with a request, or with none.
func (l *listing) wait(request *asked) {
	l.asked = request
	l.regroup()
}

// replace shows one page in place of all others, at its end.
func (l *listing) replace(got model.Conversation) {
	l.thread.Replace(got)
	l.rows, l.unseen = nil, 0
	l.feed.Follow()
	l.regroup()
}

func (l *listing) prepend(got model.Conversation) {
	l.thread.Prepend(got)
	l.regroup()
}

// append adds a newer page. live says that the thread had reached the end before it.
func (l *listing) append(got model.Conversation, live bool) {
	const foldable = 6 // about how many rows a longer run would take the place of
	if !live {
		l.feed.Stay()
	}
	apart := !live || !l.feed.Following() && l.feed.Bottom()+foldable >= len(l.rows)
	if added := l.thread.Append(got, apart); live {
		l.unseen += added
	}
	if len(got.Items) > 0 || l.asked != nil {
		l.regroup()
	}
}

// trim lets go of pages far from the view. It keeps more rows than the loader reads
// ahead, since else the two would take turns for ever.
func (l *listing) trim() {
	if len(l.rows) == 0 {
		return
	}
	first, last := max(l.feed.Top()-l.ahead()-1, 0), min(l.feed.Bottom()+l.ahead()+1, len(l.rows)-1)
	if l.thread.Trim(l.rows[first].Entry, l.rows[last].Last()) {
		l.regroup()
	}
}

// ahead is how many rows beyond the view are read before they are needed.
func (l *listing) ahead() int { return l.feed.Height()/2 + 1 }

// unfold opens or closes the selected row.
func (l *listing) unfold(open bool) {
	l.selected().Unfold(open)
	l.feed.Stay()
	l.regroup()
	l.feed.Uncover()
}

// unfoldAll opens or closes every row, and keeps the selected one in view.
func (l *listing) unfoldAll(open bool) {
	row := l.selected()
	l.thread.UnfoldAll(open)
	if l.regroup(); !l.feed.Following() {
		l.feed.Reveal(scroll.Place{Item: max(l.rows.Again(row), 0)}, l.feed.Height()/3)
	}
}

// expose returns the index of an entry's own row, once it has unfolded any run that hides it.
// It returns -1 for an entry that is not listed.
func (l *listing) expose(entry *thread.Entry) int {
	l.feed.Stay()
	if at := l.rows.Find(entry); at >= 0 && l.rows[at].Run != nil {
		l.rows[at].Unfold(true)
	}
	l.regroup()
	return l.rows.Find(entry)
}

// next returns the first entry that is wanted, from a row on in a direction, or nil.
func (l *listing) next(from, direction int, wanted func(model.Item) bool) *thread.Entry {
	for at := from; at >= 0 && at < len(l.rows); at += direction {
		entries := slices.Clone(l.rows[at].Entries())
		if direction < 0 {
			slices.Reverse(entries)
		}
		if i := slices.IndexFunc(entries, func(e *thread.Entry) bool { return wanted(e.Item) }); i >= 0 {
			return entries[i]
		}
	}
	return nil
}
