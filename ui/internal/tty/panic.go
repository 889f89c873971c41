package tty

import (
	"fmt"
	"runtime/debug"

	tea "github.com/charmbracelet/bubbletea"
)

// PanicCatcher is a model that quits when the one within it panics. Bubble Tea's own
// recovery closes the input while it is still being read, and a plain quit waits for the reader.
type PanicCatcher struct {
	tea.Model
	// Report is the panic and its stack, or empty if there was none.
	Report string
}

// Update implements [tea.Model]. After a panic, the model within gets no more messages.
func (c *PanicCatcher) Update(msg tea.Msg) (next tea.Model, cmd tea.Cmd) {
	if c.Report != "" {
		return c, nil
	}
	defer func() {
		if value := recover(); value != nil {
			c.Report = fmt.Sprintf("%v\n\n%s", value, debug.Stack())
			next, cmd = c, tea.Quit
		}
	}()
	c.Model, cmd = c.Model.Update(msg)
	return c, cmd
}
