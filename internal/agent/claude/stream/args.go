// Package stream is the protocol that Claude Code speaks with an editor or an
// SDK over its standard input and output: one JSON object a line, both ways.
package stream

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/model"
)

// Invocation is what the CLI's arguments say about a run.
type Invocation struct {
	// Streams says that a host is on the other end of standard input.
	Streams bool
	// AsksHost says that permission requests go to that host.
	AsksHost bool
	// Session is empty unless the arguments give it.
	Session model.SessionID
}

// ParseArgs reads the CLI's arguments.
func ParseArgs(args []string) Invocation {
	if end := slices.Index(args, "--"); end >= 0 && !slices.ContainsFunc(args[end:], isStreamFlag) {
		args = args[:end] // otherwise it belongs to a launcher, as in `npx -- claude …`
	}
	run := Invocation{AsksHost: option(args, "--permission-prompt-tool") == "stdio"}
	run.Streams = run.AsksHost || option(args, "--input-format") == "stream-json"

	id := option(args, "--session-id")
	if id == "" && !slices.Contains(args, "--fork-session") {
		id = option(args, "--resume", "-r")
	}
	if uuid.Validate(id) == nil { // --resume also takes a title
		run.Session = model.SessionID(id)
	}
	return run
}

func isStreamFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return name == "--input-format" || name == "--permission-prompt-tool"
}

// option returns the last value given to a flag.
func option(args []string, names ...string) (value string) {
	for i, arg := range args {
		name, attached, isAttached := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(names, name):
		case isAttached:
			value = attached
		case i+1 < len(args):
			value = args[i+1]
		}
	}
	return value
}
