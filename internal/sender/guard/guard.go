// Package guard runs between Claude Code (the CLI) and the editor or SDK that
// drives it (the host). It shows the CLI's permission requests in the dashboard
// too. When the host is lost it tells the CLI so, since the CLI would otherwise
// record that the user denied the request.
package guard

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent/claude/stream"
	"github.com/agenttui/agenttui/internal/sender/proxy"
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
		return 0, proxy.StepAside(path, argv)
	}

	cli, err := proxy.Start(path, argv, proxy.Options{KeepOpen: options.KeepOpen})
	if err != nil {
		return 0, err
	}
	link := openLink(options.Home, path, cli.PID(), invocation.Session)
	status := cli.Run(&session{proxy: cli, link: link, turn: newTurn(link, invocation.AsksHost)})
	link.Close()
	return proxy.ExitLike(status), nil
}

func openLink(folder home.Home, path string, pid int, id model.SessionID) *uplink.Link {
	return uplink.Open(uplink.Options{
		Home:    folder,
		Route:   model.RouteGuard,
		Session: model.SessionKey{Agent: stream.Agent, ID: id},
		Edits:   stream.Edits,
		Child:   pid,
		Launch: &bridgeclient.Launch{
			Session: model.SessionKey{Agent: stream.Agent, ID: model.SessionID(uuid.NewString())},
			Program: filepath.Base(path),
		},
		Warnings: os.Stderr,
	})
}
