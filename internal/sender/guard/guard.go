// Package guard runs between Claude Code (the CLI) and the editor or SDK that
// drives it (the host). It shows the CLI's permission requests in the dashboard
// too. When the host is lost it tells the CLI so, since the CLI would otherwise
// record that the user denied the request.
package guard

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Options adjust a guarded run.
type Options struct {
	Home home.Home
	// KeepOpen leaves requests to the dashboard once the host is lost.
	KeepOpen bool
}

// Run runs the CLI on this process's standard streams, and returns its exit
// status. It does not return if the call is not a stream session, since the CLI
// then replaces this process, or if a signal kills the CLI.
func Run(argv []string, options Options) (int, error) {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return 0, err
	}
	invocation := stream.ParseArgs(argv[1:])
	if !invocation.Streams {
		return 0, fmt.Errorf("run %s: %w", path, syscall.Exec(path, argv, os.Environ()))
	}

	cli, err := startChild(path, argv)
	if err != nil {
		return 0, fmt.Errorf("run %s: %w", path, err)
	}
	link := openLink(options.Home, cli, invocation.Session)
	status := proxy(cli, link, invocation, options)
	link.Close()
	return exitLike(status), nil
}

func openLink(folder home.Home, cli *child, id model.SessionID) *uplink.Link {
	return uplink.Open(uplink.Options{
		Home:    folder,
		Route:   model.RouteGuard,
		Session: model.SessionKey{Agent: stream.Agent, ID: id},
		Edits:   stream.Edits,
		Launch: &bridgeclient.Launch{
			Session: model.SessionKey{Agent: stream.Agent, ID: model.SessionID(uuid.NewString())},
			Child:   cli.cmd.Process.Pid,
			Program: filepath.Base(cli.cmd.Path),
		},
		Warnings: os.Stderr,
	})
}

// proxy relays both ways until the CLI has exited and its output is passed on.
func proxy(cli *child, link *uplink.Link, invocation stream.Invocation, options Options) syscall.WaitStatus {
	s := newSession(link, newTurn(link, invocation.AsksHost), cli, options.KeepOpen)
	toHost := newHostWriter(os.Stdout, s.loseHost)
	s.toHost.dst = toHost

	defer onHostExit(func() {
		s.loseHost()
		toHost.abandonOnStall()
	})()
	go func() {
		if awaitHangup(os.Stdout) {
			s.loseHost()
		}
	}()
	go s.relayHost(os.Stdin)
	go s.closeInputWhenIdle()

	relayed := make(chan []byte)
	go func() { relayed <- s.toHost.relay(s.notingActivity(cli), s.fromCLI) }()
	status := cli.wait()
	tail := <-relayed
	s.end()
	s.toHost.inject(tail)
	toHost.finish()
	return status
}
