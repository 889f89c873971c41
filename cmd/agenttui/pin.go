package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/pane/pin"
	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/model"
)

func newPinCommand(a *app) *cobra.Command {
	var (
		agentFlag string
		dryRun    bool
	)
	cmd := &cobra.Command{
		Use:   "pin [--dry-run] 'COMMAND LINE'",
		Short: "Print a Claude Code command line, pinned to this tmux pane",
		Long: `Print the line with a new --session-id, and tie that id to this tmux pane.
A line that is not one plain command for a new Claude Code session is printed
unchanged.

A pinned line works once: Claude Code refuses an id that has been used.`,
		Example: `  eval "$(agenttui pin 'claude --model opus')"`,
		Args:    usage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			key := model.SessionKey{ID: pin.Mint()}
			line, changed := pin.Line(args[0], key.ID, func(program string) (agent.Pinner, bool) {
				key.Agent = cmp.Or(agents.Named(agentFlag), a.agentOf([]string{program}))
				return agents.Ability[agent.Pinner](key.Agent)
			})
			if changed && !dryRun {
				if err := a.pinHere(cmd.Context(), key); err != nil {
					warn("the session is tied to no pane: %v", err)
				}
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), line)
			return err
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the line, and tie it to no pane")
	cmd.Flags().StringVar(&agentFlag, "agent", "", "the `name` of the agent that the line runs (default: judged from the line)")
	return cmd
}

func (a *app) pinHere(ctx context.Context, key model.SessionKey) error {
	claim := tmux.Claim(os.Getenv)
	if claim.Socket == "" {
		return errors.New("not inside tmux")
	}
	return a.callBridge(ctx, func(ctx context.Context, client *bridgeclient.Client) error {
		return client.Pin(ctx, bridgeclient.Pin{Session: key, Pane: claim})
	})
}
