package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/model"
)

// glanceTimeout is for a caller that must not hang, such as a shell or a status bar.
const glanceTimeout = 2 * time.Second

func (a *app) glance(ctx context.Context) (model.Snapshot, error) {
	client, err := a.client(model.ViaCommand)
	if err != nil {
		return model.Snapshot{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	return client.Snapshot(ctx)
}

// completeFromRows completes a command's one argument from the local bridge's rows.
func (a *app) completeFromRows(choicesIn func(model.Session) []cobra.Completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) (choices []cobra.Completion, _ cobra.ShellCompDirective) {
		if snapshot, err := a.glance(cmd.Context()); err == nil && len(args) == 0 {
			for _, session := range snapshot.Sessions {
				choices = append(choices, choicesIn(session)...)
			}
		}
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
}
