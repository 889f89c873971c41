package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/ui/internal/keymap"
)

const keysPreface = "# Keys\n\n" +
	"<!-- Generated from the screens' actions: go test ./ui -run KeyReference -update -->\n\n" +
	"`?` shows these in the [dashboard](dashboard.md), and `:` finds one by name. `ctrl+c` always quits. In a dialog, `enter`\n" +
	"confirms, `esc` cancels, `space` or a digit ticks a choice, and `ctrl+j` or `alt+enter` starts a new line of a reply or a reason.\n\n" +
	"To change a key, name its action in `config.toml`. Your keys replace the action's own. An empty list unbinds it, and\n" +
	"leaves it to the `:` palette.\n\n" +
	"```toml\n[keys]\napprove = \"y\"\ndeny = [\"d\", \"ctrl+x\"]\nhand_back = []\n```\n\n" +
	"To take another action's key, give that action a new one. The keys marked * need no such step: they, and every default\n" +
	"that is added later, give way to yours.\n"

func TestTheKeyReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	var want strings.Builder
	want.WriteString(keysPreface)
	for _, group := range newHarness(t, 80, 24, Options{}).env.Keys.Groups() {
		fmt.Fprintf(&want, "\n## %s\n\n| Key | Does | Action |\n| --- | --- | --- |\n", group[0].Group)
		for _, binding := range group {
			var keys string
			for _, key := range binding.Keys {
				keys += " `" + key + "`"
				if _, err := CheckKeys(map[string][]string{string(keymap.Palette): {key}}); err == nil {
					keys += "*"
				}
			}
			fmt.Fprintf(&want, "|%s | %s | `%s` |\n", keys, binding.Help, binding.Name)
		}
	}
	wantFile(t, "../docs/keys.md", want.String())
}

func TestNoScreenGivesOneKeyTwoActions(t *testing.T) {
	t.Parallel()
	env := newHarness(t, 80, 24, Options{}).env
	for _, e := range screens() {
		owners := map[string]keymap.Name{}
		for _, action := range env.Stack.ActionsOn(e.build(env)) {
			for _, key := range action.Keys {
				if owner, taken := owners[key]; taken && action.Name != "" {
					t.Errorf("in %s, %q is the key of both %s and %s", e.binding.Name, key, owner, action.Name)
				}
				owners[key] = action.Name
			}
		}
	}
}

func TestANewDefaultGivesWayToThePersonsKey(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{Keys: map[string][]string{"approve": {":"}}}).asks("billing", bash("make"))
	h.wantText(": approve").wantNoText("commands").tap(":").wantAnswers(answers{"billing": approved})
}

func TestAKeyOfAnotherViewSaysSo(t *testing.T) {
	t.Parallel()
	busyScreen(t, 120, 30, Options{}).tap("3", "a").wantText("Not in this view: Approve").wantAnswers(answers{})
}
