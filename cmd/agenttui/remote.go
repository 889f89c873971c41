package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/client/remote"
	"github.com/agenttui/agenttui/internal/pane/jump"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui"
)

// host is one machine's bridge. The local one has no Name, and another's has no
// Revive, since its relay does that.
type host ui.Host

// remoteFlag adds --remote to a command.
func remoteFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("remote", nil, "also reach this `host` over ssh; HOST=COMMAND says how to start agenttui there")
}

// hosts returns the local bridge and then each named one, and the function that
// closes them. It does not log in to a machine until its client is used.
func (a *app) hosts(ctx context.Context, names []string, via model.Via) ([]host, func(), error) {
	local, err := a.client(via)
	if err != nil {
		return nil, nil, err
	}
	remotes, err := a.remotes(names)
	if err != nil {
		return nil, nil, err
	}
	hosts := []host{{Client: local, Revive: a.ensureBridge, Jump: jump.Jump}}
	closers := []func(){local.Close}
	for _, machine := range remotes {
		link := remote.NewLink(ctx, machine, a.role(local))
		client := bridgeclient.NewWithDialer(link.Dial).As(operator(via))
		hosts = append(hosts, host{Name: machine.Host, Client: client, Jump: jumpOverSSH(machine.Host)})
		closers = append(closers, client.Close, link.Close)
	}
	return hosts, func() {
		for _, closeOne := range closers {
			closeOne()
		}
	}, nil
}

// remotes parses the names and drops repeats. A name with no command takes the one in the config.
func (a *app) remotes(names []string) ([]config.Remote, error) {
	if len(names) == 0 {
		return nil, nil
	}
	_, conf, err := a.config()
	if err != nil {
		return nil, err
	}
	var remotes []config.Remote
	commands := map[string]string{}
	for i, name := range slices.Concat(conf.Remotes, names) {
		machine, err := config.ParseRemote(name)
		if err != nil {
			return nil, usagef("--remote: %w", err)
		}
		if machine.Command != "" {
			commands[machine.Host] = machine.Command
		}
		if bare := (config.Remote{Host: machine.Host}); i >= len(conf.Remotes) && !slices.Contains(remotes, bare) {
			remotes = append(remotes, bare)
		}
	}
	for i := range remotes {
		remotes[i].Command = commands[remotes[i].Host]
	}
	return remotes, nil
}

// role asks the local bridge what this process may do, since only it can see
// whether an agent is above us.
func (a *app) role(local *bridgeclient.Client) func(context.Context) (remote.Role, error) {
	return func(ctx context.Context) (remote.Role, error) {
		var info bridgeclient.Info
		err := a.ensureBridge(ctx)
		if err == nil {
			info, err = local.Info(ctx)
		}
		if err != nil {
			return remote.Role{}, fmt.Errorf("ask the local bridge who is calling: %w", err)
		}
		return remote.Role{Actor: info.Operator.Actor, ReadOnly: info.ReadOnly}, nil
	}
}

func jumpOverSSH(name string) func(context.Context, model.Session) error {
	return func(ctx context.Context, session model.Session) error {
		argv, err := remote.AttachCommand(name, session)
		if err != nil {
			return err
		}
		return jump.OpenWindow(ctx, name, argv)
	}
}
