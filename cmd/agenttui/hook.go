package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/sender/hook"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

func newHookCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook AGENT",
		Short: "Report an agent's event (agents call this)",
		Long: "Report the event on standard input, and for a request print the decision, if one is made.\n" +
			"It always exits 0, and never starts a bridge. AGENT is one of " + strings.Join(agentNames(), ", ") + ".",
		DisableFlagParsing: true, // a flag error would be an exit status other than 0
		RunE: func(cmd *cobra.Command, args []string) error {
			if wantsHelp(args) {
				return cmd.Help()
			}
			runHook(cmd.Context(), args)
			return nil
		},
	}
}

// hookCall returns a command line's other arguments if it runs a hook, with --home before or after.
func hookCall(args []string) ([]string, bool) {
	at := slices.Index(args, "hook")
	isCall := at == 0 || (at == 2 && args[0] == "--home")
	if !isCall || wantsHelp(args) {
		return nil, false
	}
	return slices.Concat(args[:at], args[at+1:]), true
}

func wantsHelp(args []string) bool {
	return slices.Contains(args, "--help") || slices.Contains(args, "-h")
}

// runHook cannot fail: a Go panic exits 2, which agents read as a denial.
func runHook(ctx context.Context, args []string) {
	defer func() { _ = recover() }()
	// Some agents show a hook's stderr, or read it as a denial, so only a person at a terminal is told.
	if err := callHook(ctx, args); err != nil && term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprintln(os.Stderr, "agenttui hook:", model.Text(err.Error()))
	}
}

func callHook(ctx context.Context, args []string) error {
	var homeFlag string
	var words []string
	for i := 0; i < len(args); i++ {
		if dir, ok := strings.CutPrefix(args[i], "--home="); ok {
			homeFlag = dir
		} else if args[i] == "--home" && i+1 < len(args) {
			i++
			homeFlag = args[i]
		} else if !strings.HasPrefix(args[i], "-") {
			words = append(words, args[i])
		}
	}
	if len(words) == 0 {
		return errors.New("no agent is named")
	}
	adapter, ok := agents.Lookup(model.Agent(strings.ToLower(words[0])))
	if !ok {
		return fmt.Errorf("unknown agent %q", words[0])
	}
	folder, err := home.Find(homeFlag)
	if err != nil {
		return err
	}
	return hook.Run(ctx, hook.Call{
		Home: folder, Adapter: adapter, Args: words[1:], Stdin: os.Stdin, Stdout: os.Stdout, Getenv: os.Getenv,
	})
}
