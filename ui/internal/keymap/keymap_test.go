package keymap_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/ui/internal/keymap"
)

var rewrite = flag.Bool("update", false, "rewrite docs/keys.md")

const preface = "# Keys\n\n" +
	"<!-- Generated from the key table: go test ./ui/internal/keymap -update -->\n\n" +
	"`?` shows these in the [dashboard](dashboard.md). `ctrl+c` always quits. In a dialog, `enter` confirms, `esc` cancels,\n" +
	"and `space` or a digit ticks a choice.\n\n" +
	"To change a key, name its action in `config.toml`. Your keys replace the action's own, and an empty list unbinds it.\n\n" +
	"```toml\n[keys]\napprove = \"y\"\ndeny = [\"d\", \"ctrl+x\"]\nhand_back = []\n```\n"

func TestTheKeyReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	const path = "../../../docs/keys.md"
	keys, err := keymap.New(nil)
	if err != nil {
		t.Fatal(err)
	}
	var want strings.Builder
	want.WriteString(preface)
	for _, group := range keys.Groups {
		fmt.Fprintf(&want, "\n## %s\n\n| Key | Does | Action |\n| --- | --- | --- |\n", group.Title)
		for _, binding := range group.Bindings {
			fmt.Fprintf(&want, "| `%s` | %s | `%s` |\n", strings.Join(binding.Keys, "` `"), binding.Help, binding.Action)
		}
	}
	if *rewrite {
		if err := os.WriteFile(path, []byte(want.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want.String() {
		t.Errorf("docs/keys.md is stale (%v); run go test ./ui/internal/keymap -update", err)
	}
}

func TestRebinding(t *testing.T) {
	t.Parallel()
	keys, err := keymap.New(map[string][]string{"approve": {"d", "space", "alt+é"}, "deny": {"a", "ctrl+x", "f5"}, "hand_back": {}})
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]keymap.Action{"d": keymap.Approve, "space": keymap.Approve, "a": keymap.Deny, "b": "", "q": keymap.Quit} {
		if got := keys.Action(key); got != want {
			t.Errorf("%q does %q, want %q", key, got, want)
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
		if _, err := keymap.New(map[string][]string{test.action: {test.key}}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s = %q: got %v, want %s", test.action, test.key, err, test.want)
		}
	}
}
