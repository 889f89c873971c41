// Package operate has the actions that act on the selected session.
package operate

import (
	"cmp"
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/message"
	"github.com/agenttui/agenttui/ui/internal/screens/quit"
	"github.com/agenttui/agenttui/ui/internal/screens/start"
	"github.com/agenttui/agenttui/ui/internal/screens/steer"
)

// The bindings.
var (
	Jump       = keymap.Binding{Name: "jump", Keys: []string{"enter"}, Group: keymap.Sessions, Hint: "go to pane", Help: "Go to the session's pane"}
	Seen       = keymap.Binding{Name: "seen", Keys: []string{"m"}, Group: keymap.Sessions, Hint: "mark seen", Help: "Mark as seen, when finished"}
	Quarantine = keymap.Binding{Name: "quarantine", Keys: []string{"x"}, Group: keymap.Sessions, Hint: "quarantine", Help: "Set it aside, in Quarantine"}
	Restore    = keymap.Binding{Name: "restore", Keys: []string{"u"}, Group: keymap.Sessions, Hint: "restore", Help: "Restore from quarantine"}
	Purge      = keymap.Binding{Name: "purge", Keys: []string{"X"}, Group: keymap.Sessions, Hint: "purge", Help: "Purge from quarantine"}
)

// operator acts on what is selected.
type operator struct {
	env      *screen.Env
	selected *selection.Selection
}

// Actions returns the actions on the session that a browser has selected.
func Actions(b *browser.Browser) []screen.Action {
	env, selected := b.Env, b.Selection
	o := operator{env, selected}
	row, off := b.Session()
	target, quarantineNeeds := &screen.Target{Row: selected.At.Row}, keyguard.NoRepeat
	if count := len(row.Requests); count > 0 {
		// Quarantine ends the session's requests, and a jump may hand them back.
		target.Request, target.Content, quarantineNeeds = row.Requests[count-1].ID, b.Detail.Content(), keyguard.TimeToRead
	}
	actions := []screen.Action{
		{
			Binding: Jump, Needs: keyguard.NoRepeat, Target: target, Run: o.jump,
			Off: cmp.Or(off, screen.OffIf(row.Refused || env.Store.Machine(row.Machine).Jump == nil, "It has no pane to go to")),
		},
		message.Action(b),
		{
			Binding: Seen, Needs: keyguard.NoRepeat, Target: target, Run: o.markSeen,
			Off: cmp.Or(off, whyNotSeen(row)),
		},
		{
			Binding: Quarantine, Needs: quarantineNeeds, Target: target, Run: o.quarantine,
			Off: cmp.Or(off, whyNotQuarantine(row)),
		},
		{
			Binding: Restore, Needs: keyguard.NoRepeat, Target: target, Run: o.calls("restore it", "restored", (*bridgeclient.Client).Restore),
			Off: cmp.Or(off, whyNotRestore(row)),
		},
		{
			Binding: Purge, Needs: keyguard.NoRepeat, Target: target, Run: o.calls("purge it", "purged; its history stays", (*bridgeclient.Client).Purge),
			Off: cmp.Or(off, whyNotPurge(row)),
		},
		start.Action(b),
	}
	if b.Selection.Several() {
		onSeveral(b, actions)
	}
	if selected.Fold() != nil { // it has no one pane to go to
		actions[0] = screen.Action{Binding: screen.Hinted(Jump, browser.Fold.Hint), Needs: keyguard.NoRepeat, Target: &screen.Target{}, Run: screen.Do(b.ToggleFold)}
	}
	return actions
}

// attempt runs a call, and says so if it fails. Then it tells then whether it worked.
func (o operator) attempt(verb string, do func(context.Context) error, then func(worked bool) tea.Cmd) tea.Cmd {
	return loop.Attempt(o.env.Loop, do, func(err error) tea.Cmd {
		if err != nil {
			o.env.Notice.Fail("Cannot "+verb, err)
		}
		return then(err == nil)
	})
}

// calls returns a Run that applies a client's method to the selected session.
func (o operator) calls(verb, done string, method func(*bridgeclient.Client, context.Context, model.SessionKey) error) func() tea.Cmd {
	return func() tea.Cmd {
		row := o.selected.Row()
		client, name := o.env.Store.Machine(row.Machine).Client, o.env.Store.Name(row)
		return o.attempt(verb, func(ctx context.Context) error { return method(client, ctx, row.Key()) }, func(worked bool) tea.Cmd {
			if worked {
				o.env.Notice.Done(name + ": " + done)
			}
			return nil
		})
	}
}

func (o operator) quarantine() tea.Cmd {
	row := o.selected.Row()
	client, name := o.env.Store.Machine(row.Machine).Client, o.env.Store.Name(row)
	return o.attempt("quarantine it", func(ctx context.Context) error { return client.Quarantine(ctx, row.Key()) }, func(worked bool) tea.Cmd {
		if worked && row.State.AtWork() {
			steer.OfferInterrupt(o.env, name, row)
		} else if worked {
			o.env.Notice.Done(name + ": quarantined")
		}
		return nil
	})
}

func (o operator) markSeen() tea.Cmd {
	o.selected.At.Chosen = false
	return o.calls("mark it as seen", "marked as seen", (*bridgeclient.Client).MarkSeen)()
}

func (o operator) jump() tea.Cmd {
	row := o.selected.Row()
	machine := o.env.Store.Machine(row.Machine)
	return o.attempt("go to its pane", func(ctx context.Context) error {
		session, err := machine.Client.Locate(ctx, row.Key())
		if err != nil {
			return err
		}
		if err := machine.Jump(ctx, session); err != nil {
			return err
		}
		return machine.Client.Visit(ctx, row.Key())
	}, func(worked bool) tea.Cmd {
		o.selected.At.Chosen = o.selected.At.Chosen && !worked
		return quit.StepAside(o.env, worked)
	})
}
