package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/client/web/devices"
	"github.com/agenttui/agenttui/model"
)

func (a *app) devices() (devices.Folder, error) {
	folder, err := a.home()
	return devices.Folder(folder.Devices()), err
}

func newWebDevicesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "devices", Short: "List the paired devices", Args: usage(cobra.NoArgs)}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object for each device")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		folder, err := a.devices()
		if err != nil {
			return err
		}
		all, err := folder.List()
		if err != nil {
			return err
		}
		if !*asJSON {
			return printDevices(cmd.OutOrStdout(), all)
		}
		for _, device := range all {
			err = cmp.Or(err, printJSON(cmd.OutOrStdout(), device))
		}
		return err
	}
	return cmd
}

func printDevices(out io.Writer, all []devices.Device) error {
	if len(all) == 0 {
		_, err := fmt.Fprintln(out, "No device is paired. 'agenttui web' pairs one.")
		return err
	}
	t := newTable(out)
	t.row("ID", "NAME", "PAIRED", "LAST OPENED")
	for _, device := range all {
		if device.Name == "" {
			t.row(device.ID, "(its file is damaged: revoke it)")
		} else {
			t.row(device.ID, device.Name, device.Paired.Local().Format(time.DateTime), device.Seen.Local().Format(time.DateTime))
		}
	}
	return t.Flush()
}

func newWebRevokeCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "revoke DEVICE...",
		Short: "Lock devices out of the page",
		Long:  "Lock devices out at once, even if they have the page open. DEVICE is a name, or the start of an id.",
	}
	all := cmd.Flags().Bool("all", false, "revoke every device")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if *all == (len(names) > 0) || slices.Contains(names, "") {
			return usagef("name the devices to revoke, or give --all; 'agenttui web devices' lists them")
		}
		if err := a.checkRevoker(cmd.Context()); err != nil {
			return err
		}
		folder, err := a.devices()
		if err != nil {
			return err
		}
		chosen, err := chooseDevices(folder, names)
		if err != nil {
			return err
		}
		if len(chosen) == 0 {
			return printDevices(cmd.OutOrStdout(), nil)
		}
		for _, device := range chosen {
			if err := device.Revoke(); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "revoked", device.ID, model.Line(device.Name))
		}
		return nil
	}
	return cmd
}

// checkRevoker fails only if a bridge says that the caller may change nothing. Revoking must work whatever else is broken.
func (a *app) checkRevoker(ctx context.Context) error {
	client, err := a.client(model.ViaCommand)
	if err != nil {
		return nil //nolint:nilerr // no bridge can run here
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	if info, _ := client.Info(ctx); info.ReadOnly != "" {
		return errors.New(info.ReadOnly)
	}
	return nil
}

// chooseDevices returns those that are named, or all of them if none is.
func chooseDevices(folder devices.Folder, names []string) (chosen []devices.Device, err error) {
	if len(names) == 0 {
		return folder.List()
	}
	for _, name := range names {
		device, err := folder.Find(name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, device)
	}
	return chosen, nil
}
