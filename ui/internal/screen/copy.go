package screen

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/keymap"
)

// Copy is the binding of [Env.CopyAction].
var Copy = keymap.Binding{Name: "copy", Keys: []string{"y"}, Group: keymap.Looking, Hint: "copy", Help: "Copy the command or the message"}

// CopyAction returns the action that puts text on the clipboard. what names it, as "the command" does.
func (e *Env) CopyAction(what, text string) Action {
	action := Action{Binding: Copy, Needs: keyguard.NoTyping, Run: func() tea.Cmd { return e.Clipboard(what, pasteable(text)) }}
	if text == "" {
		action.Off = "There is nothing here to copy"
	}
	return action
}

// pasteable spells out what could act in the terminal that text is pasted into, as the screen does. Tabs stay.
func pasteable(text string) string {
	cells := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\t")
	for i, cell := range cells {
		cells[i] = model.Text(cell)
	}
	return strings.Join(cells, "\t")
}
