package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/client/web"
	"github.com/agenttui/agenttui/internal/client/web/devices"
	"github.com/agenttui/agenttui/internal/client/web/pairing"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

func newWebCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "web",
		Short: "Serve a page from which a phone can answer",
		Long: `Serve a page that lists what needs attention, and from which a paired device can
approve, deny, answer and reply as you. It listens on this machine only: bring a
tunnel, such as 'tailscale serve', and name its address with --url.

It prints the page's address first. On a terminal, Enter shows a code to pair a device.`,
		Example: "  agenttui web --url https://desk.example.ts.net",
		Args:    usage(cobra.NoArgs),
	}
	address, remotes := addressFlags(cmd, web.DefaultListen), remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		address, err := address()
		if err != nil {
			return err
		}
		return a.web(cmd.Context(), cmd.OutOrStdout(), address, *remotes)
	}
	cmd.AddCommand(newWebDevicesCommand(a), newWebRevokeCommand(a))
	return cmd
}

// addressFlags adds --listen and --url to a command, and returns the function that reads them.
func addressFlags(cmd *cobra.Command, usual string) func() (web.Address, error) {
	listen := cmd.Flags().String("listen", usual, "serve the page on this loopback `address`")
	url := cmd.Flags().String("url", "", "the `URL` at which your tunnel shows the page")
	return func() (web.Address, error) {
		address, err := web.ParseAddress(*listen, *url)
		if err != nil {
			return address, usageError{err}
		}
		return address, nil
	}
}

func (a *app) web(ctx context.Context, out io.Writer, address web.Address, flagged []string) error {
	folder, conf, err := a.config()
	if err != nil {
		return err
	}
	remotes, err := parseRemotes(conf, slices.Concat(conf.Remotes, flagged))
	if err != nil {
		return err
	}
	if err := a.checkOperator(ctx); err != nil {
		return err
	}
	local, err := a.client(model.ViaWeb)
	if err != nil {
		return err
	}
	connections := a.connections(local, model.ViaWeb)
	defer connections.close()
	if err := connections.local.need(ctx, bridgeclient.FeatureWeb, "knows no page"); err != nil {
		return err
	}
	var machines []web.Machine
	for _, m := range connections.machines(ctx, remotes) {
		machines = append(machines, web.Machine{Name: m.Name, Client: m.Client, Revive: m.Revive})
	}
	return servePage(ctx, out, address, folder, machines)
}

// servePage runs until it is told to stop. The notes follow the page's address.
func servePage(ctx context.Context, out io.Writer, address web.Address, folder home.Home, machines []web.Machine, notes ...string) error {
	ctx, release := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM)
	defer release()
	listener, address, err := address.Listen(ctx)
	if err != nil {
		return err
	}
	for _, line := range append([]string{address.URL(), address.Advice()}, notes...) {
		fmt.Fprintln(out, line)
	}
	paired := devices.Folder(folder.Devices())
	desk := pairing.NewDesk(address.URL(), paired)
	if needTerminal() == nil {
		signal.Ignore(syscall.SIGTTIN) // in the background, reading the terminal would stop the whole server
		go desk.Run(ctx, os.Stdin, out)
	} else {
		fmt.Fprintln(out, "With no terminal, only devices that are paired already can use it.")
	}
	return web.Server{Address: address, Machines: machines, Devices: paired, Desk: desk}.Serve(ctx, listener)
}
