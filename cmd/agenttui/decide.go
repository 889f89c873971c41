package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// decider answers one request on the machine that has it.
type decider func(ctx context.Context, target machine, id model.RequestID) (model.Record, error)

func newApproveCommand(a *app) *cobra.Command {
	answer := &model.Answer{Outcome: model.Approved}
	var edit bridgeclient.Edit
	var cmd *cobra.Command
	cmd = newAnswerCommand(a, "approve REQUEST...", "Approve requests", func(ctx context.Context, target machine, id model.RequestID) (model.Record, error) {
		if cmd.Flags().Changed("command") { // an empty one must be refused, and not taken for a plain approval
			return approveEdit(ctx, target, id, edit, cmd.ErrOrStderr())
		}
		return target.Client.Answer(ctx, id, *answer)
	})
	cmd.PreRunE = func(cmd *cobra.Command, ids []string) error {
		if cmd.Flags().Changed("command") && len(ids) > 1 {
			return usagef("--command edits one request, so give one id, and the command in quotes")
		}
		return nil
	}
	cmd.Flags().StringVar(&edit.Command, "command", "", "approve this `text` in place of the request's command")
	cmd.Flags().BoolVar(&answer.Force, "force", false, "approve it even if it is an Unknown request")
	return cmd
}

func newDenyCommand(a *app) *cobra.Command {
	answer := &model.Answer{Outcome: model.Denied}
	cmd := newAnswerCommand(a, "deny REQUEST...", "Deny requests", func(ctx context.Context, target machine, id model.RequestID) (model.Record, error) {
		return target.Client.Answer(ctx, id, *answer)
	})
	cmd.Flags().StringVar(&answer.Reason, "reason", "", "`text` for the model to read")
	cmd.Flags().BoolVar(&answer.Stop, "stop", false, "stop the agent's turn too")
	return cmd
}

func newAnswerCommand(a *app, use, short string, decide decider) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Long: short + ". REQUEST is an id from 'agenttui ls', or a unique prefix of one.\n" +
			"Each is answered on its own. One that fails does not stop the rest, and makes the exit status 1.",
		Args:              someIDs,
		ValidArgsFunction: a.completeRequests,
	}
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		if len(ids) == 1 {
			return a.withTarget(cmd, *remotes, hasRequest(ids[0]), decide.printing(cmd, ids[0]))
		}
		return a.decideEach(cmd, *remotes, ids, decide)
	}
	return cmd
}

// completeRequests offers the open requests that have not been named yet.
func (a *app) completeRequests(cmd *cobra.Command, named []string, partial string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.completeFromRows(func(s model.Session) (choices []cobra.Completion) {
		for _, r := range s.Requests {
			if !slices.Contains(named, string(r.ID)) {
				choices = append(choices, cobra.CompletionWithDesc(string(r.ID), model.Line(r.Summary)))
			}
		}
		return choices
	})(cmd, nil, partial)
}

// decideEach logs in to each machine once, and gives each request a time limit of its own.
func (a *app) decideEach(cmd *cobra.Command, remotes, ids []string, decide decider) error {
	machines, closeAll, err := a.machines(cmd.Context(), remotes)
	if err != nil {
		return err
	}
	defer closeAll()
	var status error
	for _, id := range ids {
		ctx, cancel := context.WithTimeout(cmd.Context(), callTimeout)
		err := onTarget(ctx, machines, hasRequest(id), decide.printing(cmd, id))
		cancel()
		if isNotRunning(err) && len(remotes) == 0 {
			err = errors.New("no bridge is running")
		}
		if err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), model.Line(fmt.Sprintf("agenttui: %s: %v", id, err)))
			status = statusError(exitFailure)
		}
	}
	return status
}

// printing returns the work of deciding one request and printing its outcome.
func (decide decider) printing(cmd *cobra.Command, id string) func(context.Context, machine) error {
	return func(ctx context.Context, target machine) error {
		record, err := decide(ctx, target, model.RequestID(id))
		if errors.Is(err, bridgeclient.ErrUnreachable) && !isNotRunning(err) {
			return fmt.Errorf("%w; 'agenttui log' will show whether the answer arrived", err)
		}
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), outcomeLine(record))
		}
		return err
	}
}

func outcomeLine(record model.Record) string {
	if record.EditedCommand != "" {
		edited := model.Content{Tool: record.Tool, Command: record.EditedCommand}
		return model.Line(fmt.Sprintf("%s %s as edited: %s", record.Outcome, record.Request, edited.Summary()))
	}
	return model.Line(fmt.Sprintf("%s %s: %s", record.Outcome, record.Request, record.Summary))
}
