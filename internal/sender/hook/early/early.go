// Package early runs a hook from its init, and exits. Every tool call of every agent
// starts this program, and so is spared the inits of the dashboard, SQLite and net/http.
//
// Of the packages whose imports are ready, Go initialises the one whose path sorts
// first. Package net is ready only near the end, so nothing that a hook imports may
// import it, or anything below it. A test in cmd/agenttui checks this.
package early

import (
	"context"
	"os"
	"slices"

	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/sender/hook"
)

func init() {
	if args, ok := hookCall(os.Args[1:]); ok && os.Getenv(recording.StandInVariable) == "" {
		hook.Main(context.Background(), args)
		os.Exit(0)
	}
}

// hookCall returns a command line's other arguments if it runs a hook, with --home before or after.
func hookCall(args []string) ([]string, bool) {
	at := slices.Index(args, "hook")
	isCall := at == 0 || (at == 2 && args[0] == "--home")
	if !isCall || WantsHelp(args) {
		return nil, false
	}
	return slices.Concat(args[:at], args[at+1:]), true
}

// WantsHelp reports whether a hook's arguments ask for its help.
func WantsHelp(args []string) bool {
	return slices.Contains(args, "--help") || slices.Contains(args, "-h")
}
