package start

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/internal/sys/tilde"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/store"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
)

// field is one row of the form.
type field int

const (
	folderRow field = iota
	promptRow
	branchRow
	agentRow
	stayRow
	fieldCount
)

type form struct {
	dialog.Base
	offer offer
	at    field

	folder folderField
	prompt editor.Exact
	branch line
	agent  model.Agent
	stay   bool
	// kept says that the form was open before, and failure is why its start did not work, if it was tried.
	kept    bool
	failure error

	// asked says that the defaults have been asked for, and ready that they have come.
	asked, ready bool
	agents       []model.Agent
	// held is a key that came before what it needs had been read. Any later key drops it.
	held     func() tea.Cmd
	typing   dialog.Typing
	inEditor bool
	// done says that the text has been started or discarded, and is not to be kept.
	done bool
}

// newForm returns the oldest form that was left unstarted, or else a new one.
func newForm(env *screen.Env, o offer) *form {
	starts := &env.Store.Starts
	f := &form{Base: dialog.Over(env), offer: o, kept: len(starts.Unstarted) > 0}
	from := store.Unstarted{NewSession: model.NewSession{Dir: o.folder, Agent: starts.Last.Agent, Stay: starts.Last.Stay}}
	if f.kept {
		from, starts.Unstarted = starts.Unstarted[0], starts.Unstarted[1:]
	}
	f.folder.set(tilde.Short(from.Dir))
	f.prompt, f.branch, f.agent, f.stay, f.failure = editor.NewExact(from.Prompt), newLine(from.Branch), from.Agent, from.Stay, from.Err
	return f
}

func (f *form) session() model.NewSession {
	return model.NewSession{
		Agent: f.agent, Dir: tilde.Absolute(f.folder.value()), Prompt: strings.TrimSpace(f.prompt.String()), Branch: f.branch.value(), Stay: f.stay,
	}
}

// Closed keeps a prompt or a branch for the next form.
func (f *form) Closed() {
	f.held = nil
	if starts, session := &f.Env.Store.Starts, f.session(); !f.done && session.Prompt+session.Branch != "" {
		starts.Unstarted = slices.Insert(starts.Unstarted, 0, store.Unstarted{NewSession: session, Err: f.failure})
	}
}

func (f *form) Sync(underDialog bool) tea.Cmd {
	cmds := []tea.Cmd{f.Base.Sync(underDialog), f.folder.sync(f.Env.Loop, f.release), f.folder.syncRecent(f.Env)}
	if !f.asked {
		f.asked = true
		cmds = append(cmds, f.findDefaults())
	}
	return tea.Batch(cmds...)
}

// findDefaults reads the PATH and the offered folder, which the loop must not wait for.
func (f *form) findDefaults() tea.Cmd {
	type defaults struct {
		agents []model.Agent
		folder string
	}
	listAgents, mainCheckout, o := f.Env.Agents, f.Env.MainCheckout, f.offer
	return loop.Call(f.Env.Loop, func(context.Context) (found defaults, _ error) {
		if listAgents != nil {
			found.agents = listAgents()
		}
		if o.inWorktree && mainCheckout != nil {
			found.folder = mainCheckout(o.folder)
		}
		return found, nil
	}, func(found defaults, _ error) tea.Cmd {
		if f.agents, f.ready = found.agents, true; len(f.agents) > 0 {
			f.agent = cmp.Or(f.agent, f.agents[0])
		}
		if found.folder != "" && !f.kept && !f.folder.changed() {
			f.folder.set(tilde.Short(found.folder))
		}
		return f.release()
	})
}

// release presses the key that was held, if one was.
func (f *form) release() tea.Cmd {
	held := f.held
	if f.held = nil; held == nil {
		return nil
	}
	return held()
}
