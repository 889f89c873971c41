package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func newInterruptCommand(a *app) *cobra.Command {
	return rowCommand{
		name: "interrupt", short: "End a session's turn, and keep the session",
		more: "It presses the agent's own key for that in its tmux pane, or tells its ACP proxy,\nand only while the agent works.\n" +
			"To stop one that waits for an answer, use 'agenttui deny --stop'.",
		suits: func(s model.Session) bool { return (s.State.AtWork() || isQuarantined(s)) && s.Cannot.Interrupt == "" },
		act:   steering(calling((*bridgeclient.Client).Interrupt)),
	}.build(a)
}

// steering returns an action that first makes sure that the bridge can steer.
func steering(act rowAction) rowAction {
	return func(ctx context.Context, target machine, key model.SessionKey) error {
		if err := target.needSteering(ctx); err != nil {
			return err
		}
		return act(ctx, target, key)
	}
}

func (m machine) needSteering(ctx context.Context) error {
	return m.need(ctx, bridgeclient.FeatureSteering, "cannot interrupt, end or rename a session")
}
