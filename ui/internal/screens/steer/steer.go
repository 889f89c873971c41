// Package steer has the actions that interrupt, end and rename a session.
package steer

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/batch"
)

// The bindings.
var (
	Interrupt = keymap.Binding{Name: "interrupt", Keys: []string{"I"}, Group: keymap.Sessions, Hint: "interrupt", Help: "Interrupt the turn, and keep the session"}
	End       = keymap.Binding{Name: "end", Keys: []string{"E"}, Group: keymap.Sessions, Hint: "end", Help: "End the session's process"}
	Rename    = keymap.Binding{Name: "rename", Keys: []string{"t"}, Group: keymap.Sessions, Hint: "rename", Help: "Rename the session"}
)

// Actions returns the actions on the session that a browser has selected, or on those that are marked.
func Actions(b *browser.Browser) []screen.Action {
	interrupt, offered := offeredAction(b.Env)
	if !offered {
		interrupt = interrupting().action(b)
	}
	return []screen.Action{interrupt, ending().action(b), renameAction(b)}
}

// whyNotSteer says why a row's bridge takes none of these actions, if it does not.
func whyNotSteer(env *screen.Env, row *rowset.Row) string {
	if env.Store.Lacks(row.Machine, bridgeclient.FeatureSteering) {
		return "Its bridge is too old for this; run `agenttui bridge stop` there, and a new one starts"
	}
	return env.Store.WhyReadOnly(row.Machine)
}

// stop is a way to stop one session, or several, after a confirmation.
type stop struct {
	binding keymap.Binding
	// verb and past name it in the confirmation, and note says there what it does.
	verb, past, note string
	method           func(*bridgeclient.Client, context.Context, model.SessionKey) error
	whyNot           func(*screen.Env, *rowset.Row) string
}

func ending() stop {
	return stop{
		binding: End, verb: "End", past: "Ended", method: (*bridgeclient.Client).End,
		note:   "The agent is told to exit, and is killed if it does not. Its open requests end with no decision, and its files stay as they are.",
		whyNot: func(env *screen.Env, row *rowset.Row) string { return cmp.Or(whyNotSteer(env, row), row.Cannot.End) },
	}
}

// action needs its key to stand alone, or a sentence that begins with it would be one enter from stopping an agent.
func (s stop) action(b *browser.Browser) screen.Action {
	env := b.Env
	if b.Selection.Several() {
		applies := func(row *rowset.Row) bool { return s.whyNot(env, row) == "" }
		return b.OnSeveral(s.binding, applies, "That applies to none of these rows", func() {
			s.confirm(env, slices.Collect(b.Selection.SeveralRows()), b.SeveralDone)
		})
	}
	row, off := b.Session()
	if off == "" {
		off = s.whyNot(env, row)
	}
	// The cursor follows the row into Idle, where the next step is often a message to it.
	return s.actionOn(env, row, off, func() { b.Selection.At.Chosen = true })
}

func (s stop) actionOn(env *screen.Env, row *rowset.Row, off string, confirmed func()) screen.Action {
	return screen.Action{
		Binding: s.binding, Needs: keyguard.NoRepeat, Target: &screen.Target{Row: row.Ref()}, Off: off,
		Run: screen.Do(func() { s.confirm(env, []*rowset.Row{row}, confirmed) }),
	}
}

func (s stop) confirm(env *screen.Env, rows []*rowset.Row, confirmed func()) {
	items := make([]batch.Item, len(rows))
	for i, row := range rows {
		items[i].Row = row
	}
	env.Stack.Open(batch.New(env, batch.Setup{
		Verb: s.verb, Past: s.past, Noun: "session", Note: s.note, Confirm: s.binding, Items: items, Confirmed: confirmed,
		WhyNot: func(item *batch.Item, now *rowset.Row) string {
			return cmp.Or(s.whyNot(env, now), screen.OffIf(hasMovedOn(item.Row, now), "it has changed"))
		},
		Send: func(item *batch.Item, done func(error) tea.Cmd) tea.Cmd {
			client, key := env.Store.Machine(item.Row.Machine).Client, item.Row.Key()
			return loop.Attempt(env.Loop, func(ctx context.Context) error { return s.method(client, ctx, key) }, done)
		},
	}))
}

// hasMovedOn reports whether a session is in another process than the confirmation shows, or has gone to work since.
func hasMovedOn(was, now *rowset.Row) bool {
	return now.PID != was.PID || now.State == model.StateWorking && (was.Finished() || was.State == model.StateIdle)
}
