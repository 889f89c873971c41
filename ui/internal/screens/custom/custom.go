// Package custom has the actions that run the person's own commands for the selected session.
package custom

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const group keymap.Group = "Your commands"

// Command has the fields of ui.Command, which explains them.
type Command struct {
	Name, Description string
	Keys              []string
	Check             func(model.Session) error
	Expand            func(model.Session) (argv, env []string, err error)
	Confirm, Pause    bool
	Background        bool
	Popup             func(ctx context.Context, dir string, argv, env []string) error
}

// Bindings returns one for each command. A command may have the name of a built-in
// action, or else a release with a new action would break someone's config.
func Bindings(commands []Command, builtIn []keymap.Binding) []keymap.Binding {
	bindings := make([]keymap.Binding, len(commands))
	for i, command := range commands {
		shown := paint.Line(command.Name)
		name := keymap.Name(strings.ReplaceAll(strings.ToLower(shown), " ", "_"))
		if slices.ContainsFunc(builtIn, func(b keymap.Binding) bool { return b.Name == name }) {
			name += " (yours)"
		}
		bindings[i] = keymap.Binding{Name: name, Keys: command.Keys, Group: group, Hint: shown, Help: cmp.Or(paint.Line(command.Description), "Run "+shown)}
	}
	return bindings
}

// Runner has the commands, and knows which run in the background.
type Runner struct {
	env      *screen.Env
	commands []Command
	bindings []keymap.Binding
	running  map[jobID]bool
}

// NewRunner returns a runner with no commands.
func NewRunner(env *screen.Env) *Runner {
	return &Runner{env: env, running: map[jobID]bool{}}
}

// Set replaces the commands, and their [Bindings]. Those that run go on.
func (r *Runner) Set(commands []Command, bindings []keymap.Binding) {
	r.commands, r.bindings = commands, bindings
}

// Actions returns an action for each command, as things stand now.
func (r *Runner) Actions() (actions []screen.Action) {
	if len(r.commands) == 0 {
		return nil
	}
	row, off := r.selected()
	for i, command := range r.commands {
		j := job{runner: r, command: command, row: row}
		actions = append(actions, screen.Action{
			Binding: r.bindings[i], Needs: keyguard.NoRepeat, Target: &screen.Target{Row: row.Ref()},
			Off: cmp.Or(off, j.whyOff()), Run: j.prepare,
		})
	}
	return actions
}

// selected returns the selected session, or a blank one, and why no command can run for it.
func (r *Runner) selected() (row *rowset.Row, off string) {
	store := r.env.Store
	if row, _ = r.env.Stack.Selection(); row == nil {
		return &rowset.Row{}, cmp.Or(r.env.Stack.WhyNotOne(), "No session is selected")
	}
	if live := store.Rows.Find(rowset.ID{Machine: row.Machine, Session: row.Key()}); live != nil {
		row = live
	} else {
		// Its folder is still of use, but its pane may be another session's by now.
		ended := *row
		ended.Pane, row = nil, &ended
	}
	return row, cmp.Or(
		r.env.Stack.WhyNotOne(),
		screen.OffIf(row.Machine != "", "Your commands run on this machine, and that session is on "+row.Machine),
		store.WhyReadOnly(""),
		screen.OffIf(!store.Live(""), "The bridge is lost, so commands are off until it is back"),
		screen.OffIf(row.Refused, "A refused report is no session, so nothing runs for it"),
	)
}
