package operate

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/batch"
	"github.com/agenttui/agenttui/ui/internal/screens/steer"
)

// change is something that can be done to one session, or to several at once.
type change struct {
	binding keymap.Binding
	// verb and past name it in a confirmation.
	verb, past string
	method     func(*bridgeclient.Client, context.Context, model.SessionKey) error
	whyNot     func(*rowset.Row) string
}

func whyNotSeen(row *rowset.Row) string {
	return screen.OffIf(!row.Finished() && row.State != model.StateBlocked, "Only a finished session can be marked as seen")
}

func whyNotQuarantine(row *rowset.Row) string {
	return screen.OffIf(row.State == model.StateQuarantined, "It is already in quarantine")
}

func whyNotRestore(row *rowset.Row) string {
	return cmp.Or(
		screen.OffIf(row.State != model.StateQuarantined, "Only a quarantined row can be restored"),
		screen.OffIf(row.Refused, "A refused report is no session: it can only be purged"),
	)
}

func whyNotPurge(row *rowset.Row) string {
	return screen.OffIf(row.State != model.StateQuarantined, "Only a quarantined row can be purged")
}

// onSeveral puts, in place of each action that can act on several rows, one that does.
func onSeveral(b *browser.Browser, actions []screen.Action) {
	for _, c := range [...]change{
		{Seen, "Mark as seen", "Marked as seen", (*bridgeclient.Client).MarkSeen, whyNotSeen},
		{Quarantine, "Quarantine", "Quarantined", (*bridgeclient.Client).Quarantine, whyNotQuarantine},
		{Restore, "Restore", "Restored", (*bridgeclient.Client).Restore, whyNotRestore},
		{Purge, "Purge", "Purged", (*bridgeclient.Client).Purge, whyNotPurge},
	} {
		at := slices.IndexFunc(actions, func(a screen.Action) bool { return a.Name == c.binding.Name })
		applies := func(row *rowset.Row) bool { return c.whyNot(row) == "" }
		actions[at] = b.OnSeveral(c.binding, applies, "That applies to none of these rows", func() { c.confirm(b) })
	}
}

func (c change) confirm(b *browser.Browser) {
	var items []batch.Item
	var runOn int
	runsOn := func(row *rowset.Row) bool { return c.binding.Name == Quarantine.Name && row.State.AtWork() }
	for row := range b.Selection.SeveralRows() {
		items = append(items, batch.Item{Row: row})
		if runsOn(row) {
			runOn++
		}
	}
	b.Env.Stack.Open(batch.New(b.Env, batch.Setup{
		Verb: c.verb, Past: c.past, Noun: "row", Confirm: c.binding, Items: items, Confirmed: b.SeveralDone,
		Remark: func(item *batch.Item) string {
			if runsOn(item.Row) {
				return "its agent will run on"
			}
			return ""
		},
		Succeeded: func() string {
			if runOn == 0 {
				return ""
			}
			return "; " + page.Count(runOn, "agent") + " still at work, which " + b.Env.Keys.ToPress(steer.Interrupt) + " interrupts in Quarantine"
		},
		WhyNot: func(item *batch.Item, now *rowset.Row) string {
			return cmp.Or(c.whyNot(now), screen.OffIf(hasNews(item.Row, now), "it has changed"))
		},
		Send: func(item *batch.Item, done func(error) tea.Cmd) tea.Cmd {
			client, key := b.Env.Store.Machine(item.Row.Machine).Client, item.Row.Key()
			return loop.Attempt(b.Env.Loop, func(ctx context.Context) error { return c.method(client, ctx, key) }, done)
		},
	}))
}

// hasNews reports whether a row now has a result or a request that the confirmation does not show, and that the change would dismiss.
func hasNews(was, now *rowset.Row) bool {
	isNew := func(request model.Request) bool { return was.Request(request.ID) == nil }
	return slices.ContainsFunc(now.Requests, isNew) || now.Finished() && (now.State != was.State || !now.Since.Equal(was.Since))
}
