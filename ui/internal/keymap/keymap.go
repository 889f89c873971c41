// Package keymap applies the person's own keys to the bindings that the screens declare.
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

// Name is what config.toml calls an action.
type Name string

// Palette is the name of the action that finds any other by its name.
const Palette Name = "commands"

// Group is a heading in the help and in the key reference.
type Group string

// The groups that several screens use. A screen may also name one of its own.
const (
	Requests Group = "Requests"
	Sessions Group = "Sessions"
	Moving   Group = "Moving"
	Looking  Group = "Looking"
)

// CommonGroups returns those groups, in the order of the help.
func CommonGroups() []Group { return []Group{Requests, Sessions, Moving, Looking} }

// Binding is the part of an action that does not depend on what is on screen.
type Binding struct {
	// Name is empty for a dialog's own key, which cannot be rebound and is not listed.
	Name Name
	// Keys are the defaults. [Map.Keys] returns those that apply.
	Keys  []string
	Group Group
	// Hint is the word or two for the footer, and Help the line for the help and the palette.
	Hint, Help string
	// Searches says that the action opens a box for words to look for, which may arrive together with its key.
	Searches bool
}

// Map says which keys each action has. The zero value gives each its defaults.
type Map struct {
	bindings []Binding
	keys     map[Name][]string
	// taken says, for each custom command that has a key of a built-in action, which key and whose.
	taken []string
}

// Error is a mistake in the keys given for one action.
type Error struct {
	Action string
	Cause  error
}

func (e *Error) Error() string { return "keys." + e.Action + ": " + e.Cause.Error() }

// CustomError is a mistake in one of the person's own commands, which Index counts from zero.
type CustomError struct {
	Index int
	Cause error
}

func (e *CustomError) Error() string { return fmt.Sprintf("command %d: %v", e.Index+1, e.Cause) }

// New returns a map of these bindings, with the keys of each action in rebound
// replaced. Several screens may declare one name, and the first of them counts.
// The keys of custom, which are the person's own commands, count as those in rebound do.
func New(bindings []Binding, rebound map[string][]string, custom ...Binding) (*Map, error) {
	m := &Map{keys: map[Name][]string{}}
	for _, binding := range bindings {
		if _, seen := m.keys[binding.Name]; !seen && binding.Name != "" {
			m.bindings, m.keys[binding.Name] = append(m.bindings, binding), binding.Keys
		}
	}
	rebound = respelled(rebound)
	owners := firstKeys()
	maps.DeleteFunc(owners, func(_ string, name Name) bool {
		_, replaced := rebound[string(name)]
		return replaced
	})
	for _, name := range slices.Sorted(maps.Keys(rebound)) {
		if err := m.rebind(Name(name), rebound[name], owners); err != nil {
			return nil, &Error{name, err}
		}
	}
	for i, binding := range custom {
		if err := m.add(binding, owners); err != nil {
			return nil, &CustomError{i, err}
		}
		rebound[string(binding.Name)] = m.keys[binding.Name]
	}
	for i := len(m.bindings) - len(custom); i < len(m.bindings); i++ {
		m.noteTaken(&m.bindings[i])
	}
	chosen := slices.Concat(slices.Collect(maps.Values(rebound))...)
	for name, keys := range m.keys {
		if _, replaced := rebound[string(name)]; !replaced {
			m.keys[name] = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(chosen, key) })
		}
	}
	return m, nil
}

// add takes in the binding of a custom command.
func (m *Map) add(binding Binding, owners map[string]Name) error {
	if _, taken := m.keys[binding.Name]; taken || binding.Name == "" {
		return fmt.Errorf("it needs a name of its own, not %q", binding.Name)
	}
	m.bindings, m.keys[binding.Name] = append(m.bindings, binding), nil
	return m.rebind(binding.Name, respell(binding.Keys), owners)
}

// noteTaken adds to a custom command's help the default keys that give way to it.
func (m *Map) noteTaken(command *Binding) {
	for _, key := range m.keys[command.Name] {
		var losers []string
		for _, other := range m.bindings {
			if other.Name != command.Name && slices.Contains(m.keys[other.Name], key) {
				losers = append(losers, string(other.Name))
			}
		}
		if len(losers) > 0 {
			taken := "takes " + key + " from " + strings.Join(losers, " and ")
			command.Help += " (" + taken + ")"
			m.taken = append(m.taken, command.Hint+" "+taken)
		}
	}
}

// Taken says which default keys have given way to custom commands, and is empty if none has.
func (m *Map) Taken() string { return strings.Join(m.taken, "; ") }

