// Package demo runs what `agenttui demo` shows: a private bridge, and scripted
// agents that reach it through the real hook.
//
// The dashboard starts one process, [Serve], which starts the rest. Each process
// lives only while a pipe from its parent is open, so none outlasts that
// parent, however it ends.
package demo

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// Open starts the demo, and returns its bridge's folder and the function that
// ends it and removes its files.
func Open(ctx context.Context) (home string, stop func(), err error) {
	server, err := selfCommand(ctx, "demo", "serve")
	if err != nil {
		return "", nil, err
	}
	var stderr bytes.Buffer
	server.Stderr = &stderr
	// With no terminal, no agent is taken to be in the person's pane, and ctrl+c reaches only the dashboard.
	server.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return "", nil, fmt.Errorf("start the demo: %w", err)
	}
	stop = func() {
		_ = server.Cancel()
		_ = server.Wait()
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		stop()
		return "", nil, fmt.Errorf("start the demo: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSuffix(line, "\n"), stop, nil
}

// selfCommand returns a command that runs this program, and that ctx ends by closing its input.
func selfCommand(ctx context.Context, args ...string) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program: %w", err)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	cmd.Cancel = input.Close
	return cmd, nil
}

// whileOpen returns a context that ends when input does.
func whileOpen(ctx context.Context, input io.Reader) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		_, _ = io.Copy(io.Discard, input)
		cancel()
	}()
	return ctx, cancel
}
