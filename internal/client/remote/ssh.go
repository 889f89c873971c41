package remote

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/sys/version"
)

const (
	loginTimeout = 30 * time.Second
	// exitGrace is how long ssh has to say why, once its output has ended.
	exitGrace = time.Second
	// onPath runs its arguments with the usual install folders added to PATH,
	// which a login with no terminal often lacks. Every login shell reads it alike.
	onPath = `sh -c 'PATH="$PATH:$HOME/.local/bin:$HOME/bin:$HOME/go/bin:/usr/local/bin:/opt/homebrew/bin"; exec "$@"' sh`
)

// sshArguments overrides what in the user's config suits only a login by hand.
func sshArguments(remote config.Remote) []string {
	return []string{
		"-T", "-a", "-x",
		"-o", "BatchMode=yes",
		"-o", "ClearAllForwardings=yes",
		"-o", "ControlMaster=no", // it may use a master, but others must not come to depend on it
		"-o", "LogLevel=ERROR",
		"-o", "PermitLocalCommand=no",
		"-o", "RemoteCommand=none",
		"--", remote.Host, cmp.Or(remote.Command, onPath+" agenttui") + " relay",
	}
}

// connect logs in and starts the relay. Closing the session ends ssh.
func connect(ctx context.Context, remote config.Remote, role Role) (*yamux.Session, error) {
	ssh, err := startSSH(remote)
	if err != nil {
		return nil, err
	}
	login, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	defer context.AfterFunc(login, ssh.end)()

	output := bufio.NewReader(ssh.stdout)
	var printed lastBytes
	hello, err := readGreeting(output, &printed)
	switch {
	case login.Err() != nil:
		err = fmt.Errorf("no answer over ssh within %s", loginTimeout)
	case errors.Is(err, io.EOF):
		status := ssh.awaitExit()
		err = explain(remote.Host, status, string(printed)+"\n"+string(ssh.stderr)) // nologin speaks on standard output
	case err == nil && hello.protocol != protocol:
		err = fmt.Errorf("agenttui %s there speaks relay protocol %d, and %s here speaks %d; install the same release on both",
			hello.release, hello.protocol, version.String(), protocol)
	case err == nil:
		err = json.NewEncoder(ssh.stdin).Encode(role)
	}
	if err != nil {
		ssh.end()
		return nil, err
	}
	return yamux.Client(duplex{output, ssh.stdin, func() error { ssh.end(); return nil }}, muxConfig())
}

// sshProcess is a running ssh, with any proxy command that it started.
type sshProcess struct {
	cmd    *exec.Cmd
	stdin  io.Writer
	stdout io.Reader
	stderr lastBytes // safe to read once reaped
	waited sync.Once
	reaped atomic.Bool
}

func startSSH(remote config.Remote) (*sshProcess, error) {
	cmd := exec.Command("ssh", sshArguments(remote)...) //nolint:noctx // end stops it
	p := &sshProcess{cmd: cmd}
	// With no terminal and no askpass, even a jump host's ssh has nowhere to prompt.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never")
	cmd.Stderr, cmd.WaitDelay = &p.stderr, exitGrace
	var errIn, errOut error
	p.stdin, errIn = cmd.StdinPipe()
	p.stdout, errOut = cmd.StdoutPipe()
	err := errors.Join(errIn, errOut)
	if err == nil {
		err = cmd.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("ssh is not on PATH; install the OpenSSH client")
	}
	if err != nil {
		return nil, fmt.Errorf("start ssh: %w", err)
	}
	return p, nil
}

// awaitExit returns the exit status of an ssh that is on its way out.
func (p *sshProcess) awaitExit() int {
	defer time.AfterFunc(exitGrace, p.end).Stop()
	p.reap()
	return p.cmd.ProcessState.ExitCode()
}

// end kills the processes and reaps ssh. It may be called many times.
func (p *sshProcess) end() {
	if !p.reaped.Load() {
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) // they may have gone already
	}
	p.reap()
}

func (p *sshProcess) reap() {
	p.waited.Do(func() {
		_ = p.cmd.Wait() // the status is in ProcessState
		p.reaped.Store(true)
	})
}

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(p []byte) (int, error) {
	const limit = 4 << 10
	*b = append(*b, p...)
	*b = (*b)[max(0, len(*b)-limit):]
	return len(p), nil
}
