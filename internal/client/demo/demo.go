// Package demo puts on a show for `agenttui demo`: a private bridge, and scripted
// agents that reach it through the real hook.
//
// The dashboard starts one stage process, which starts the rest. Each process
// lives only while its standard input is open, so none outlasts its parent,
// however that ends.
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
	stage, err := self(ctx, "demo", "stage")
	if err != nil {
		return "", nil, err
	}
	var complaint bytes.Buffer
	stage.Stderr = &complaint
	// With no terminal, no agent is taken to be in the person's pane, and ctrl+c reaches only the dashboard.
	stage.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	announcement, err := stage.StdoutPipe()
	if err == nil {
		err = stage.Start()
	}
	if err != nil {
		return "", nil, fmt.Errorf("start the demo: %w", err)
	}
	stop = func() {
		_ = stage.Cancel()
		_ = stage.Wait()
	}
	line, err := bufio.NewReader(announcement).ReadString('\n')
	if err != nil {
		stop()
		return "", nil, fmt.Errorf("start the demo: %s", cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSuffix(line, "\n"), stop, nil
}

// self returns a command that runs this program, and that ctx ends by closing its input.
func self(ctx context.Context, args ...string) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program: %w", err)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	cmd.Cancel = lifeline.Close
	return cmd, nil
}

// whileOpen returns a context that ends when lifeline does.
func whileOpen(ctx context.Context, lifeline io.Reader) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		cancel()
	}()
	return ctx, cancel
}
