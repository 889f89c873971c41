// Package start is the form that starts a session.
package start

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/internal/sys/tilde"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/browser"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/quit"
	"github.com/agenttui/agenttui/ui/internal/screens/textbox"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// Binding opens it.
var Binding = keymap.Binding{Name: "start", Keys: []string{"n"}, Group: keymap.Sessions, Hint: "new session", Help: "Start a session, or one in a new worktree"}

const cannotStart = "This dashboard cannot start sessions"

// Action returns the action that opens it.
func Action(b *browser.Browser) screen.Action {
	env := b.Env
	return screen.Action{
		Binding: Binding, Needs: keyguard.NoTyping, Off: whyOff(env),
		Run: screen.Do(func() {
			if env.Launch == nil {
				askFolder(env, offeredBy(b).folder)
			} else {
				env.Stack.Open(newForm(env, offeredBy(b)))
			}
		}),
	}
}

func whyOff(env *screen.Env) string {
	return cmp.Or(screen.OffIf(env.Launch == nil && env.Start == nil, cannotStart), env.Store.WhyReadOnly(""))
}

// offer is the folder that a new form begins with, and the row that was selected as it opened.
type offer struct {
	folder string
	// inWorktree says that the folder should give way to its project's main checkout.
	inWorktree bool
	from       rowset.ID
}

// offeredBy returns the selected row's folder. The last start's folder comes before that until
// the person chooses another row, since each session that starts can move the selection.
func offeredBy(b *browser.Browser) offer {
	starts, at := &b.Env.Store.Starts, b.Selection.At
	row, _ := b.Session()
	isLocal := row.Machine == "" && row.Cwd != ""
	if isLocal && (starts.Last.Dir == "" || at.Chosen && at.Row != starts.From) {
		return offer{row.Cwd, row.Worktree != "", at.Row}
	}
	return offer{folder: cmp.Or(starts.Last.Dir, tilde.Absolute(".")), from: at.Row}
}

// begin starts a session in the background. If that fails, the next form has it.
func begin(env *screen.Env, session model.NewSession, from rowset.ID) tea.Cmd {
	launch, starts := env.Launch, &env.Store.Starts
	before := starts.Last
	starts.Last, starts.From = session, from
	name := string(cmp.Or(session.Agent, "a session")) + " in " + cmp.Or(session.Branch, tilde.Short(session.Dir))
	work := func(ctx context.Context, progress func(string)) error { return launch(ctx, session, progress) }
	_, cmd := env.Operations.Start("Starting "+name, work, func(err error) tea.Cmd {
		if err == nil {
			starts.Folders = slices.Insert(slices.DeleteFunc(starts.Folders, func(dir string) bool { return dir == session.Dir }), 0, session.Dir)
			env.Notice.Done("Started " + name)
			return quit.StepAside(env, !session.Stay)
		}
		if starts.Last == session {
			starts.Last = before // its folder or agent may be what was wrong
		}
		if err.Error() == context.Canceled.Error() { // any other words say what was left behind
			err = errors.New("it was cancelled")
		}
		starts.Unstarted = append(starts.Unstarted, store.Unstarted{NewSession: session, Err: err})
		cause, _, _ := strings.Cut(err.Error(), "\n")
		env.Notice.Fail("Not started; "+env.Keys.ToPress(Binding)+" brings it back", errors.New(cause))
		return nil
	})
	return cmd
}

// askFolder is all that a program gets which can only start its own agent in a folder.
func askFolder(env *screen.Env, folder string) {
	start := env.Start
	env.Stack.Open(textbox.New(env, textbox.Setup{
		Title: "Start a session in this folder", Verb: "start", Text: folder, Required: true, OneLine: true,
		Submit: func(folder string, done func(bool)) tea.Cmd {
			return loop.Attempt(env.Loop, func(ctx context.Context) error { return start(ctx, tilde.Absolute(folder)) }, func(err error) tea.Cmd {
				if done(err == nil); err != nil {
					env.Notice.Fail("Cannot start a session", err)
				}
				return quit.StepAside(env, err == nil)
			})
		},
	}))
}
