// Package conversation is the screen that shows what was said and done in a session.
// Its keys change only what it shows, or open the dialogs for a message.
package conversation

import (
	"cmp"
	"runtime/debug"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

// Binding opens this screen.
var Binding = keymap.Binding{Name: "conversation", Keys: []string{"c"}, Group: keymap.Looking, Hint: "conversation", Help: "Read the conversation"}

const olderBridge = "This session's bridge is too old to show conversations. Upgrade agenttui there, and restart its bridge"

// source says whose conversation a screen shows.
type source struct {
	// row is the session's own, even if the screen was opened from History or the Timeline.
	row      rowset.ID
	subagent string
	// title is safe.
	title string
}

type reader struct {
	env *screen.Env
	source
	list    *listing
	loader  *loader
	request waiting
}

// New returns the screen, on the selected row.
func New(env *screen.Env) screen.Screen {
	row, request := env.Stack.Selection()
	if row == nil {
		return newReader(env, source{})
	}
	r := newReader(env, source{
		row:   rowset.ID{Machine: row.Machine, Session: row.Key()},
		title: env.Store.Name(row),
	})
	r.request.chosen = request
	if row.Record != nil {
		r.loader.start(r.seekRecord(*row.Record))
	}
	return r
}

func newReader(env *screen.Env, from source) *reader {
	list := newListing()
	return &reader{env: env, source: from, list: list, loader: &loader{env: env, source: from, list: list}}
}

// Off says why the screen cannot open on what is selected, if it cannot.
func Off(env *screen.Env) string {
	switch row, _ := env.Stack.Selection(); {
	case row == nil || row.ID == "":
		return "Select a session to read its conversation"
	case Is(env.Stack.Top()):
		return "This is the conversation"
	case row.Refused:
		return "A refused report has no conversation"
	case env.Store.Lacks(row.Machine, bridgeclient.FeatureWork):
		return olderBridge
	case !env.Store.Live(row.Machine):
		return "The conversation cannot be read until its bridge is back"
	default:
		return ""
	}
}

// Is reports whether a screen is this one.
func Is(s screen.Screen) bool {
	_, is := s.(*reader)
	return is
}

// Sync implements [screen.Screen].
func (r *reader) Sync(bool) tea.Cmd {
	if r.row.Session.ID == "" {
		return nil
	}
	row := r.env.Store.Rows.Find(r.row)
	detail := r.request.sync(r.env, row, r.subagent != "", r.list.wait)
	return tea.Batch(detail, r.loader.sync(row))
}

// enterSubagent opens the conversation of the subagent that the selected call started.
func (r *reader) enterSubagent() {
	call := r.list.selected().Tool
	inner := newReader(r.env, source{row: r.row, subagent: call.Subagent, title: r.title + " › " + paint.Line(cmp.Or(call.Subject, call.Name))})
	inner.request.chosen = r.request.chosen
	r.env.Stack.Open(inner)
}

// back undoes the innermost thing that is under way or open.
func (r *reader) back() {
	switch {
	case r.loader.seek != nil:
		r.loader.stop()
	case r.list.query != nil:
		r.list.search(nil)
	default:
		r.env.Stack.Close(r)
	}
}

// Closed implements [screen.Closer]. It empties the screen, since the last frame or a late reply may still refer to it.
func (r *reader) Closed() {
	r.loader.stop()
	large := r.list.thread.Large()
	r.list.clear()
	if r.request = (waiting{}); large {
		go debug.FreeOSMemory()
	}
}
