package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/sender/hook"
	"github.com/agenttui/agenttui/internal/sender/hook/early"
)

// newHookCommand gives the help. A hook as it is installed has run in package early, before any command is built.
func newHookCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook AGENT",
		Short: "Report an agent's event (agents call this)",
		Long: "Report the event on standard input, and for a request print the decision, if one is made.\n" +
			"It always exits 0, and never starts a bridge. AGENT is one of " + strings.Join(agentNames(), ", ") + ".",
		DisableFlagParsing: true, // a flag error would be an exit status other than 0
		RunE: func(cmd *cobra.Command, args []string) error {
			if early.WantsHelp(args) {
				return cmd.Help()
			}
			hook.Main(cmd.Context(), args)
			return nil
		},
	}
}
