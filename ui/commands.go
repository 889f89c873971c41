package ui

import (
	"context"
	"errors"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screens/custom"
)

// Command is a program of the person's choice. It runs in the folder of the selected session,
// which must be on this machine, and has the terminal unless Background or Popup is set.
type Command struct {
	// Name finds it in the palette, and must differ from the other commands'. Description is for the help.
	Name, Description string
	Keys              []string
	// Check, if set, says why the command is off for a session. It must not wait for anything.
	Check func(model.Session) error
	// Expand returns the program with its arguments, and NAME=VALUE entries to add to its environment.
	Expand func(model.Session) (argv, env []string, err error)
	// Confirm asks first. Pause keeps the output on the terminal until enter is pressed.
	Confirm, Pause bool
	// Background runs it with no terminal, while the dashboard goes on.
	Background bool
	// Popup, if set, runs it somewhere else and waits for it. After an error, which
	// must mean that it has not run, it gets the dashboard's terminal instead.
	Popup func(ctx context.Context, dir string, argv, env []string) error
}

// CheckCommands finds a mistake in the keys of [Options.Commands], given [Options.Keys] that
// [CheckKeys] accepts. It returns the index of the command, and what is wrong.
func CheckCommands(commands []Command, keys map[string][]string) (index int, cause error) {
	env := screen.NewEnv(context.Background())
	_, bindings := install(env, false)
	_, err := keymap.New(bindings, keys, custom.Bindings(internalCommands(commands), bindings)...)
	if mistake, ok := errors.AsType[*keymap.CustomError](err); ok {
		return mistake.Index, mistake.Cause
	}
	return 0, err
}

func internalCommands(commands []Command) []custom.Command {
	converted := make([]custom.Command, len(commands))
	for i, command := range commands {
		converted[i] = custom.Command(command)
	}
	return converted
}
