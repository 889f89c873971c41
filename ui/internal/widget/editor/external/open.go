package external

import (
	"context"
	"os"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// Key opens the person's editor from any text box that offers it.
const Key = "ctrl+g"

// Action returns the action for that key.
func Action(open func() tea.Cmd) screen.Action {
	return screen.Action{Binding: screen.Fixed("$EDITOR", Key), Run: open}
}

// Open leaves the terminal to the person's editor. Then it runs closed on the loop, with what [Editor.Edit] returned.
// Meanwhile the dashboard does not count as open, so no permission prompt stays hidden for it.
func Open(env *screen.Env, name, text string, closed func(text string, err error) tea.Cmd) tea.Cmd {
	back := env.Away()
	return OpenWatching(name, text, func(text string, err error) tea.Cmd {
		back()
		return closed(text, err)
	})
}

// OpenWatching is [Open] for a text that answers a request which is held only while a dashboard is open.
func OpenWatching(name, text string, closed func(text string, err error) tea.Cmd) tea.Cmd {
	return tty.HandOver(func(ctx context.Context) (err error) {
		text, err = Preferred(os.Getenv).Edit(ctx, name, text)
		return err
	}, func(err error) tea.Msg {
		return loop.Result(func() tea.Cmd { return closed(text, err) })
	})
}
