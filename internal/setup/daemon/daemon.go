// Package daemon starts a bridge that outlives whoever asked for it.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/setup/self"
	"github.com/agenttui/agenttui/internal/sys/proc"
)

const (
	startTimeout = 10 * time.Second
	probeTimeout = time.Second
	// readyFD is the pipe on which a detached bridge says how its start went.
	readyFD = 3
	// readyMark is the whole message of a start that went well.
	readyMark = "ready"
)

// Stage says how far a `bridge` process is along the way to being detached.
type Stage string

// The stages. A Forking process starts the Detached one and exits, so that the
// bridge is not a child of its starter, which may go on to become an agent.
const (
	Foreground Stage = ""
	Forking    Stage = "forking"
	Detached   Stage = "detached"
)

// Ensure returns once a bridge serves the folder, starting one if need be.
// After an upgrade, the one that it starts is of the new version.
func Ensure(ctx context.Context, folder home.Home) error {
	return EnsureShowing(ctx, folder, func(string) {})
}

// EnsureShowing is [Ensure] that passes on the progress of a long start, such as one that migrates the journal.
// If it has shown any, it ends by showing nothing.
func EnsureShowing(ctx context.Context, folder home.Home, show func(progress string)) error {
	_, _ = self.Path() // the choice must be made before an upgrade, even if a bridge runs now
	ctx, cancel := whileStarting(ctx, folder, startTimeout, show)
	defer cancel()
	client := bridgeclient.New(folder.Dir)
	defer client.Close()

	for retry := 10 * time.Millisecond; ; retry = min(2*retry, time.Second) {
		err := probe(ctx, client)
		if err == nil {
			return nil
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("the bridge in %s does not answer: %w", folder.Dir, err)
		}
		if err := folder.CheckShared(ctx); err != nil {
			return err
		}
		if err := start(ctx, folder); err != nil && ctx.Err() == nil {
			return fmt.Errorf("start the bridge: %w", err)
		}
		if probe(ctx, client) == nil {
			return nil
		}
		// Another bridge has the lock, and is starting or stopping.
		select {
		case <-ctx.Done():
			return fmt.Errorf("a bridge has the folder %s, but does not answer yet; see %s: %w", folder.Dir, folder.Log(), context.Cause(ctx))
		case <-time.After(retry):
		}
	}
}

func probe(ctx context.Context, client *bridgeclient.Client) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err := client.Info(ctx)
	return err
}

func start(ctx context.Context, folder home.Home) error {
	program, err := self.Path()
	if err != nil {
		return err
	}
	report, ready, err := os.Pipe()
	if err != nil {
		return err
	}
	defer report.Close()
	err = bridgeCommand(program, folder, Forking, ready).Run()
	ready.Close()
	if err != nil {
		return fmt.Errorf("run %s: %w", program, err)
	}

	defer context.AfterFunc(ctx, func() { report.Close() })()
	message, err := io.ReadAll(report)
	switch {
	case err != nil:
		return ctx.Err()
	case string(message) == readyMark:
		return nil
	case len(message) == 0:
		return fmt.Errorf("it exited without a word; see %s", folder.Log())
	default:
		return errors.New(string(message))
	}
}

// Enter does a `bridge` process's part at its stage, and tells the caller of
// [Ensure] how the start went. serve calls ready once clients can connect.
func Enter(stage Stage, folder home.Home, serve func(ready func()) error) error {
	if stage == Foreground {
		return serve(func() {})
	}
	syscall.CloseOnExec(readyFD)
	pipe := os.NewFile(readyFD, "ready")
	announce := func(message string) {
		_, _ = pipe.WriteString(message) // the starter may have stopped waiting, or been told already
		pipe.Close()
	}
	if stage == Forking {
		if err := fork(folder, pipe); err != nil {
			announce(err.Error())
		}
		return nil
	}
	err := serve(func() { announce(readyMark) })
	if errors.Is(err, home.ErrLocked) {
		announce(readyMark)
		return nil
	}
	if err != nil {
		announce(err.Error())
	}
	return err
}

func fork(folder home.Home, ready *os.File) error {
	closeInheritedOnExec()
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program: %w", err)
	}
	if err := folder.Prepare(); err != nil {
		return err
	}
	log, err := os.OpenFile(folder.Log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := bridgeCommand(program, folder, Detached, ready)
	cmd.Stderr = log
	return cmd.Start()
}

// Stop asks a bridge to exit, and waits until it has.
func Stop(ctx context.Context, client *bridgeclient.Client) error {
	info, err := client.Info(ctx)
	if err != nil {
		return err
	}
	running, err := proc.Read(info.PID)
	if err != nil {
		return err
	}
	if err := client.Stop(ctx); err != nil {
		return err
	}
	exited := make(chan struct{})
	defer proc.OnExit(running.Process, func() { close(exited) })()
	select {
	case <-exited:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func bridgeCommand(program string, folder home.Home, stage Stage, ready *os.File) *exec.Cmd {
	cmd := exec.Command(program, "bridge", "--home", folder.Dir, "--config", folder.Config, "--stage", string(stage)) //nolint:noctx // it outlives every context
	cmd.Dir = "/"
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "AGENTTUI_SESSION=") || strings.HasPrefix(entry, "TMUX_PANE=")
	})
	cmd.ExtraFiles = []*os.File{ready}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// closeInheritedOnExec stops the bridge from keeping open a pipe that its
// starter was given, which would leave the other end waiting for ever.
func closeInheritedOnExec() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > readyFD {
			syscall.CloseOnExec(fd)
		}
	}
}
