// Package palette is the dialog that finds an action by its name, and runs it.
//
// An action that decides is as safe here as on its key. It acts only on what was
// shown when the palette opened, the person must have picked it on purpose, and
// the enter that runs it must stand alone.
package palette

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/dialog"
	"github.com/agenttui/agenttui/ui/internal/widget/editor"
	"github.com/agenttui/agenttui/ui/internal/widget/list"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	maxSlots = 8
	// leastName is how much of a deciding action's name picks it. An editor's ":x" or ":d" is less.
	leastName = 3
)

// Binding opens the palette.
var Binding = keymap.Binding{Name: keymap.Palette, Keys: []string{":"}, Group: keymap.Looking, Hint: "commands", Help: "Find a command by name"}

type finder struct {
	dialog.Base
	query *editor.Editor
	// words is the text of the query, which is slow to get from the editor for each action.
	words   string
	entries list.List
	// moved says that the person has moved the cursor since last typing.
	moved bool
	// targets are what each action would have changed when the palette opened.
	targets map[keymap.Name]screen.Target
	// later are the actions that go last until something is typed: those that were off when it opened, and mere moves.
	later map[keymap.Name]bool
}

// New returns the palette for the actions of the top screen.
func New(env *screen.Env) screen.Screen {
	p := &finder{Base: dialog.Over(env), query: editor.NewLine(""), targets: map[keymap.Name]screen.Target{}, later: map[keymap.Name]bool{}}
	for _, action := range env.Stack.ActionsOn(p.Beneath) {
		p.later[action.Name] = action.Off != "" || action.Group == keymap.Moving
		if action.Target != nil {
			p.targets[action.Name] = *action.Target
		}
	}
	return p
}

// spelled is an action's name as the palette shows it.
func spelled(action screen.Action) string { return strings.ReplaceAll(string(action.Name), "_", " ") }

// named reports whether the query is the start of an action's name.
func (p *finder) named(action screen.Action) bool {
	return strings.HasPrefix(spelled(action), strings.ToLower(strings.ReplaceAll(p.words, "_", " ")))
}

// rank is lower for a better match, and negative for none.
func (p *finder) rank(action screen.Action) int {
	text := strings.ToLower(" " + spelled(action) + " " + action.Hint + " " + action.Help)
	missing := func(word string) bool { return !strings.Contains(text, " "+word) }
	switch {
	case action.Name == "" || action.Name == Binding.Name:
		return -1
	case p.words == "" && p.later[action.Name]:
		return 2
	case slices.Contains(p.Env.Keys.Keys(action.Binding), p.words), spelled(action) == p.words:
		return 0
	case p.named(action):
		return 1
	case !slices.ContainsFunc(strings.Fields(strings.ToLower(p.words)), missing):
		return 2
	default:
		return -1
	}
}

// matches returns the actions that the query finds, best first. Their order
// does not depend on which are off now, so the store cannot move one under the cursor.
func (p *finder) matches() []screen.Action {
	var ranks [3][]screen.Action
	for _, action := range p.Env.Stack.ActionsOn(p.Beneath) {
		if action.Target != nil && *action.Target != p.targets[action.Name] {
			action.Off = cmp.Or(action.Off, "That has changed since the palette opened; press esc and look again")
		}
		if rank := p.rank(action); rank >= 0 {
			ranks[rank] = append(ranks[rank], action)
		}
	}
	return slices.Concat(ranks[:]...)
}

func (p *finder) Actions() []screen.Action {
	found := p.matches()
	enter := screen.Action{Binding: screen.Fixed("run", "enter"), Off: "No command matches"}
	if p.entries.At < len(found) {
		picked := found[p.entries.At]
		enter.Off, enter.Run = picked.Off, func() tea.Cmd {
			p.Env.Stack.Close(p)
			return picked.Run()
		}
		if picked.Decides() {
			enter.Needs = keyguard.PauseAfter
		}
		named := len(p.words) >= min(leastName, len(picked.Name)) && p.named(picked)
		if !p.moved && (p.words == "" || picked.Decides() && !named) {
			enter.Off = cmp.Or(enter.Off, "Type the start of its name, or pick it with the arrows")
		}
	}
	arrows := dialog.Arrows(func(by int) {
		from := p.entries.At
		p.entries.Move(by, len(found))
		p.moved = p.moved || p.entries.At != from // in an editor, ":", up and enter repeat the last command
	})
	return slices.Concat([]screen.Action{enter}, arrows, []screen.Action{dialog.Cancel(func() { p.Env.Stack.Close(p) })})
}

func (p *finder) Type(key tea.KeyMsg, _ bool) bool {
	p.query.Edit(key)
	p.words, p.entries, p.moved = strings.TrimSpace(p.query.Text()), list.List{}, false
	return true
}

func (p *finder) View(f *screen.Frame, room screen.Area) []string {
	found := p.matches()
	slots := max(min(room.Height/4, maxSlots), 1)
	lines := p.Draw(f, room, func(layout page.Layout) dialog.Form { return p.form(layout, found, slots) })
	if p.entries.At < len(found) {
		// Each letter and each move starts the guard's wait again, so typing cannot run into enter.
		picked := found[p.entries.At]
		f.Shown.Choice = string(picked.Name) + " " + p.query.Text()
		f.Legible = f.Legible || picked.Needs < keyguard.TimeToRead
	}
	return lines
}

// form always has the same height, so that the request above it stays where it is.
func (p *finder) form(layout page.Layout, found []screen.Action, slots int) dialog.Form {
	shown, note := list.Window(&p.entries, found, slots)
	form := dialog.Form{Title: "Commands", Note: note}
	form.AddInput(layout, layout.Key.Paint(": "), p.query)
	lines := make([]string, slots)
	for i, action := range shown {
		lines[i] = p.entry(layout, action, action.Name == found[p.entries.At].Name)
	}
	if len(found) == 0 {
		lines[0] = layout.Muted.Paint("  No command matches")
	}
	form.Add(scroll.Lines(lines...))
	return form
}

// entry is an action's name and key, and then what it does or why it is off.
func (p *finder) entry(layout page.Layout, action screen.Action, current bool) string {
	const nameWidth, keyWidth = 18, 10
	nameInk, keyInk, about := layout.Strong, layout.Key, action.Help
	if action.Off != "" {
		nameInk, keyInk, about = layout.Muted, layout.Muted, layout.Muted.Paint("off: "+paint.Line(action.Off))
	}
	line := page.Pointer(layout.Theme, current) + nameInk.Paint(paint.Fit(spelled(action), nameWidth)) +
		keyInk.Paint(paint.Fit(p.Env.Keys.Key(action.Binding), keyWidth)) + about
	if line = paint.Fit(line, layout.Width); current {
		return layout.Selected.Under(line)
	}
	return line
}
