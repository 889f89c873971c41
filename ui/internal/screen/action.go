package screen

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// Action is the one record behind a key, its footer hint, its line in the help,
// its entry in the palette, its name in config.toml and its row in docs/keys.md.
type Action struct {
	keymap.Binding
	// KeyHint, if set, stands for the keys in the footer, as "↑↓" does.
	KeyHint string
	// Needs is how much evidence of intent the key guard asks for.
	Needs keyguard.Need
	// OpensTextBox says that the action does no more than that. Its key need not wait
	// for what follows, since the box looks out for stray typing itself.
	OpensTextBox bool
	// Target is what the action would change, and is nil if that is only what the dashboard shows.
	Target *Target
	// Off says why the action cannot run now, if it cannot.
	Off string
	Run func() tea.Cmd
}

// Target identifies what an action would change. It differs once that has been replaced or read again.
type Target struct {
	Row     rowset.ID
	Request model.RequestID
	Content *model.Content
	Comment model.CommentID
}

// Changes returns the action's target, or the zero one if it has none.
func (a Action) Changes() Target {
	if a.Target == nil {
		return Target{}
	}
	return *a.Target
}

// Decides reports whether an accidental press would do harm.
func (a Action) Decides() bool { return a.Needs >= keyguard.NoRepeat }

// OffIf returns the reason for an action's Off if the condition holds, and otherwise none.
func OffIf(condition bool, reason string) string {
	if condition {
		return reason
	}
	return ""
}

// Do makes an action's Run from a change that needs no call.
func Do(change func()) func() tea.Cmd {
	return func() tea.Cmd {
		change()
		return nil
	}
}

// Fixed returns a binding for a dialog's own keys. With no hint it stays out of the footer.
func Fixed(hint string, keys ...string) keymap.Binding { return keymap.Binding{Keys: keys, Hint: hint} }

// Hinted returns a binding with other words for the footer, or with none.
func Hinted(binding keymap.Binding, hint string) keymap.Binding {
	binding.Hint = hint
	return binding
}

// HintIf returns a binding for [HintChooser] if the condition holds, and otherwise one that the footer skips.
func HintIf(condition bool, binding keymap.Binding) keymap.Binding {
	if condition {
		return binding
	}
	return keymap.Binding{}
}

// ByKey returns the first action that has a key.
func ByKey(actions []Action, keys *keymap.Map, key string) (Action, bool) {
	return first(actions, func(a *Action) bool { return slices.Contains(keys.Keys(a.Binding), key) })
}

// ByName returns the first action that has a name.
func ByName(actions []Action, name keymap.Name) (Action, bool) {
	return first(actions, func(a *Action) bool { return a.Name == name })
}

func first(actions []Action, wanted func(*Action) bool) (Action, bool) {
	for i := range actions {
		if wanted(&actions[i]) {
			return actions[i], true
		}
	}
	return Action{}, false
}
