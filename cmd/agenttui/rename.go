package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/model"
)

func newRenameCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rename SESSION NAME",
		Short: "Give a session's row a name",
		Long: "Give a session's row a name, which lasts through restarts and a resume. An empty NAME gives it\n" +
			"its project's name again. " + sessionHelp,
		Example: "  agenttui rename 3f2a 'fix the login'\n  agenttui rename 3f2a ''",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 || args[0] == "" {
				return usagef("give one id and one name, in quotes if it has spaces: %s", cmd.UseLine())
			}
			return nil
		},
		ValidArgsFunction: a.completeFromRows(sessionCompletion),
	}
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withTarget(cmd, *remotes, hasID(args[0]), func(ctx context.Context, target machine) error {
			if err := target.needSteering(ctx); err != nil {
				return err
			}
			return target.Client.Rename(ctx, model.SessionKey{ID: model.SessionID(args[0])}, args[1])
		})
	}
	return cmd
}
