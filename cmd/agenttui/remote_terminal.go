package main

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/agenttui/agenttui/internal/client/remote"
)

// runRemotely runs agenttui on the one machine that is named, over ssh and on this terminal, if any. It is for
// a command that becomes an agent there, which no bridge can do for it. The caller checks the role,
// since that machine cannot see whether an agent is above us.
func (a *app) runRemotely(ctx context.Context, names []string, args ...string) error {
	remotes, err := a.remotes(names)
	if err != nil {
		return err
	}
	if len(remotes) != 1 {
		return usagef("name one machine with --remote")
	}
	argv, err := remote.RunCommand(remotes[0], needTerminal() == nil, args...)
	if err != nil {
		return err
	}
	ssh := exec.CommandContext(ctx, argv[0], argv[1:]...)
	ssh.Stdin, ssh.Stdout, ssh.Stderr = os.Stdin, os.Stdout, os.Stderr
	err = ssh.Run()
	switch exit, ran := errors.AsType[*exec.ExitError](err); {
	case !ran:
		return err
	case exit.ExitCode() == exitUsage:
		return statusError(exitUsage)
	default:
		return statusError(exitFailure) // ssh or the command has said why
	}
}
