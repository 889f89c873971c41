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

// machine is one computer's bridge. The local one has no Name, and another's has no
// Revive, since its relay does that.
type machine ui.Host

// remoteFlag adds --remote to a command.
func remoteFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("remote", nil, "also reach this `host` over ssh; HOST=COMMAND says how to start agenttui there")
}

// machines returns the local bridge and then each named one, and the function that
// closes them. It does not log in to a machine until its client is used.
func (a *app) machines(ctx context.Context, names []string) ([]machine, func(), error) {
	local, err := a.client(model.ViaCommand)
	if err != nil {
		return nil, nil, err
	}
	remotes, err := a.remotes(names)
	if err != nil {
		return nil, nil, err
	}
	all := a.connections(local, model.ViaCommand)
	return all.machines(ctx, remotes), all.close, nil
}

// connections keeps one link to each machine that has been asked for.
type connections struct {
	local machine
	via   model.Via
	role  func(context.Context) (remote.Role, error)
	links map[config.Remote]remoteLink
}

type remoteLink struct {
	*remote.Link
	client *bridgeclient.Client
}

func (a *app) connections(local *bridgeclient.Client, via model.Via) *connections {
	return &connections{machine{Client: local, Revive: a.reviveBridge, Jump: jump.Jump}, via, a.role(local), map[config.Remote]remoteLink{}}
}

// machines returns the local bridge and then each of these. One that was asked for before keeps its client.
func (c *connections) machines(ctx context.Context, remotes []config.Remote) []machine {
	machines := []machine{c.local}
	for _, other := range remotes {
		if _, linked := c.links[other]; !linked {
			link := remote.NewLink(ctx, other, c.role)
			c.links[other] = remoteLink{link, bridgeclient.NewWithDialer(link.Dial).As(operator(c.via))}
		}
		machines = append(machines, machine{Name: other.Host, Client: c.links[other].client, Jump: jumpOverSSH(other.Host)})
	}
	return machines
}

// keepOnly closes the link to every other machine.
func (c *connections) keepOnly(remotes []config.Remote) {
	for other, link := range c.links {
		if !slices.Contains(remotes, other) {
			link.client.Close()
			link.Close()
			delete(c.links, other)
		}
	}
}

func (c *connections) close() {
	c.local.Client.Close()
	c.keepOnly(nil)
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
		other, err := config.ParseRemote(name)
		if err != nil {
			return nil, usagef("--remote: %w", err)
		}
		if other.Command != "" {
			commands[other.Host] = other.Command
		}
		if bare := (config.Remote{Host: other.Host}); i >= len(conf.Remotes) && !slices.Contains(remotes, bare) {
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
		err := a.reviveBridge(ctx)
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
