package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/client/demo"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui"
)

func newDemoCommand(*app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the dashboard with scripted agents",
		Long: `Open the dashboard on a private bridge, with scripted agents that use the real
hook, in repositories of their own. No command of theirs is run, and none of your
files is touched. Everything lives in a temporary folder, and goes when the
dashboard does.`,
		Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return runDemo(cmd.Context()) },
	}
	cmd.AddCommand(&cobra.Command{
		Use: "serve", Hidden: true, Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return demo.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}, &cobra.Command{
		Use: "agent PROJECT", Hidden: true, Args: usage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return demo.RunAgent(cmd.Context(), args[0], cmd.InOrStdin())
		},
	})
	return cmd
}

func runDemo(ctx context.Context) error {
	if err := needTerminal(); err != nil {
		return err
	}
	home, stop, err := demo.Open(ctx)
	if err != nil {
		return err
	}
	defer stop()
	client := bridgeclient.New(home).As(operator(model.ViaDashboard))
	defer client.Close()
	return ui.Run(ctx, ui.Options{Hosts: []ui.Host{{Client: client}}, Label: "demo", Mouse: true, Copy: clipboard()})
}
