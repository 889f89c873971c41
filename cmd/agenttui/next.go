package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/pane/jump"
	"github.com/agenttui/agenttui/model"
)

// nextTimeout keeps a frozen bridge from leaving a tmux binding running.
const nextTimeout = 10 * time.Second

func newNextCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "next",
		Short: "Go to the pane of the session that most needs attention",
		Long: `Go to the pane of the session that most needs attention, passing over any that
tmux cannot show. A background session is attached in a new window.`,
		Example: "  tmux bind-key N run-shell 'agenttui next'",
		Args:    usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := a.client(model.ViaCommand)
			if err != nil {
				return err
			}
			defer client.Close()
			ctx, cancel := context.WithTimeout(cmd.Context(), nextTimeout)
			defer cancel()
			went, err := goToNext(ctx, client)
			if !went && err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), "Nothing needs attention.")
			}
			return err
		},
	}
}

// goToNext fails only if no session that needs attention can be reached.
func goToNext(ctx context.Context, client *bridgeclient.Client) (went bool, err error) {
	snapshot, err := client.Snapshot(ctx)
	if err != nil {
		return false, err
	}
	var firstFailure error
	for _, row := range worthAVisit(snapshot.Sessions) {
		session, err := client.Locate(ctx, row.Key())
		if err == nil {
			err = jump.Jump(ctx, session)
		}
		if err == nil {
			return true, client.Visit(ctx, row.Key())
		}
		firstFailure = cmp.Or(firstFailure, fmt.Errorf("%s needs attention: %w", row.Title, err))
	}
	return false, firstFailure
}

// worthAVisit returns the sessions that need attention, and then any in a section of a later release.
func worthAVisit(sessions []model.Session) []model.Session {
	return slices.DeleteFunc(slices.SortedFunc(slices.Values(sessions), compareRows), func(s model.Session) bool {
		return knownSection(s.Section) && s.Section != model.SectionAttention
	})
}
