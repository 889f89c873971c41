package tty

import (
	"fmt"
	"runtime/debug"

	tea "github.com/charmbracelet/bubbletea"
)

// Panic is what was given to panic, and the stack that it came from. One that
// is raised again on the event loop is reported as it is.
type Panic string

// Caught returns the report of a value that recover has just returned.
func Caught(value any) Panic {
	if passed, ok := value.(Panic); ok {
		return passed
	}
	return Panic(fmt.Sprintf("%v\n\n%s", value, debug.Stack()))
}

// panicCatcher is a model that quits when the one within it panics. Bubble Tea's own
// recovery closes the input while it is still being read, and a plain quit waits for the reader.
type panicCatcher struct {
	tea.Model
	caught Panic
}

// Update implements [tea.Model]. After a panic, the model within gets no more messages.
func (c *panicCatcher) Update(msg tea.Msg) (next tea.Model, cmd tea.Cmd) {
	if c.caught != "" {
		return c, nil
	}
	defer func() {
		if value := recover(); value != nil {
			c.caught, next, cmd = Caught(value), c, tea.Quit
		}
	}()
	c.Model, cmd = c.Model.Update(msg)
	return c, cmd
}
