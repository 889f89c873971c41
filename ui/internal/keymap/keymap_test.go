package keymap_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/ui/internal/keymap"
)

// bindings has four of the first release, and three defaults that came later.
var bindings = []keymap.Binding{
	{Name: "approve", Keys: []string{"a"}},
	{Name: "deny", Keys: []string{"d"}},
	{Name: "hand_back", Keys: []string{"b"}},
	{Name: "quit", Keys: []string{"q", "ctrl+q"}},
	{Name: "commands", Keys: []string{":", "f1"}},
	{Name: "next_hunk", Keys: []string{"b"}},
}

func TestRebinding(t *testing.T) {
	t.Parallel()
	type keys = map[string][]string
	for name, test := range map[string]struct{ rebound, want keys }{
		"two actions swap": {
			keys{"approve": {"d", "space", "alt+é"}, "deny": {"a", "f5"}, "hand_back": {}},
			keys{"approve": {"d", "space", "alt+é"}, "deny": {"a", "f5"}, "hand_back": {}, "quit": {"q", "ctrl+q"}},
		},
		"a name's letter case does not matter": {
			keys{"approve": {"Ctrl+Q", "F5", "Alt+X", "Y"}},
			keys{"approve": {"ctrl+q", "f5", "alt+X", "Y"}, "quit": {"q"}},
		},
		"a later action gives way":                 {keys{"deny": {":"}}, keys{"deny": {":"}, "commands": {"f1"}}},
		"a later key of a first action gives way":  {keys{"deny": {"ctrl+q"}}, keys{"deny": {"ctrl+q"}, "quit": {"q"}}},
		"a later use of a first key gives way":     {keys{"deny": {"b"}, "hand_back": {"B"}}, keys{"deny": {"b"}, "next_hunk": {}}},
		"screens may share a key that none rebind": {nil, keys{"hand_back": {"b"}, "next_hunk": {"b"}}},
	} {
		m, err := keymap.New(bindings, test.rebound)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for action, want := range test.want {
			if got := m.Keys(keymap.Binding{Name: keymap.Name(action)}); !slices.Equal(got, want) {
				t.Errorf("%s: %s has %q, want %q", name, action, got, want)
			}
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ action, key, want string }{
		{"aprove", "y", `keys.aprove: no such action; did you mean "approve"?`},
		{"approve", "yes", `keys.approve: "yes" is not a key`},
		{"approve", "", `keys.approve: "" is not a key`},
		{"approve", "\x1b", `is not a key`},
		{"approve", "q", `keys.approve: "q" is also the key of quit`},
		{"approve", "ctrl+c", "always quits"},
	} {
		if _, err := keymap.New(bindings, map[string][]string{test.action: {test.key}}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s = %q: got %v, want %s", test.action, test.key, err, test.want)
		}
	}
}
