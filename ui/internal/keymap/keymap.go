package keymap

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	tea "github.com/charmbracelet/bubbletea"
)

// Interrupt always quits, and cannot be rebound.
const Interrupt = "ctrl+c"

// Map is the table with the person's own keys applied.
type Map struct {
	Groups   []Group
	bindings map[Action]*Binding
	actions  map[string]Action
}

// Error is a mistake in the keys given for one action.
type Error struct {
	Action string
	Cause  error
}

func (e *Error) Error() string { return "keys." + e.Action + ": " + e.Cause.Error() }

// New returns the table, with the keys of each action in rebound replaced.
func New(rebound map[string][]string) (*Map, error) {
	m := &Map{Groups: defaults(), bindings: map[Action]*Binding{}, actions: map[string]Action{}}
	var ordered []*Binding
	for _, group := range m.Groups {
		for i := range group.Bindings {
			m.bindings[group.Bindings[i].Action] = &group.Bindings[i]
			ordered = append(ordered, &group.Bindings[i])
		}
	}
	for _, binding := range ordered {
		if _, replaced := rebound[string(binding.Action)]; !replaced {
			for _, key := range binding.Keys {
				m.actions[key] = binding.Action
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rebound)) {
		binding, ok := m.bindings[Action(name)]
		if !ok {
			return nil, &Error{name, fmt.Errorf("no such action; did you mean %q?", nearest(name, ordered))}
		}
		binding.Keys = rebound[name]
		for _, key := range binding.Keys {
			if err := m.bind(key, binding.Action); err != nil {
				return nil, &Error{name, err}
			}
		}
	}
	return m, nil
}

func (m *Map) bind(key string, action Action) error {
	switch other, taken := m.actions[key]; {
	case key == Interrupt:
		return fmt.Errorf("%s always quits", Interrupt)
	case !isKey(key):
		return fmt.Errorf(`%q is not a key; write one character, or a name such as "enter", "space" or "ctrl+a"`, key)
	case taken && other != action:
		return fmt.Errorf("%q is also the key of %s; give one of them another", key, other)
	}
	m.actions[key] = action
	return nil
}

func isKey(name string) bool {
	name = strings.TrimPrefix(name, "alt+")
	if r, size := utf8.DecodeRuneInString(name); size == len(name) {
		return size > 0 && r != ' ' && unicode.IsPrint(r)
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && Name(tea.KeyMsg{Type: kind}) == name {
			return true
		}
	}
	return false
}

// nearest returns the action whose name takes the least editing to reach.
func nearest(name string, bindings []*Binding) Action {
	distance := func(binding *Binding) (total int) {
		for _, edit := range udiff.Strings(name, string(binding.Action)) {
			total += edit.End - edit.Start + len(edit.New)
		}
		return total
	}
	return slices.MinFunc(bindings, func(a, b *Binding) int { return distance(a) - distance(b) }).Action
}

// Name returns a key's name as the table spells it.
func Name(key tea.KeyMsg) string { return strings.Replace(key.String(), " ", "space", 1) }

// Action returns what the named key does, or nothing.
func (m *Map) Action(key string) Action { return m.actions[key] }

// Key returns the key to show for an action, or nothing if it is unbound.
func (m *Map) Key(action Action) string {
	if keys := m.bindings[action].Keys; len(keys) > 0 {
		return keys[0]
	}
	return ""
}

// Hint returns an action's words for the footer.
func (m *Map) Hint(action Action) string { return m.bindings[action].Hint }
