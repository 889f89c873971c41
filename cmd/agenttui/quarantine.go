package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func newQuarantineCommand(a *app) *cobra.Command {
	return newRowCommand(a, "quarantine", "Set a session aside, ending its requests with no decision", (*bridgeclient.Client).Quarantine)
}

func newRestoreCommand(a *app) *cobra.Command {
	return newRowCommand(a, "restore", "Take a session out of quarantine", (*bridgeclient.Client).Restore)
}

func newPurgeCommand(a *app) *cobra.Command {
	return newRowCommand(a, "purge", "Remove a quarantined row, keeping its history", (*bridgeclient.Client).Purge)
}

func newRowCommand(a *app, name, short string, act func(*bridgeclient.Client, context.Context, model.SessionKey) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " SESSION",
		Short: short,
		Long:  short + ". SESSION is an id from 'agenttui ls', a unique prefix of one, or AGENT:ID.",
		Args:  oneID,
		ValidArgsFunction: a.completeFromRows(func(s model.Session) []cobra.Completion {
			if (s.Section == model.SectionQuarantine) == (name == "quarantine") {
				return nil
			}
			return sessionCompletion(s)
		}),
	}
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withTarget(cmd, *remotes, hasID(args[0]), func(ctx context.Context, target machine) error {
			return act(target.Client, ctx, model.SessionKey{ID: model.SessionID(args[0])})
		})
	}
	return cmd
}
