package review

import (
	"cmp"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const oldBridge = "This session's bridge is too old to show its diff; restart it with a newer agenttui"

// session is the session under review, which may have exited.
type session struct {
	env *screen.Env
	// opened is the row that was selected. It is blank if none was.
	opened *rowset.Row
}

// selected returns the selected session, and the request that it is shown with or whose record it is.
func selected(env *screen.Env) (session, model.RequestID) {
	row, request := env.Stack.Selection()
	if row = cmp.Or(row, &rowset.Row{}); row.Record != nil {
		request = row.Record.Request
	}
	return session{env, row}, request
}

func (s session) id() rowset.ID { return rowset.ID{Machine: s.opened.Machine, Session: s.opened.Key()} }

// live returns the session's row as it is now, or nil if it has none.
func (s session) live() *rowset.Row { return s.env.Store.Rows.Find(s.id()) }

func (s session) name() string { return s.env.Store.Name(cmp.Or(s.live(), s.opened)) }

func (s session) reachable() bool { return s.env.Store.Live(s.opened.Machine) }

// whyNoDiff says why the bridge cannot be asked for the session's diff, if it cannot.
func (s session) whyNoDiff() string {
	switch {
	case s.opened.ID == "":
		return "No session is selected"
	case !s.reachable():
		return "The session's bridge is lost, so nothing can be read until it is back"
	case s.env.Store.Lacks(s.opened.Machine, bridgeclient.FeatureWork):
		return oldBridge
	default:
		return ""
	}
}

// whyNotSend says why the session cannot take a message now, if it cannot.
func (s session) whyNotSend() string { return s.env.Store.Messages.WhyNot(s.id()) }