// rebind gives an action these keys, unless owners says that one is another action's.
func (m *Map) rebind(name Name, keys []string, owners map[string]Name) error {
	if _, known := m.keys[name]; !known {
		return fmt.Errorf("no such action; did you mean %q?", m.nearest(name))
	}
	for _, key := range keys {
		switch owner, taken := owners[key]; {
		case key == Interrupt:
			return fmt.Errorf("%s always quits", Interrupt)
		case !isKey(key):
			return fmt.Errorf(`%q is not a key; write one character, or a name such as "enter", "space" or "ctrl+a"`, key)
		case taken && owner != name:
			return fmt.Errorf("%q is also the key of %s; give one of them another", key, owner)
		}
		owners[key] = name
	}
	m.keys[name] = keys
	return nil
}

func isKey(name string) bool {
	name = strings.TrimPrefix(name, "alt+")
	if r, size := utf8.DecodeRuneInString(name); size == len(name) {
		return size > 0 && r != ' ' && unicode.IsPrint(r)
	}
	_, known := TypeOf(name)
	return known
}

// TypeOf returns Bubble Tea's type for the name of a key that is no character.
func TypeOf(name string) (tea.KeyType, bool) {
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && name != "" && Spell(tea.KeyMsg{Type: kind}) == name {
			return kind, true
		}
	}
	return 0, false
}

func respelled(rebound map[string][]string) map[string][]string {
	all := map[string][]string{}
	for name, keys := range rebound {
		all[name] = respell(keys)
	}
	return all
}

// respell returns the keys with their names in lower case. A single character
// keeps its case, since "X" and "x" are different keys.
func respell(keys []string) []string {
	const alt = "alt+"
	keys = slices.Clone(keys)
	for i, key := range keys {
		var prefix string
		if len(key) > len(alt) && strings.EqualFold(key[:len(alt)], alt) {
			prefix, key = alt, key[len(alt):]
		}
		if utf8.RuneCountInString(key) > 1 {
			key = strings.ToLower(key)
		}
		keys[i] = prefix + key
	}
	return keys
}

// nearest returns the name that takes the least editing to reach.
func (m *Map) nearest(name Name) Name {
	distance := func(binding Binding) (total int) {
		for _, edit := range udiff.Strings(string(name), string(binding.Name)) {
			total += edit.End - edit.Start + len(edit.New)
		}
		return total
	}
	return slices.MinFunc(m.bindings, func(a, b Binding) int { return distance(a) - distance(b) }).Name
}

// Spell returns a key as bindings write it.
func Spell(key tea.KeyMsg) string { return strings.Replace(key.String(), " ", "space", 1) }

// Keys returns the keys that a binding has now.
func (m *Map) Keys(binding Binding) []string {
	if keys, known := m.keys[binding.Name]; known {
		return keys
	}
	return binding.Keys
}

// Key returns the key to show for a binding, or nothing if it has none.
func (m *Map) Key(binding Binding) string {
	if keys := m.Keys(binding); len(keys) > 0 {
		return keys[0]
	}
	return ""
}

// ToPress returns what to tell the person to press for a binding: its key, or else the palette's key and its name.
func (m *Map) ToPress(binding Binding) string {
	switch key, palette := m.Key(binding), m.Key(Binding{Name: Palette}); {
	case key != "":
		return key
	case palette == "":
		return "(no key for " + string(binding.Name) + ")"
	case palette == ":":
		return palette + string(binding.Name)
	default:
		return palette + " " + string(binding.Name)
	}
}

// Find returns the first binding, of any screen, that has a key.
func (m *Map) Find(key string) (Binding, bool) {
	for _, binding := range m.bindings {
		if slices.Contains(m.Keys(binding), key) {
			return binding, true
		}
	}
	return Binding{}, false
}

// Bindings returns the named bindings of every screen.
func (m *Map) Bindings() []Binding { return m.bindings }

// Groups returns the bindings by heading: the shared headings first, and then the screens' own.
func (m *Map) Groups() [][]Binding {
	order := CommonGroups()
	groups := slices.Repeat([][]Binding{nil}, len(order))
	for _, binding := range m.bindings {
		if !slices.Contains(order, binding.Group) {
			order, groups = append(order, binding.Group), append(groups, nil)
		}
		at := slices.Index(order, binding.Group)
		groups[at] = append(groups[at], binding)
	}
	return slices.DeleteFunc(groups, func(group []Binding) bool { return len(group) == 0 })
}
