package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func newApproveCommand(a *app) *cobra.Command {
	answer := &model.Answer{Outcome: model.Approved}
	cmd := newAnswerCommand(a, answer, "approve REQUEST", "Approve a request")
	cmd.Flags().BoolVar(&answer.Force, "force", false, "approve it even if it is an Unknown request")
	return cmd
}

func newDenyCommand(a *app) *cobra.Command {
	answer := &model.Answer{Outcome: model.Denied}
	cmd := newAnswerCommand(a, answer, "deny REQUEST", "Deny a request")
	cmd.Flags().StringVar(&answer.Reason, "reason", "", "`text` for the model to read")
	cmd.Flags().BoolVar(&answer.Stop, "stop", false, "stop the agent's turn too")
	return cmd
}

func newAnswerCommand(a *app, answer *model.Answer, use, short string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Long:  short + ". REQUEST is an id from 'agenttui ls', or a unique prefix of one.",
		Args:  oneID,
		ValidArgsFunction: a.completeFromRows(func(s model.Session) (choices []cobra.Completion) {
			for _, r := range s.Requests {
				choices = append(choices, cobra.CompletionWithDesc(string(r.ID), model.Line(r.Summary)))
			}
			return choices
		}),
	}
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withTarget(cmd, *remotes, hasRequest(args[0]), func(ctx context.Context, target machine) error {
			record, err := target.Client.Answer(ctx, model.RequestID(args[0]), *answer)
			if errors.Is(err, bridgeclient.ErrUnreachable) && !isNotRunning(err) {
				return fmt.Errorf("%w; 'agenttui log' will show whether the answer arrived", err)
			}
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), model.Line(fmt.Sprintf("%s %s: %s", record.Outcome, record.Request, record.Summary)))
			}
			return err
		})
	}
	return cmd
}
