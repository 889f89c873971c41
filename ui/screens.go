package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation"
	"github.com/agenttui/agenttui/ui/internal/screens/help"
	"github.com/agenttui/agenttui/ui/internal/screens/history"
	"github.com/agenttui/agenttui/ui/internal/screens/operations"
	"github.com/agenttui/agenttui/ui/internal/screens/palette"
	"github.com/agenttui/agenttui/ui/internal/screens/problems"
	"github.com/agenttui/agenttui/ui/internal/screens/quarantine"
	"github.com/agenttui/agenttui/ui/internal/screens/quit"
	"github.com/agenttui/agenttui/ui/internal/screens/review"
	"github.com/agenttui/agenttui/ui/internal/screens/rules"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
	"github.com/agenttui/agenttui/ui/internal/screens/timeline"
	"github.com/agenttui/agenttui/ui/internal/screens/usage"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// entry is a screen that has a key of its own.
type entry struct {
	binding keymap.Binding
	build   func(*screen.Env) screen.Screen
	// view marks a [screen.View], which is built once and has a tab. Any other is built each time it opens.
	view bool
	// off, if set, says why the screen cannot open now.
	off func(*screen.Env) string
	// is, if set, finds the screen beneath another, so that its key goes back to it and opens no second one.
	is func(screen.Screen) bool
}

// screens is the one table of screens. A dialog that an action opens needs no entry.
func screens() []entry {
	return []entry{
		{binding: sessions.Binding, build: sessions.New, view: true},
		{binding: quarantine.Binding, build: quarantine.New, view: true},
		{binding: history.Binding, build: history.New, view: true},
		{binding: timeline.Binding, build: timeline.New, view: true},
		{binding: rules.Binding, build: rules.New, view: true},
		{binding: conversation.Binding, build: conversation.New, off: conversation.Off, is: conversation.Is},
		{binding: review.Binding, build: review.New, off: review.Off, is: review.Is},
		{binding: usage.Binding, build: usage.New},
		{binding: operations.Binding, build: operations.New, off: operations.Off},
		{binding: palette.Binding, build: palette.New},
		{binding: problems.Binding, build: problems.New},
		{binding: help.Binding, build: help.New},
	}
}

var suspend = keymap.Binding{Name: "suspend", Keys: []string{"ctrl+z"}, Group: keymap.Looking, Help: "Suspend"}

func suspending(possible bool) screen.Action {
	action := screen.Action{Binding: suspend, Run: func() tea.Cmd { return tea.Suspend }}
	if !possible {
		action.Off = "Suspend is off: no shell here could resume the dashboard"
	}
	return action
}

func reconnecting(env *screen.Env) screen.Action {
	return screen.Action{Binding: store.Reconnect, Needs: keyguard.NoTyping, Run: screen.Do(func() {
		if env.Store.Problems.Retry() {
			env.Notice.Pending("Logging in again")
		} else {
			env.Notice.Warn("No machine has refused its login")
		}
	})}
}

// install puts the table's views on an environment's stack, with the actions that
// reach each screen. It returns the views' bindings, and then those of all actions.
func install(env *screen.Env, canSuspend bool) (tabs, all []keymap.Binding) {
	for _, e := range screens() {
		open := func() {
			if e.is == nil || !env.Stack.Raise(e.is) {
				env.Stack.Open(e.build(env))
			}
		}
		if e.view {
			index := len(tabs)
			open = func() { env.Stack.Show(index) }
			tabs, env.Stack.Views = append(tabs, e.binding), append(env.Stack.Views, e.build(env).(screen.View)) //nolint:errcheck // the table says that it is one
		}
		shared := screen.Shared{Action: screen.Action{Binding: e.binding, Needs: keyguard.NoTyping, Run: screen.Do(open)}}
		if e.off != nil {
			shared.WhyOff = func() string { return e.off(env) }
		}
		env.Stack.Shared = append(env.Stack.Shared, shared)
	}
	env.Stack.Shared = append(env.Stack.Shared,
		screen.Shared{Action: reconnecting(env)}, screen.Shared{Action: suspending(canSuspend)},
		screen.Shared{Action: quit.Action(env)},
	)

	// A screen lists its actions even when they are off, so an empty one shows them all.
	all = slices.Clone(tabs)
	for _, e := range screens() {
		for _, action := range env.Stack.ActionsOn(e.build(env)) {
			all = append(all, action.Binding)
		}
	}
	return tabs, all
}
