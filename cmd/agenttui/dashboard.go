package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/internal/pane/jump"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui"
)

func newDashboardCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "agenttui",
		Short: "One dashboard for the coding agents that wait for you",
		Long: "With no command, agenttui opens the dashboard, and starts the bridge if none runs.\n" +
			"Run `agenttui install` once first, or `agenttui demo` to look around.",
	}
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.dashboard(cmd.Context(), *remotes) }
	return cmd
}

func (a *app) dashboard(ctx context.Context, remotes []string) error {
	folder, conf, err := a.config()
	if err != nil {
		return err
	}
	options := ui.Options{
		Theme: ui.Theme(conf.Theme), ASCII: conf.ASCII, Mouse: conf.Mouse, Keys: conf.Keys,
		Bell: conf.Bell, Notify: conf.NotifyTerminal, QuitAfterJump: jump.InPopup(),
		Start: func(ctx context.Context, dir string) error { return jump.Start(ctx, folder, dir) },
	}
	if action, err := ui.CheckKeys(conf.Keys); err != nil {
		return config.BadBinding(folder.Config, action, err)
	}
	hosts, closeHosts, err := a.hosts(ctx, slices.Concat(conf.Remotes, remotes), model.ViaDashboard)
	if err != nil {
		return err
	}
	defer closeHosts()
	for _, host := range hosts {
		options.Hosts = append(options.Hosts, ui.Host(host))
	}
	if err := needTerminal(); err != nil {
		return err
	}
	if err := a.ensureBridge(ctx); err != nil {
		return err
	}
	return ui.Run(ctx, options)
}

// needTerminal is asked before anything is started for a dashboard that could not open.
func needTerminal() error {
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		return nil
	}
	return errors.New("the dashboard needs a terminal; use `agenttui ls` to list sessions without one")
}
