// Package job is what a benchmark asks of the driver, and what it hears back.
package job

import (
	"time"

	"github.com/agenttui/agenttui/model"
)

// Run is a process to time.
type Run struct {
	Argv []string
	// Stdin must fit in a pipe's buffer, as must the process's output.
	Stdin string
	// Wake, if set, is a pid that gets SIGUSR1 when the process has exited.
	Wake int
}

// Span is a process's life, from just before its exec to just after its exit.
type Span struct {
	Began, Ended time.Time
	Stdout       string
}

// Flood is a run of tool calls to report over an open connection, two events each.
type Flood struct {
	Session model.SessionKey
	Events  int
}
