// Package acp runs between an editor and any agent that speaks the Agent Client
// Protocol. It gives each session a row, and shows its permission requests in the dashboard too.
package acp

import (
	"os"
	"os/exec"

	"golang.org/x/term"

	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/internal/sender/proxy"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Options adjust a run.
type Options struct {
	Home home.Home
	// Agent is what its rows call the agent.
	Agent model.Agent
}

// Run runs the agent on this process's standard streams, and returns its exit status. It does not
// return if its input is a terminal, since the agent then replaces this process, or if a signal kills the agent.
func Run(argv []string, options Options) (int, error) {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return 0, err
	}
	if term.IsTerminal(int(os.Stdin.Fd())) { // as when an editor runs the same command for a log-in
		return 0, proxy.StepAside(path, argv)
	}
	agent, err := proxy.Start(path, argv, proxy.Options{Env: append(os.Environ(), sender.ACPMark()), AlwaysAnswered: true})
	if err != nil {
		return 0, err
	}
	link := uplink.Open(uplink.Options{Home: options.Home, Route: model.RouteACP, Child: agent.PID(), KeepsLatest: true, Warnings: os.Stderr})
	c := newConnection(agent, link, options.Agent)
	go link.TakeInterrupts(c.interrupt)
	status := agent.Run(c)
	link.Close()
	return proxy.ExitLike(status), nil
}
