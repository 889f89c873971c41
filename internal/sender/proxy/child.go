package proxy

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// A process that the agent left behind may keep its output open. So after
	// its exit, the proxy reads only until a pause, and no more than fits in a pipe.
	drainPause = 50 * time.Millisecond
	drainLimit = 1 << 20
	// signalStatus plus a signal's number is how a shell reports death by it.
	signalStatus = 128
)

// child is the running agent. Reading it gives its output.
type child struct {
	cmd           *exec.Cmd
	input, output *os.File
	releaseInput  func()
	exited        atomic.Bool
	drained       int
}

// startChild starts the agent, and passes signals on to it from then on.
func startChild(path string, argv, env []string) (*child, error) {
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	for _, pipe := range []*os.File{os.Stdin, input, output, os.Stdout} {
		enlargePipe(pipe)
	}

	signals := catchSignals()
	cmd := &exec.Cmd{Path: path, Args: argv, Env: env, Stdin: stdin, Stdout: stdout, Stderr: os.Stderr}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		for caught := range signals {
			_ = cmd.Process.Signal(caught) // it may have exited
		}
	}()
	return &child{cmd: cmd, input: input, output: output, releaseInput: startWatchdog(cmd.Process.Pid, input)}, nil
}

func catchSignals() <-chan os.Signal {
	// Caught rather than ignored, which the agent would inherit.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	passed := []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2}
	signals := make(chan os.Signal, len(passed))
	for _, s := range passed {
		if !signal.Ignored(s) { // as under nohup, which is meant for the agent too
			signal.Notify(signals, s)
		}
	}
	return signals
}

func (c *child) Read(buffer []byte) (int, error) {
	for {
		draining := c.exited.Load()
		if draining {
			if c.drained > drainLimit {
				return 0, io.EOF
			}
			_ = c.output.SetReadDeadline(time.Now().Add(drainPause))
		}
		n, err := c.output.Read(buffer)
		if draining {
			c.drained += n
		}
		if draining || !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
	}
}

func (c *child) closeInput() {
	c.releaseInput()
	c.input.Close()
}

// wait returns how the agent ended.
func (c *child) wait() syscall.WaitStatus {
	_ = c.cmd.Wait() // the status says it all
	_ = c.output.SetReadDeadline(time.Now().Add(drainPause))
	c.exited.Store(true)
	c.closeInput()
	status, _ := c.cmd.ProcessState.Sys().(syscall.WaitStatus)
	return status
}

// ExitLike returns the agent's exit status, or dies of the signal that killed it.
func ExitLike(status syscall.WaitStatus) int {
	if !status.Signaled() {
		return status.ExitStatus()
	}
	// Go's runtime keeps its own handlers for most signals. A new program has none.
	script := fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", status.Signal(), signalStatus+status.Signal())
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", script}, nil)
	return signalStatus + int(status.Signal())
}
