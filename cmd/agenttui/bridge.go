package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/bridge/server"
	"github.com/agenttui/agenttui/internal/setup/daemon"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/setup/self"
	"github.com/agenttui/agenttui/model"
)

func newBridgeCommand(a *app) *cobra.Command {
	var configPath, stage string
	var untilStdinCloses, printProgram bool
	cmd := &cobra.Command{
		Use:   "bridge",
		Short: "Run the bridge in the foreground",
		Long:  "Run the bridge in the foreground. You seldom need to: the dashboard, run, guard and mcp start a detached one.",
		Args:  usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if printProgram {
				program, err := os.Executable()
				fmt.Fprintln(cmd.OutOrStdout(), program)
				return err
			}
			folder, err := a.home()
			if err != nil {
				return err
			}
			folder.Config = cmp.Or(configPath, folder.Config)
			ctx, stop := untilInterrupted(cmd.Context())
			defer stop()
			if untilStdinCloses {
				go func() {
					_, _ = io.Copy(io.Discard, os.Stdin)
					stop()
				}()
			}
			return daemon.Enter(daemon.Stage(stage), folder, func(ready func()) error { return serve(ctx, folder, ready) })
		},
	}
	cmd.Flags().BoolVar(&untilStdinCloses, "until-stdin-closes", false, "exit when standard input ends, so as not to outlive a parent")
	cmd.Flags().StringVar(&configPath, "config", "", "")
	cmd.Flags().StringVar(&stage, "stage", "", "")
	cmd.Flags().BoolVar(&printProgram, self.PrintFlag, false, "")
	for _, internal := range []string{"config", "stage", self.PrintFlag} {
		cmd.Flags().Lookup(internal).Hidden = true
	}
	cmd.AddCommand(newBridgeStopCommand(a))
	return cmd
}

func serve(ctx context.Context, folder home.Home, ready func()) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	return server.Run(ctx, server.Options{Home: folder, Log: log, Ready: ready, Now: time.Now, Getenv: os.Getenv})
}

func newBridgeStopCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the bridge",
		Long:  "Stop the bridge, and wait until it has gone. Held requests resume if another starts within 5 s.",
		Args:  usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := a.client(model.ViaCommand)
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), callTimeout)
			defer cancel()
			if err = daemon.Stop(ctx, client); isNotRunning(err) {
				fmt.Fprintln(cmd.OutOrStdout(), "No bridge is running.")
				return nil
			}
			if errors.Is(err, context.DeadlineExceeded) {
				return fmt.Errorf("the bridge does not answer; its pid is in endpoint.json: %w", err)
			}
			return err
		},
	}
}
