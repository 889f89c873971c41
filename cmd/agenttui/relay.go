package main

import (
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/internal/client/remote"
)

func newRelayCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "relay",
		Short: "Serve this machine's bridge to a --remote on another (run by ssh)",
		Args:  usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if term.IsTerminal(int(os.Stdin.Fd())) {
				return usagef("relay is not for a terminal; on the other machine, run agenttui --remote HOST")
			}
			folder, err := a.home()
			if err != nil {
				return err
			}
			return remote.Relay{Home: folder.Dir, Ensure: a.ensureBridge}.Serve(cmd.Context(), os.Stdin, os.Stdout)
		},
	}
}
