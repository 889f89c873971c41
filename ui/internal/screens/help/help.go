// Package help is the screen that lists every action with its keys.
package help

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

const (
	columnWidth = 38
	// allKeysFrom is the least width at which a column lists every key of an action, and not only the first.
	allKeysFrom = 50
)

// Binding opens the help.
var Binding = keymap.Binding{Name: "help", Keys: []string{"?"}, Group: keymap.Looking, Hint: "help", Help: "Help"}

type reference struct {
	screen.Pager
	env *screen.Env
	// own is the group of the keys that only the screen beneath has, if it has such a group.
	own keymap.Group
}

// New returns the help.
func New(env *screen.Env) screen.Screen {
	r := &reference{env: env}
	for _, action := range env.Stack.Top().Actions() {
		if action.Name != "" && !slices.Contains(keymap.CommonGroups(), action.Group) {
			r.own = action.Group
			break
		}
	}
	return r
}

// groups puts the keys of the screen beneath first, since those are what the person came for.
func (r *reference) groups() [][]keymap.Binding {
	groups := r.env.Keys.Groups()
	at := slices.IndexFunc(groups, func(group []keymap.Binding) bool { return group[0].Group == r.own })
	if at < 0 {
		return groups
	}
	return slices.Concat(groups[at:at+1], groups[:at], groups[at+1:])
}

func (*reference) Modal() {}

// Actions lets keys scroll. The key of any other action only closes the help.
func (r *reference) Actions() []screen.Action {
	closeIt := screen.Do(func() { r.env.Stack.Close(r) })
	var others []string
	for _, binding := range r.env.Keys.Bindings() {
		others = append(others, r.env.Keys.Keys(binding)...)
	}
	return slices.Concat([]screen.Action{{Binding: screen.Back, Run: closeIt}}, r.Moves(), []screen.Action{{Binding: screen.Fixed("", others...), Run: closeIt}})
}

func (r *reference) View(f *screen.Frame, room screen.Area) []string {
	width := room.Width - paint.BoxMargin
	columns := min(max(width/columnWidth, 1), 2)
	var lines []string
	for groups := range slices.Chunk(r.groups(), columns) {
		var band []string
		for column, group := range groups {
			for y, line := range r.group(group, width/columns) {
				if y == len(band) {
					band = append(band, "")
				}
				band[y] = paint.Fit(band[y], column*min(width/columns, 2*columnWidth)) + line
			}
		}
		lines = append(append(lines, band...), "")
	}
	lines = append(lines, paint.Paragraphs(page.Legend, r.env.Theme.Muted, width)...)
	return r.Draw(f, room, r.env.Theme, "Keys", scroll.Lines(lines...))
}

func (r *reference) group(bindings []keymap.Binding, width int) []string {
	theme := r.env.Theme
	keys, keyWidth := make([]string, len(bindings)), 0
	for i, binding := range bindings {
		if keys[i] = r.env.Keys.Key(binding); width >= allKeysFrom {
			keys[i] = strings.Join(r.env.Keys.Keys(binding), " ")
		}
		keyWidth = min(max(keyWidth, paint.Width(keys[i])+2), width/2)
	}
	lines := []string{theme.Strong.Paint(string(bindings[0].Group))}
	for i, binding := range bindings {
		lines = append(lines, paint.Item(theme.Key.Paint(paint.Fit(keys[i], keyWidth)), binding.Help, "", width-2)...)
	}
	return lines
}
