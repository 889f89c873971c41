// Package review is the screen that shows a session's whole diff, or the change
// that a request would make, and gathers comments on it into one message.
package review

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
)

// Binding opens this screen.
var Binding = keymap.Binding{Name: "review", Keys: []string{"v"}, Group: keymap.Looking, Hint: "review", Help: "Review the changes"}

type review struct {
	env     *screen.Env
	session session
	source  source
	draft   *store.Draft
	doc     document
	// placed is the revision of the draft that the document shows.
	placed int

	files     list.List
	hideFiles bool
}

// New returns the screen, for what is selected.
func New(env *screen.Env) screen.Screen {
	s, request := selected(env)
	return &review{env: env, session: s, source: newSource(s, request), draft: env.Store.Drafts.Open(s.id()), placed: -1}
}

// Is reports whether a screen is this one.
func Is(s screen.Screen) bool {
	_, is := s.(*review)
	return is
}

// Off says why the screen cannot open on what is selected, if it cannot.
func Off(env *screen.Env) string {
	s, request := selected(env)
	switch why := s.whyNoDiff(); {
	case Is(env.Stack.Top()):
		return "The review is open already"
	case s.opened.Refused:
		return "This report was refused, so it has no changes to review"
	case why == oldBridge && request != "":
		return ""
	default:
		return why
	}
}

// Sync implements [screen.Screen].
func (r *review) Sync(underDialog bool) tea.Cmd {
	call := r.source.sync()
	// Under a dialog the cursor must stay on what the dialog is about.
	if !underDialog && (r.source.shown != r.doc.reading || r.draft.Revision() != r.placed) {
		r.doc.show(r.source.shown, r.draft.Current())
		r.placed = r.draft.Revision()
	}
	return call
}

// Closed implements [screen.Closer]. It records the look, so that next time "since the last look" means since this visit.
func (r *review) Closed() {
	if r.draft.Close(r.source.look); r.draft.Behind() && !r.session.reachable() {
		r.env.Notice.Warn("Some comments are not saved. They will be once their bridge is back")
	}
}
