package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/model"
)

// callTimeout bounds a command's whole exchange with its bridges, an ssh login included.
const callTimeout = 30 * time.Second

// withHosts runs a command's work against the local bridge and the named ones.
func (a *app) withHosts(cmd *cobra.Command, remotes []string, work func(context.Context, []host) error) error {
	ctx, cancel := context.WithTimeout(cmd.Context(), callTimeout)
	defer cancel()
	hosts, closeHosts, err := a.hosts(ctx, remotes, model.ViaCommand)
	if err != nil {
		return err
	}
	defer closeHosts()
	return work(ctx, hosts)
}

// withTarget runs work against one bridge. That is the local one, unless a
// remote is named. If several are, it is the one that has a matching row.
func (a *app) withTarget(cmd *cobra.Command, remotes []string, matches func(model.Session) bool, work func(context.Context, host) error) error {
	return a.withHosts(cmd, remotes, func(ctx context.Context, hosts []host) error {
		target := hosts[len(hosts)-1]
		if len(hosts) > 2 {
			var err error
			if target, err = hostWith(ctx, hosts[1:], matches); err != nil {
				return err
			}
		}
		return target.blame(work(ctx, target))
	})
}

func hostWith(ctx context.Context, hosts []host, matches func(model.Session) bool) (host, error) {
	var found []host
	for _, h := range hosts {
		snapshot, err := h.Client.Snapshot(ctx)
		if err != nil {
			return host{}, h.blame(err)
		}
		if slices.ContainsFunc(snapshot.Sessions, matches) {
			found = append(found, h)
		}
	}
	if len(found) != 1 {
		return host{}, fmt.Errorf("%d of the hosts have that id; name one with --remote", len(found))
	}
	return found[0], nil
}

func hasRequest(prefix string) func(model.Session) bool {
	return func(s model.Session) bool {
		return slices.ContainsFunc(s.Requests, func(r model.Request) bool { return strings.HasPrefix(string(r.ID), prefix) })
	}
}

// blame names the machine in an error from another machine.
func (h host) blame(err error) error {
	if err == nil || h.Name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", h.Name, err)
}

// label puts another machine's name before a title.
func label(host, title string) string {
	if host == "" {
		return title
	}
	return host + ":" + title
}

// oneID checks for the single argument that names a request or a session.
func oneID(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return usagef("give one id: %s", cmd.UseLine())
	}
	return nil
}
