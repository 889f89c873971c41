package main

import (
	"context"
	"errors"
	"iter"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/pane/jump"
	"github.com/agenttui/agenttui/internal/pane/notify"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/home"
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
	cmd.AddCommand(newPopupCommand())
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.dashboard(cmd.Context(), *remotes) }
	return cmd
}

func (a *app) dashboard(ctx context.Context, remotes []string) error {
	folder, conf, err := a.config()
	if err != nil {
		return err
	}
	local, err := a.client(model.ViaDashboard)
	if err != nil {
		return err
	}
	setup := &dashboardSetup{app: a, folder: folder, flagged: remotes, inPopup: jump.InPopup(), connections: a.connections(local, model.ViaDashboard)}
	defer setup.connections.close()
	options, err := setup.options(ctx, conf)
	if err != nil {
		return err
	}
	if err := needTerminal(); err != nil {
		return err
	}
	if err := a.ensureBridge(ctx); err != nil {
		return err
	}
	options.Changes = setup.changes
	return ui.Run(ctx, options)
}

// dashboardSetup turns the config file into the dashboard's options, at the start and after each edit.
type dashboardSetup struct {
	app    *app
	folder home.Home
	// flagged are the machines named with --remote, and remotes all those in the latest good options.
	flagged     []string
	remotes     []config.Remote
	inPopup     bool
	connections *connections
}

func (s *dashboardSetup) options(ctx context.Context, conf config.Config) (ui.Options, error) {
	if len(conf.Keys) > 0 {
		if action, err := ui.CheckKeys(conf.Keys); err != nil {
			return ui.Options{}, config.BadBinding(s.folder.Config, action, err)
		}
	}
	commands := customCommands(conf)
	if len(commands) > 0 {
		if index, err := ui.CheckCommands(commands, conf.Keys); err != nil {
			return ui.Options{}, config.BadCommandKey(s.folder.Config, index, err)
		}
	}
	remotes, err := parseRemotes(conf, slices.Concat(conf.Remotes, s.flagged))
	if err != nil {
		return ui.Options{}, err
	}
	s.remotes = remotes
	options := ui.Options{
		Theme: ui.Theme(conf.Theme), ASCII: conf.ASCII, Mouse: conf.Mouse, Keys: conf.Keys, Commands: commands,
		Bell: conf.Bell, Notify: conf.NotifyTerminal, QuitAfterJump: s.inPopup, Copy: clipboard(), Installed: anyHooksInstalled,
		Notifier: func(ctx context.Context, alert model.Alert) {
			_, _ = notify.Send(ctx, os.Stdout, alert) // a terminal that has gone ends the dashboard anyway
		},
	}
	s.app.offerNew(&options, conf)
	s.app.offerResume(&options)
	for _, m := range s.connections.machines(ctx, remotes) {
		options.Hosts = append(options.Hosts, ui.Host(m))
	}
	return options, nil
}

// changes is [ui.Options.Changes]. It logs out of a machine once the dashboard has let go of it.
func (s *dashboardSetup) changes(ctx context.Context) iter.Seq2[ui.Options, error] {
	return func(yield func(ui.Options, error) bool) {
		for conf, err := range config.Watch(ctx, s.folder.Config) {
			var options ui.Options
			if err == nil {
				options, err = s.options(ctx, conf)
			}
			if !yield(options, err) {
				return
			}
			s.connections.keepOnly(s.remotes)
		}
	}
}

func anyHooksInstalled() bool {
	return slices.ContainsFunc(agents.Sites(os.Getenv), func(site agents.Site) bool {
		command, _ := site.Installed() // doctor tells of a file that cannot be read
		return command != nil
	})
}

// needTerminal is asked before anything is started for a dashboard that could not open.
func needTerminal() error {
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
		return nil
	}
	return errors.New("the dashboard needs a terminal; use `agenttui ls` to list sessions without one")
}
