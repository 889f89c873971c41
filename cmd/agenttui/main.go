// Command agenttui is a dashboard for the coding agents that wait for you.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/replay"
	_ "github.com/agenttui/agenttui/internal/sender/hook/early" // a hook runs there, and never gets to main
	_ "github.com/agenttui/agenttui/internal/sys/growstack"
	_ "github.com/agenttui/agenttui/internal/sys/skipcolorquery"
	_ "github.com/agenttui/agenttui/internal/sys/skippathsearch"
	"github.com/agenttui/agenttui/model"
)

// Exit statuses. 2 is never used, because agents read it as a denial.
const (
	exitFailure = 1
	exitUsage   = 64
)

// usageError is a mistake in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// statusError ends the program with a status of its own and no message.
type statusError int

func (s statusError) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	if replay.StandIn() {
		return 0
	}
	root := newRootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[statusError](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "agenttui:", model.Text(err.Error()))
	if isNotRunning(err) {
		fmt.Fprintln(os.Stderr, "No bridge is running. Open the dashboard with 'agenttui', which starts one.")
	}
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}

func isNotRunning(err error) bool {
	return errors.Is(err, bridgeclient.ErrUnreachable) && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED))
}
