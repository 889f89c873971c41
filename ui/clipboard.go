package ui

import (
	"context"
	"io"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/ui/internal/loop"
)

// maxCopyBytes is about what tmux takes in one sequence, once the text is in Base64.
const maxCopyBytes = 750_000

// copy is [screen.Env.Clipboard]. A terminal does not say whether it took the text.
func (d *dashboard) copy(what, text string) tea.Cmd {
	if len(text) > maxCopyBytes {
		d.env.Notice.Warn("Cannot copy " + what + ": it is over 750 KB")
		return nil
	}
	out, own := d.terminal.out, d.options.Copy
	return loop.Attempt(d.env.Loop, func(ctx context.Context) error {
		if own != nil {
			return own(ctx, text)
		}
		_, err := io.WriteString(out, ansi.SetSystemClipboard(text))
		return err
	}, func(err error) tea.Cmd {
		if err != nil {
			d.env.Notice.Fail("Cannot copy "+what, err)
		} else {
			d.env.Notice.Done("Copied " + what)
		}
		return nil
	})
}
