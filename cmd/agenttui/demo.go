package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/client/demo"
	"github.com/agenttui/agenttui/internal/client/web"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui"
)

// demoListen is not the real page's address, where a browser's token for that would be replaced.
const demoListen = "127.0.0.1:7418"

func newDemoCommand(*app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the dashboard with scripted agents",
		Long: `Open the dashboard on a private bridge, with scripted agents that use the real
hook, in repositories of their own. No command of theirs is run, and none of your
files is touched. Everything lives in a temporary folder, and goes when the
dashboard does.

With --web, the demo serves the phone page in place of the dashboard.`,
		Args: usage(cobra.NoArgs),
	}
	onPage, address := cmd.Flags().Bool("web", false, "try the phone page, as 'agenttui web' serves it"), addressFlags(cmd, demoListen)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch address, err := address(); {
		case err != nil:
			return err
		case *onPage:
			return runPageDemo(cmd.Context(), cmd.OutOrStdout(), address)
		case cmd.Flags().Changed("listen") || cmd.Flags().Changed("url"):
			return usagef("--listen and --url go with --web")
		default:
			return runDemo(cmd.Context())
		}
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
	dir, stop, err := demo.Open(ctx)
	if err != nil {
		return err
	}
	defer stop()
	client := bridgeclient.New(dir).As(operator(model.ViaDashboard))
	defer client.Close()
	return ui.Run(ctx, ui.Options{Hosts: []ui.Host{{Client: client}}, Label: "demo", Mouse: true, Copy: clipboard()})
}

func runPageDemo(ctx context.Context, out io.Writer, address web.Address) error {
	if needTerminal() != nil {
		return errors.New("the demo needs a terminal, at which to pair a device")
	}
	dir, stop, err := demo.Open(ctx)
	if err != nil {
		return err
	}
	defer stop()
	client := bridgeclient.New(dir)
	defer client.Close()
	return servePage(ctx, out, address, home.At(dir), []web.Machine{{Client: client}},
		"Ctrl+C ends the demo. This opens its dashboard, and takes 'web revoke' too:", "  agenttui --home "+shellquote.Word(dir))
}
