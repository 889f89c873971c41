package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// callTimeout bounds a command's whole exchange with its bridges, an ssh login included.
const callTimeout = 30 * time.Second

// withMachines runs a command's work against the local bridge and the named ones.
func (a *app) withMachines(cmd *cobra.Command, remotes []string, work func(context.Context, []machine) error) error {
	ctx, cancel := context.WithTimeout(cmd.Context(), callTimeout)
	defer cancel()
	machines, closeAll, err := a.machines(ctx, remotes)
	if err != nil {
		return err
	}
	defer closeAll()
	return work(ctx, machines)
}

// withTarget runs work against one bridge. That is the local one, unless a
// remote is named. If several are, it is the one that has what the command is about.
func (a *app) withTarget(cmd *cobra.Command, remotes []string, has finder, work func(context.Context, machine) error) error {
	return a.withMachines(cmd, remotes, func(ctx context.Context, machines []machine) error {
		return onTarget(ctx, machines, has, work)
	})
}

func onTarget(ctx context.Context, machines []machine, has finder, work func(context.Context, machine) error) error {
	target := machines[len(machines)-1]
	if len(machines) > 2 {
		var err error
		if target, err = machineWith(ctx, machines[1:], has); err != nil {
			return err
		}
	}
	return target.blame(work(ctx, target))
}

func machineWith(ctx context.Context, machines []machine, has finder) (machine, error) {
	var found []machine
	for _, m := range machines {
		isThere, err := has(ctx, m)
		if err != nil {
			return machine{}, m.blame(err)
		}
		if isThere {
			found = append(found, m)
		}
	}
	if len(found) != 1 {
		return machine{}, fmt.Errorf("%d of the machines have that id; name one with --remote", len(found))
	}
	return found[0], nil
}

// finder reports whether a machine has what a command is about.
type finder func(context.Context, machine) (bool, error)

func hasRow(matches func(model.Session) bool) finder {
	return func(ctx context.Context, m machine) (bool, error) {
		snapshot, err := m.Client.Snapshot(ctx)
		return slices.ContainsFunc(snapshot.Sessions, matches), err
	}
}

func hasID(prefix string) finder {
	return hasRow(func(s model.Session) bool {
		return strings.HasPrefix(string(s.ID), prefix) || s.Key().Qualified() == prefix
	})
}

func hasRequest(prefix string) finder {
	return hasRow(func(s model.Session) bool {
		return slices.ContainsFunc(s.Requests, func(r model.Request) bool { return strings.HasPrefix(string(r.ID), prefix) })
	})
}

// hasWork also finds a session that has exited, by the cheapest call that takes one.
func hasWork(prefix string) finder {
	return func(ctx context.Context, m machine) (bool, error) {
		_, err := m.Client.Review(ctx, model.SessionKey{ID: model.SessionID(prefix)})
		switch {
		case bridgeclient.HasCode(err, bridgeclient.CodeNotFound):
			return false, nil
		case bridgeclient.HasCode(err, bridgeclient.CodeUnknownRoute):
			return hasID(prefix)(ctx, m)
		default:
			return err == nil, err
		}
	}
}

// needWork fails if the machine's bridge is from before it could show a session's work.
func (m machine) needWork(ctx context.Context) error {
	return m.need(ctx, bridgeclient.FeatureWork, "shows no work")
}

// need fails if the machine's bridge lacks a feature. lack says what it then does not do.
func (m machine) need(ctx context.Context, feature bridgeclient.Feature, lack string) error {
	info, err := m.Client.Info(ctx)
	if err == nil && !info.Features.Has(feature) {
		return fmt.Errorf("the running bridge is older than this command, and %s; run 'agenttui bridge stop', and the dashboard starts a new one", lack)
	}
	return err
}

// blame names the machine in an error from another machine.
func (m machine) blame(err error) error {
	if err == nil || m.Name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", m.Name, err)
}

// label puts another machine's name before a title.
func label(machineName, title string) string {
	if machineName == "" {
		return title
	}
	return machineName + ":" + title
}

// oneID checks for the single argument that names a request or a session.
func oneID(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return usagef("give one id: %s", cmd.UseLine())
	}
	return nil
}

// someIDs checks for one or more arguments that each name a request.
func someIDs(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || slices.Contains(args, "") {
		return usagef("give one id or more: %s", cmd.UseLine())
	}
	return nil
}
