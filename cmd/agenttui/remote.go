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
	all := a.machines(local, via)
	return all.hosts(ctx, remotes), all.close, nil
}

// machines keeps one link to each machine that has been asked for.
type machines struct {
	local host
	via   model.Via
	role  func(context.Context) (remote.Role, error)
	links map[config.Remote]remoteLink
}

type remoteLink struct {
	*remote.Link
	client *bridgeclient.Client
}

func (a *app) machines(local *bridgeclient.Client, via model.Via) *machines {
	return &machines{host{Client: local, Revive: a.ensureBridge, Jump: jump.Jump}, via, a.role(local), map[config.Remote]remoteLink{}}
}

// hosts returns the local bridge and then each of these. One that was asked for before keeps its client.
func (m *machines) hosts(ctx context.Context, remotes []config.Remote) []host {
	hosts := []host{m.local}
	for _, machine := range remotes {
		if _, linked := m.links[machine]; !linked {
			link := remote.NewLink(ctx, machine, m.role)
			m.links[machine] = remoteLink{link, bridgeclient.NewWithDialer(link.Dial).As(operator(m.via))}
		}
		hosts = append(hosts, host{Name: machine.Host, Client: m.links[machine].client, Jump: jumpOverSSH(machine.Host)})
	}
	return hosts
}

// keepOnly closes the link to every other machine.
func (m *machines) keepOnly(remotes []config.Remote) {
	for machine, link := range m.links {
		if !slices.Contains(remotes, machine) {
			link.client.Close()
			link.Close()
			delete(m.links, machine)
		}
	}
}

func (m *machines) close() {
	m.local.Client.Close()
	m.keepOnly(nil)
}

// remotes is [parseRemotes] with the config file, which it reads only if there are names.
func (a *app) remotes(names []string) ([]config.Remote, error) {
	if len(names) == 0 {
		return nil, nil
	}
	_, conf, err := a.config()
	if err != nil {
		return nil, err
	}
	return parseRemotes(conf, names)
}

// parseRemotes parses the names and drops repeats. A name with no command takes the one in the config.
func parseRemotes(conf config.Config, names []string) ([]config.Remote, error) {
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
