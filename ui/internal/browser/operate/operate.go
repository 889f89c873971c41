// Package operate has the actions that act on the selected session.
package operate

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/browser/selection"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/quit"
	"github.com/agenttui/agenttui/ui/internal/screens/textbox"
)

// The bindings.
var (
	Jump       = keymap.Binding{Name: "jump", Keys: []string{"enter"}, Group: keymap.Sessions, Hint: "go to pane", Help: "Go to the session's pane"}
	Reply      = keymap.Binding{Name: "reply", Keys: []string{"r"}, Group: keymap.Sessions, Hint: "reply", Help: "Reply to a finished session"}
	Seen       = keymap.Binding{Name: "seen", Keys: []string{"m"}, Group: keymap.Sessions, Hint: "mark seen", Help: "Mark as seen, when finished"}
	Quarantine = keymap.Binding{Name: "quarantine", Keys: []string{"x"}, Group: keymap.Sessions, Hint: "quarantine", Help: "Quarantine"}
	Restore    = keymap.Binding{Name: "restore", Keys: []string{"u"}, Group: keymap.Sessions, Hint: "restore", Help: "Restore from quarantine"}
	Purge      = keymap.Binding{Name: "purge", Keys: []string{"X"}, Group: keymap.Sessions, Hint: "purge", Help: "Purge from quarantine"}
	Start      = keymap.Binding{Name: "start", Keys: []string{"n"}, Group: keymap.Sessions, Hint: "new session", Help: "Start a session in a folder"}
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
	row, off := o.session()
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
		{Binding: Reply, Needs: keyguard.NoTyping, Off: o.whyNotReply(), Run: screen.Do(o.askReply)},
		{
			Binding: Seen, Needs: keyguard.NoRepeat, Target: target, Run: o.markSeen,
			Off: cmp.Or(off, whyNotSeen(row)),
		},
		{
			Binding: Quarantine, Needs: quarantineNeeds, Target: target, Run: o.calls("quarantine it", "quarantined", (*bridgeclient.Client).Quarantine),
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
		{Binding: Start, Needs: keyguard.NoTyping, Off: screen.OffIf(env.Start == nil, "This dashboard cannot start sessions"), Run: screen.Do(o.askFolder)},
	}
	if b.Several() {
		onSeveral(b, actions)
	}
	if selected.Fold() != nil { // it has no one pane to go to
		actions[0] = screen.Action{Binding: screen.Hinted(Jump, browser.Fold.Hint), Needs: keyguard.NoRepeat, Target: &screen.Target{}, Run: screen.Do(b.ToggleFold)}
	}
	return actions
}

// session returns the selected session, or a blank one, and why nothing can be done about it.
func (o operator) session() (row *rowset.Row, off string) {
	if row = o.selected.Row(); row == nil || row.Record != nil {
		return &rowset.Row{}, "No session is selected"
	}
	return row, o.env.Store.WhyStale(row)
}

func (o operator) whyNotReply() string {
	row, off := o.session()
	return cmp.Or(off,
		screen.OffIf(!row.Finished() && row.State != model.StateIdle, "Only a finished or idle session takes a reply"),
		screen.OffIf(row.Pane == nil || row.Pane.Source != model.SourceTerminal, "A reply needs a pane that is verified as the agent's own terminal"),
	)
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
		return o.stepAside(worked)
	})
}

// stepAside quits a dashboard that would cover the pane that the person has gone to.
func (o operator) stepAside(went bool) tea.Cmd {
	if went && o.env.QuitAfterJump {
		return quit.Action(o.env).Run()
	}
	return nil
}

func (o operator) askReply() {
	row := o.selected.Row()
	o.env.Stack.Open(textbox.New(o.env, textbox.Setup{
		Title: "Reply to " + o.env.Store.Name(row), Verb: "send", Required: true, Off: o.whyNotReply,
		Submit: func(text string, done func(bool)) tea.Cmd {
			client := o.env.Store.Machine(row.Machine).Client
			return o.attempt("reply", func(ctx context.Context) error { return client.Reply(ctx, row.Key(), text) }, func(worked bool) tea.Cmd {
				if done(worked); worked {
					o.selected.At.Chosen = false
					o.env.Notice.Done("Reply sent to " + o.env.Store.Name(row))
				}
				return nil
			})
		},
	}))
}

func (o operator) askFolder() {
	folder, start := ".", o.env.Start
	if row, _ := o.session(); row.Machine == "" && row.Cwd != "" {
		folder = row.Cwd
	}
	o.env.Stack.Open(textbox.New(o.env, textbox.Setup{
		Title: "Start a session in this folder", Verb: "start", Text: folder, Required: true, OneLine: true,
		Submit: func(folder string, done func(bool)) tea.Cmd {
			return o.attempt("start a session", func(ctx context.Context) error { return start(ctx, expandFolder(folder)) }, func(worked bool) tea.Cmd {
				done(worked)
				return o.stepAside(worked)
			})
		},
	}))
}

// expandFolder reads a folder as a shell would: ~ is the home, and the rest is
// relative to where the dashboard runs.
func expandFolder(folder string) string {
	if home, err := os.UserHomeDir(); err == nil && (folder == "~" || strings.HasPrefix(folder, "~/")) {
		folder = home + folder[1:]
	}
	if absolute, err := filepath.Abs(folder); err == nil {
		return absolute
	}
	return folder
}
