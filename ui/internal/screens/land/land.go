// Package land is the dialog that lands or discards a worktree's work.
package land

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/operation"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
)

// Binding opens it.
var Binding = keymap.Binding{Name: "land", Keys: []string{"W"}, Group: keymap.Sessions, Hint: "land", Help: "Land or discard the worktree's work"}

// Action returns the action that opens it for a session, which may have exited. The row is nil if none is selected.
func Action(env *screen.Env, row *rowset.Row) screen.Action {
	if row == nil || row.ID == "" {
		return screen.Action{Binding: Binding, Off: "No session is selected"}
	}
	s := session{env: env, opened: row}
	return screen.Action{Binding: Binding, Needs: keyguard.NoTyping, Off: cmp.Or(env.Stack.WhyNotOne(), s.whyNoLanding()), Run: func() tea.Cmd {
		d := &landDialog{Base: dialog.Over(env), session: s, name: env.Store.Name(cmp.Or(s.live(), row))}
		env.Stack.Open(d)
		return d.look()
	}}
}

// stage is what the dialog is doing.
type stage int

const (
	looking stage = iota
	choosing
	confirmingDiscard
	ordering
	// removed is the last stage: the worktree has gone, and only the result is shown.
	removed
)

type landDialog struct {
	dialog.Base
	session session
	name    string
	pager   screen.Pager

	stage stage
	// work is the operation that runs, while looking or ordering.
	work *operation.Operation
	// landing is nil until the bridge has told it, and lookFailure says why it has not.
	landing     *model.Landing
	lookFailure string
	// lookedAt is the session's state as the latest look began.
	lookedAt     model.State
	reconnection store.Reconnection
	// message is the commit message that was last typed, so that a failure does not lose it.
	message string
	// outcome is that of the latest order.
	outcome outcome
	closed  bool
}

// Sync looks again once the session's turn has begun or ended, or its bridge is back.
func (d *landDialog) Sync(underDialog bool) tea.Cmd {
	beneath := d.Beneath.Sync(true)
	mayLook := d.stage == choosing && !underDialog && d.session.whyLost() == ""
	if mayLook && (d.reconnected() || d.session.state() != d.lookedAt) {
		return tea.Batch(beneath, d.look())
	}
	return beneath
}

func (d *landDialog) reconnected() bool {
	return d.reconnection.Happened(d.Env.Store, d.session.opened.Machine)
}

// leave closes the dialog. Once the worktree has gone, so do the session's screens beneath, such as its review.
func (d *landDialog) leave() {
	stack := d.Env.Stack
	if row, _ := stack.Selection(); d.stage == removed && row != nil && row.Ref() == d.session.opened.Ref() {
		stack.CloseAll()
	} else {
		stack.Close(d)
	}
}

// Closed implements [screen.Closer]. An order goes on, and brings the dialog back when it ends.
func (d *landDialog) Closed() {
	if d.closed = true; d.stage == looking {
		d.work.Cancel()
	}
}

// session is the session whose worktree it is.
type session struct {
	env *screen.Env
	// opened is the row that was selected.
	opened *rowset.Row
}

func (s session) id() rowset.ID { return rowset.ID{Machine: s.opened.Machine, Session: s.opened.Key()} }

func (s session) client() *bridgeclient.Client { return s.env.Store.Machine(s.opened.Machine).Client }

// live returns the session's row as it is now, or nil if it has none.
func (s session) live() *rowset.Row { return s.env.Store.Rows.Find(s.id()) }

// state is empty for a session that has no row.
func (s session) state() model.State { return cmp.Or(s.live(), &rowset.Row{}).State }

func (s session) runs() bool { return cmp.Or(s.live(), &rowset.Row{}).Alive }

func (s session) whyLost() string {
	return screen.OffIf(!s.env.Store.Live(s.opened.Machine), "The session's bridge is lost, so nothing can be done until it is back")
}

// whyNoLanding leaves it to the bridge to say whether a session with no row was in a worktree.
func (s session) whyNoLanding() string {
	store, row := s.env.Store, s.live()
	return cmp.Or(
		s.whyLost(),
		store.WhyReadOnly(s.opened.Machine),
		screen.OffIf(store.Lacks(s.opened.Machine, bridgeclient.FeatureLanding), "This session's bridge is too old to land work; restart it with a newer agenttui"),
		screen.OffIf(row != nil && (row.Worktree == "" || row.Refused), "This session is not in a git worktree, so it has nothing to land"),
	)
}

func (s session) whyNoMessage() string {
	if !s.runs() {
		return "The session has exited; resume it, or rebase by hand"
	}
	return cmp.Or(s.whyLost(), s.live().Cannot.Send)
}
