package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/client/launch"
	"github.com/agenttui/agenttui/internal/pane/pin"
	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/model"
)

// registerTimeout is the longest that a command waits on agenttui before it starts.
const registerTimeout = 2 * time.Second

func newRunCommand(a *app) *cobra.Command {
	var (
		agentFlag string
		receives  bool
	)
	cmd := &cobra.Command{
		Use:   "run [--agent NAME] -- COMMAND…",
		Short: "Start any program as a known session",
		Long: `Register a session, and then become COMMAND, with AGENTTUI_SESSION and
AGENTTUI_ENDPOINT set. A new Claude Code session is also given a --session-id,
which pins it to this tmux pane.

If the bridge cannot be reached, COMMAND still runs, unchanged.`,
		Example: "  alias claude='agenttui run -- claude'\n  agenttui run --agent my-agent -- ./agent.py",
		Args:    usage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, argv []string) (err error) {
			if receives {
				if argv, err = launch.Receive(cmd.Context(), argv[0]); err != nil {
					return err
				}
			}
			path, err := exec.LookPath(argv[0])
			if err != nil && !errors.Is(err, exec.ErrDot) {
				return err
			}
			if registered, err := a.launch(cmd.Context(), agents.Named(agentFlag), argv); err != nil {
				warn("%s runs unregistered: %v", argv[0], err)
			} else {
				argv = registered
			}
			return execCommand(path, argv)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&agentFlag, "agent", "", "the `name` of the agent that the command runs (default: judged from the command)")
	cmd.Flags().BoolVar(&receives, launch.ReceiveFlag, false, "take the command from the tmux buffer of this name, in a window that agenttui has opened")
	cmd.Flags().Lookup(launch.ReceiveFlag).Hidden = true
	return cmd
}

// launch makes this process a known agent, and returns the command to replace it with.
func (a *app) launch(ctx context.Context, named model.Agent, argv []string) ([]string, error) {
	launch := bridgeclient.Launch{
		Session: model.SessionKey{Agent: cmp.Or(named, a.agentOf(argv)), ID: pin.Mint()},
		Program: filepath.Base(argv[0]),
		Pane:    tmux.Claim(os.Getenv),
	}
	launch.Cwd, _ = os.Getwd() // a deleted folder is not a reason to go unregistered
	if pinner, ok := agents.Ability[agent.Pinner](launch.Session.Agent); ok {
		switch pin.Judge(pinner, argv) {
		case agent.NoSession:
			return argv, nil
		case agent.NewSession:
			argv, launch.Pinned = pin.Args(pinner, argv, launch.Session.ID), true
		}
	}
	folder, err := a.home()
	if err != nil {
		return nil, err
	}
	if err := a.callBridge(ctx, func(ctx context.Context, client *bridgeclient.Client) error { return client.Launch(ctx, launch) }); err != nil {
		return nil, err
	}
	return argv, errors.Join(os.Setenv("AGENTTUI_SESSION", string(launch.Session.ID)), os.Setenv("AGENTTUI_ENDPOINT", folder.Endpoint()))
}

// callBridge makes one call to the bridge, starting it if need be, within [registerTimeout].
func (a *app) callBridge(ctx context.Context, call func(context.Context, *bridgeclient.Client) error) error {
	ctx, cancel := context.WithTimeout(ctx, registerTimeout)
	defer cancel()
	return a.withBridge(ctx, call)
}

// agentOf names the agent that a command runs, or else its program.
func (a *app) agentOf(argv []string) model.Agent {
	_, conf, _ := a.config() // the bridge reports a bad config; here it must not stop the command
	if adapter, ok := agents.Recognize(argv, conf.AgentCommands); ok {
		return adapter.Name()
	}
	return model.Agent(filepath.Base(argv[0]))
}

// execCommand replaces this process with the command, which keeps its pid, terminal and signals.
func execCommand(path string, argv []string) error {
	err := syscall.Exec(path, argv, os.Environ())
	if errors.Is(err, syscall.ENOEXEC) { // a script with no #! line, which a shell would run
		err = syscall.Exec("/bin/sh", append([]string{"sh", path}, argv[1:]...), os.Environ())
	}
	return fmt.Errorf("run %s: %w", argv[0], err)
}
