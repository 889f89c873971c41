package external

import (
	"context"
	"os"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/tty"
)

// Open leaves the terminal to the person's editor. Then it runs closed on the loop, with what [Editor.Edit] returned.
func Open(name, text string, closed func(text string, err error) tea.Cmd) tea.Cmd {
	return tty.HandOver(func(ctx context.Context) (err error) {
		text, err = Preferred(os.Getenv).Edit(ctx, name, text)
		return err
	}, func(err error) tea.Msg {
		return loop.Result(func() tea.Cmd { return closed(text, err) })
	})
}
