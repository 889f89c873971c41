package steer

import (
	"cmp"
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/textbox"
)

func renameAction(b *browser.Browser) screen.Action {
	row, off := b.Session()
	return screen.Action{
		Binding: Rename, Needs: keyguard.NoTyping, Run: screen.Do(func() { askName(b.Env, row) }),
		Off: cmp.Or(b.WhyNotOne(), off, whyNotSteer(b.Env, row), screen.OffIf(row.Refused, "A refused report is no session")),
	}
}

func askName(env *screen.Env, row *rowset.Row) {
	project, client := rowset.ProjectOf(row).Name, env.Store.Machine(row.Machine).Client
	setup := textbox.Setup{Title: "Rename " + env.Store.Name(row), Verb: "rename", OneLine: true}
	if row.Project != "" {
		setup.Title, setup.Text = setup.Title+" · empty for "+project, row.Title
	}
	setup.Off = func() string { return screen.OffIf(env.Store.Rows.Find(row.Ref()) == nil, "The session has gone") }
	setup.Submit = func(name string, done func(bool)) tea.Cmd {
		return loop.Attempt(env.Loop, func(ctx context.Context) error { return client.Rename(ctx, row.Key(), name) }, func(err error) tea.Cmd {
			if done(err == nil); err != nil {
				env.Notice.Fail("Cannot rename it", err)
			} else {
				env.Notice.Done("Renamed to " + cmp.Or(name, project))
			}
			return nil
		})
	}
	env.Stack.Open(textbox.New(env, setup))
}
