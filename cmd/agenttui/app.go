package main

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/daemon"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// app is what the commands share: the folder, and how to reach its bridge.
type app struct {
	homeFlag string
}

func (a *app) home() (home.Home, error) { return home.Find(a.homeFlag) }

// config returns the folder and what its config file says.
func (a *app) config() (home.Home, config.Config, error) {
	folder, err := a.home()
	if err != nil {
		return home.Home{}, config.Config{}, err
	}
	conf, err := config.Load(folder.Config)
	return folder, conf, err
}

// client returns a client for the local bridge, which may not be running. It
// fails if another machine has the folder, since no bridge can then run here.
func (a *app) client(via model.Via) (*bridgeclient.Client, error) {
	folder, err := a.home()
	if err != nil {
		return nil, err
	}
	if err := folder.CheckShared(context.Background()); err != nil {
		return nil, err
	}
	return bridgeclient.New(folder.Dir).As(operator(via)), nil
}

// ensureBridge starts a detached bridge unless one runs, and shows the progress of a long start.
func (a *app) ensureBridge(ctx context.Context) error {
	folder, err := a.home()
	if err != nil {
		return err
	}
	return daemon.EnsureShowing(ctx, folder, newProgressLine().show)
}

// reviveBridge is ensureBridge for a caller that has the screen.
func (a *app) reviveBridge(ctx context.Context) error {
	folder, err := a.home()
	if err != nil {
		return err
	}
	return daemon.Ensure(ctx, folder)
}

// checkOperator fails in a process that may change nothing, such as one below an agent.
// It is for a command that acts by itself, and so meets no check in a call to the bridge.
func (a *app) checkOperator(ctx context.Context) error {
	return a.withBridge(ctx, func(ctx context.Context, client *bridgeclient.Client) error {
		info, err := client.Info(ctx)
		if err == nil && info.ReadOnly != "" {
			return errors.New(info.ReadOnly)
		}
		return err
	})
}

// withBridge makes a call to this machine's bridge, starting it if need be.
func (a *app) withBridge(ctx context.Context, call func(context.Context, *bridgeclient.Client) error) error {
	if err := a.ensureBridge(ctx); err != nil {
		return err
	}
	client, err := a.client(model.ViaCommand)
	if err != nil {
		return err
	}
	defer client.Close()
	return call(ctx, client)
}

// glanceTimeout is for a caller that must not hang, such as a shell or a status bar.
const glanceTimeout = 2 * time.Second

func (a *app) glance(ctx context.Context) (model.Snapshot, error) {
	client, err := a.client(model.ViaCommand)
	if err != nil {
		return model.Snapshot{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	return client.Snapshot(ctx)
}

// operator returns the user when a terminal is attached, and otherwise a script.
func operator(via model.Via) model.Operator {
	for _, stream := range []*os.File{os.Stdin, os.Stdout, os.Stderr} {
		if term.IsTerminal(int(stream.Fd())) {
			return model.Operator{Actor: model.ActorUser, Via: via}
		}
	}
	return model.Operator{Actor: model.ActorScript, Via: via}
}
