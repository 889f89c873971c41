// Package review is the screen that shows a session's whole diff, or the change
// that a request would make, and gathers comments on it into one message.
package review

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

// Binding opens this screen.
var Binding = keymap.Binding{Name: "review", Keys: []string{"v"}, Group: keymap.Looking, Hint: "review", Help: "Review the changes"}

const (
	noSession = "No session is selected"
	oldBridge = "This session's bridge is too old to show its diff; restart it with a newer agenttui"
)

type review struct {
	env     *screen.Env
	session session
	source  source
	draft   *draft
	doc     document
	// placed is the revision of the draft that the document shows.
	placed int

	files     list.List
	hideFiles bool
}

// session is the session under review, which may have exited.
type session struct {
	env *screen.Env
	// opened is the row that was selected. It is blank if none was.
	opened *rowset.Row
}

func (s session) id() rowset.ID { return rowset.ID{Machine: s.opened.Machine, Session: s.opened.Key()} }

// live returns the session's row as it is now, or nil if it has none.
func (s session) live() *rowset.Row { return s.env.Store.Rows.Find(s.id()) }

func (s session) row() *rowset.Row { return cmp.Or(s.live(), s.opened) }

func (s session) client() *bridgeclient.Client { return s.env.Store.Machine(s.opened.Machine).Client }

func (s session) reachable() bool { return s.opened.ID != "" && s.env.Store.Live(s.opened.Machine) }

// whyNoDiff says why the bridge cannot be asked for the session's diff, if it cannot.
func (s session) whyNoDiff() string {
	switch {
	case s.opened.ID == "":
		return noSession
	case !s.reachable():
		return "The session's bridge is lost, so nothing can be read until it is back"
	case s.env.Store.Lacks(s.opened.Machine, bridgeclient.FeatureWork):
		return oldBridge
	default:
		return ""
	}
}

// selected returns the selected row, or a blank one, and the request that it is shown with.
func selected(env *screen.Env) (*rowset.Row, model.RequestID) {
	if len(env.Stack.Views) == 0 {
		return &rowset.Row{}, ""
	}
	view := env.Stack.Current()
	row := view.Selected()
	if row == nil {
		return &rowset.Row{}, ""
	}
	if row.Record != nil {
		return row, row.Record.Request
	}
	if requests, ok := view.(screen.RequestView); ok && requests.SelectedRequest() != nil {
		return row, requests.SelectedRequest().ID
	}
	return row, ""
}

// New returns the screen, for what is selected.
func New(env *screen.Env) screen.Screen {
	row, request := selected(env)
	s := session{env, row}
	return &review{env: env, session: s, source: newSource(s, request), draft: openDraft(s), placed: -1}
}

// Off says why the screen cannot open on what is selected, if it cannot.
func Off(env *screen.Env) string {
	row, request := selected(env)
	why := session{env, row}.whyNoDiff()
	switch _, open := env.Stack.Top().(*review); {
	case open:
		return "The review is open already"
	case row.Refused:
		return "This report was refused, so it has no changes to review"
	case why == oldBridge && request != "":
		return ""
	default:
		return why
	}
}

// Sync implements [screen.Screen].
func (r *review) Sync(underDialog bool) tea.Cmd {
	calls := tea.Batch(r.source.sync(), r.draft.sync())
	// Under a dialog the cursor must stay on what the dialog is about.
	if !underDialog && (r.source.shown != r.doc.reading || r.draft.revision != r.placed) {
		r.doc.show(r.source.shown, r.draft.current())
		r.placed = r.draft.revision
	}
	return calls
}
