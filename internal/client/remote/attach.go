package remote

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// AttachCommand returns the command that shows a session of that machine in the
// terminal it is run in, where ssh is free to ask for a password.
func AttachCommand(machine string, session model.Session) ([]string, error) {
	argv := session.Attach
	if pane := session.Pane; pane != nil {
		argv = []string{"tmux", "-S", pane.Socket, "attach-session", "-t", string(pane.ID)}
	}
	if len(argv) == 0 {
		return nil, errors.New("this session is in no tmux pane on " + machine)
	}
	return sshCommand(machine, "-t", onPath+" "+shellquote.Line(argv...))
}

// RunCommand returns the command that runs agenttui on another machine, with these arguments.
func RunCommand(remote config.Remote, withTerminal bool, args ...string) ([]string, error) {
	terminalFlag := "-T"
	if withTerminal {
		terminalFlag = "-t"
	}
	return sshCommand(remote.Host, terminalFlag, cmp.Or(remote.Command, onPath+" agenttui")+" "+shellquote.Line(args...))
}

func sshCommand(machine, terminalFlag, line string) ([]string, error) {
	// A new window has the PATH of the tmux server, which may not be ours.
	ssh, err := exec.LookPath("ssh")
	if err != nil {
		return nil, fmt.Errorf("find ssh: %w", err)
	}
	return []string{ssh, terminalFlag, "-o", "RemoteCommand=none", "--", machine, line}, nil
}
