// Package filter is the line in the footer that narrows every view to the rows with its words.
package filter

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
)

// Binding opens the filter.
var Binding = keymap.Binding{Name: "filter", Keys: []string{"/"}, Group: keymap.Looking, Hint: "filter", Help: "Filter as you type", Searches: true}

type input struct {
	env     *screen.Env
	beneath screen.Screen
	words   *editor.Editor
	move    func(rows int)
}

// Action returns the action that opens the filter over a view whose selection move moves.
func Action(env *screen.Env, move func(rows int)) screen.Action {
	return screen.Action{Binding: Binding, Needs: keyguard.NoTyping, Run: screen.Do(func() { env.Stack.Open(New(env, move)) })}
}

// Back returns the action that clears the filter, or with none goes to the first view.
func Back(env *screen.Env) screen.Action {
	return screen.Action{Binding: screen.Back, Run: screen.Do(func() {
		if rows := env.Store.Rows; rows.Query() != "" {
			rows.Filter("")
		} else {
			env.Stack.Show(0)
		}
	})}
}

// NoMatch is what a view says when the filter leaves it no row.
func NoMatch(env *screen.Env) (title, words string) {
	return "Nothing matches the filter", "Press " + env.Keys.ToPress(screen.Back) + " to clear it."
}

// New returns the filter, to open over a view whose selection move moves.
func New(env *screen.Env, move func(rows int)) screen.Screen {
	return &input{env: env, beneath: env.Stack.Top(), words: editor.NewLine(env.Store.Rows.Query()), move: move}
}

func (*input) Modal() {}

// Sync lets the selection follow the rows that are left.
func (in *input) Sync(bool) tea.Cmd { return in.beneath.Sync(false) }

func (in *input) View(f *screen.Frame, room screen.Area) []string { return in.beneath.View(f, room) }

func (in *input) Actions() []screen.Action {
	return []screen.Action{
		{Binding: screen.Fixed("keep", "enter"), Run: screen.Do(func() { in.env.Stack.Close(in) })},
		{Binding: screen.Fixed("clear", "esc"), Run: screen.Do(func() {
			in.env.Store.Rows.Filter("")
			in.env.Stack.Close(in)
		})},
		{Binding: screen.Fixed("", "down"), Run: screen.Do(func() { in.move(1) })},
		{Binding: screen.Fixed("", "up"), Run: screen.Do(func() { in.move(-1) })},
	}
}

func (in *input) Type(key tea.KeyMsg, _ bool) bool {
	in.words.Edit(key)
	in.env.Store.Rows.Filter(in.words.Text())
	return true
}

func (in *input) FooterText(width int) string {
	const mark = " / "
	lines, cursorLine := in.words.Lines(in.env.Theme, width-len(mark))
	return in.env.Theme.Key.Paint(mark) + lines[cursorLine]
}
