// Package child runs a program that the person has named: on the terminal, or away from it.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
	"time"
)

const (
	// exitGrace is how long a cancelled program gets to clean up before it is killed.
	exitGrace = 2 * time.Second
	// outputGrace bounds the wait for the end of the output, which a child that runs on keeps open.
	outputGrace = 500 * time.Millisecond
)

// Program is what to run.
type Program struct {
	// Argv is the program and its arguments. No shell reads them.
	Argv []string
	Dir  string
	// Env has NAME=VALUE entries, which are added to this process's own.
	Env []string
}

// Check returns what would keep p from starting, as far as that shows beforehand.
func (p Program) Check() error {
	_, err := p.command(context.Background())
	return err
}

func (p Program) command(ctx context.Context) (*exec.Cmd, error) {
	if len(p.Argv) == 0 {
		return nil, errors.New("there is no program to run")
	}
	if info, err := os.Stat(p.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the folder %s is not there", p.Dir)
	}
	cmd := exec.CommandContext(ctx, p.Argv[0], p.Argv[1:]...)
	cmd.Dir = p.Dir
	cmd.Env = append(cmd.Environ(), p.Env...)
	if errors.Is(cmd.Err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%s is not on the PATH", p.Argv[0])
	}
	return cmd, cmd.Err
}

// Run runs p with no input and no terminal, so that it can neither ask nor draw. It gives
// progress the latest line that p has printed, and returns the last lines. Both are foreign
// text. When ctx ends it ends p's process group, and returns ctx's error.
func (p Program) Run(ctx context.Context, progress func(line string)) (tail string, err error) {
	cmd, err := p.command(ctx)
	if err != nil {
		return "", err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = writer, writer, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel, cmd.WaitDelay = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }, exitGrace
	out, drained := &output{progress: progress}, make(chan struct{})
	go func() {
		// This outlasts Run if p leaves a child, such as an editor, which a closed pipe would kill.
		defer close(drained)
		defer reader.Close()
		_, _ = io.Copy(out, reader) // a pipe fails only by ending
	}()
	err = cmd.Start()
	writer.Close()
	if err != nil {
		return "", p.failure(err)
	}
	if err = cmd.Wait(); err != nil && ctx.Err() != nil {
		await(drained, exitGrace)
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually nothing is left
		return out.end(), ctx.Err()
	}
	await(drained, outputGrace)
	return out.end(), p.failure(err)
}

// failure puts the program's name to the error, if any, of its command.
func (p Program) failure(err error) error {
	if err == nil {
		return nil
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	return fmt.Errorf("%s: %w", p.Argv[0], err)
}

func await(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}
