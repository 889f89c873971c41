package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/internal/sender/statusline"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

func newStatusLineCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "statusline",
		Short: "Report Claude Code's plan limits and cost from its status line",
		Long: "Copy standard input to standard output unchanged, and then tell the bridge of the plan limits and the cost in it.\n" +
			"Put it in front of your own command, in statusLine.command of Claude Code's settings.\n" +
			"It always exits 0, and never starts a bridge.",
		Example: "  agenttui statusline | ~/.claude/statusline.sh\n  agenttui statusline >/dev/null",
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		filterStatusLine(cmd.Context(), a.homeFlag, cobra.NoArgs(cmd, args))
		return nil
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, mistake error) error {
		filterStatusLine(cmd.Context(), a.homeFlag, mistake)
		return nil
	})
	return cmd
}

// filterStatusLine passes the input on even after a mistake in the command line, which must not cost the person their status line.
func filterStatusLine(ctx context.Context, homeFlag string, mistake error) {
	signal.Ignore(syscall.SIGPIPE)
	input := statusline.Pass(os.Stdin, os.Stdout)
	folder, err := home.Find(homeFlag)
	if err = cmp.Or(mistake, err); err == nil {
		err = statusline.Report(ctx, folder.Dir, input)
	}
	if err != nil && term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprintln(os.Stderr, "agenttui statusline:", model.Text(err.Error()))
	}
}
