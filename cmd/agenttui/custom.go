package main

import (
	"context"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/client/launch"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/sys/child"
	"github.com/agenttui/agenttui/ui"
)

// customCommands returns the config's commands as the dashboard takes them.
func customCommands(conf config.Config) (commands []ui.Command) {
	for _, c := range conf.Commands {
		command := ui.Command{
			Name: c.Name, Description: c.Description, Keys: c.Keys, Check: c.Run.Check, Expand: c.Run.Expand,
			Confirm: c.Confirm, Pause: c.Pause, Background: c.Where == config.Background,
		}
		if c.Where == config.Popup {
			command.Popup = func(ctx context.Context, dir string, argv, env []string) error {
				return launch.InPopup(ctx, child.Program{Argv: argv, Dir: dir, Env: env}, "popup", "--pause="+strconv.FormatBool(c.Pause))
			}
		}
		commands = append(commands, command)
	}
	return commands
}

// newPopupCommand is what a custom command's popup runs.
func newPopupCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "popup BUFFER", Short: "Run the command that a dashboard left in a tmux buffer", Hidden: true, Args: usage(cobra.ExactArgs(1))}
	pause := cmd.Flags().Bool("pause", false, "wait for enter afterwards")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		argv, err := launch.Receive(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return child.Program{Argv: argv, Dir: os.Getenv("PWD")}.InForeground(cmd.Context(), *pause)
	}
	return cmd
}
