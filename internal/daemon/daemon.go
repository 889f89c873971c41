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
	"github.com/agenttui/agenttui/internal/home"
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

// The stages. The middle one exists so that the bridge ends up with no parent,
// even when its starter goes on to become an agent.
const (
	Foreground Stage = ""
	Forking    Stage = "forking"
	Detached   Stage = "detached"
)

// executable is read at start-up, since Linux reports a replaced binary under another name.
var executable, errExecutable = os.Executable()

// Ensure returns once a bridge serves the folder, starting one if need be.
func Ensure(ctx context.Context, folder home.Home) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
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
		if err := start(ctx, folder); err != nil {
			return fmt.Errorf("start the bridge: %w", err)
		}
		if probe(ctx, client) == nil {
			return nil
		}
		// Another bridge holds the lock, and is on its way up or down.
		select {
		case <-ctx.Done():
			return fmt.Errorf("the bridge in %s does not answer: %w", folder.Dir, err)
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
	report, ready, err := os.Pipe()
	if err != nil {
		return err
	}
	defer report.Close()
	cmd, err := bridgeCommand(folder, Forking, ready)
	if err == nil {
		err = cmd.Run()
	}
	ready.Close()
	if err != nil {
		return err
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

// Fork starts the detached bridge from the forking stage, which then exits.
func Fork(folder home.Home) error {
	closeInheritedOnExec()
	cmd, err := bridgeCommand(folder, Detached, os.NewFile(readyFD, "ready"))
	if err != nil {
		return err
	}
	if err := folder.Prepare(); err != nil {
		return err
	}
	log, err := os.OpenFile(folder.Log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stderr = log
	return cmd.Start()
}

// Announce tells the process that called [Ensure] how the start went. Call it
// once, in a stage other than [Foreground].
func Announce(err error) {
	ready := os.NewFile(readyFD, "ready")
	defer ready.Close()
	message := readyMark
	if err != nil {
		message = err.Error()
	}
	_, _ = ready.WriteString(message) // the starter may have stopped waiting
}

func bridgeCommand(folder home.Home, stage Stage, ready *os.File) (*exec.Cmd, error) {
	if errExecutable != nil {
		return nil, fmt.Errorf("find this program: %w", errExecutable)
	}
	cmd := exec.Command(executable, "bridge", "--home", folder.Dir, "--config", folder.Config, "--stage", string(stage)) //nolint:noctx // it outlives every context
	cmd.Dir = "/"
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "AGENTTUI_SESSION=") || strings.HasPrefix(entry, "TMUX_PANE=")
	})
	cmd.ExtraFiles = []*os.File{ready}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, nil
}

// closeInheritedOnExec keeps the bridge from holding open a pipe that its
// starter was given, which would leave the other end waiting for ever.
func closeInheritedOnExec() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > readyFD {
			syscall.CloseOnExec(fd)
		}
	}
}
