package store

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// Drafts has the draft of each session that is under review, or whose bridge has yet to take a
// change to it. So closing a review loses no comment, and a bridge that comes back is told what it missed.
type Drafts struct {
	store *Store
	all   []*Draft
}

// Open returns a session's draft, which is read afresh, and kept at least until [Draft.Close].
func (d *Drafts) Open(session rowset.ID) *Draft {
	if session.Session.ID == "" { // a screen that is built only for its keys
		return &Draft{store: d.store}
	}
	at := slices.IndexFunc(d.all, func(draft *Draft) bool { return draft.session == session })
	if at < 0 {
		at, d.all = len(d.all), append(d.all, &Draft{store: d.store, session: session})
	}
	d.all[at].open = true
	d.all[at].Refresh()
	return d.all[at]
}

// Sync starts the calls that are due, and lets go of the drafts that nobody needs. It follows each message.
func (d *Drafts) Sync() tea.Cmd {
	var calls []tea.Cmd
	for _, draft := range d.all {
		calls = append(calls, draft.sync())
	}
	d.all = slices.DeleteFunc(d.all, func(draft *Draft) bool { return !draft.open && !draft.sending && len(draft.edits) == 0 })
	return tea.Batch(calls...)
}

// Saving reports whether any change is on its way to a bridge, or about to be.
func (d *Drafts) Saving() bool {
	return slices.ContainsFunc(d.all, func(draft *Draft) bool { return draft.sending || draft.nextEdit() != nil })
}

// Behind returns the drafts whose bridges do not have their comments as they stand.
func (d *Drafts) Behind() []*Draft {
	return slices.DeleteFunc(slices.Clone(d.all), func(draft *Draft) bool { return !draft.Behind() })
}
