package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

const sessionHelp = "SESSION is an id from 'agenttui ls', a unique prefix of one, or AGENT:ID."

func newQuarantineCommand(a *app) *cobra.Command {
	return rowCommand{
		name: "quarantine", short: "Set a session aside, ending its requests with no decision",
		suits: func(s model.Session) bool { return !isQuarantined(s) }, act: quarantine,
	}.build(a)
}

func newRestoreCommand(a *app) *cobra.Command {
	return rowCommand{name: "restore", short: "Take a session out of quarantine", suits: isQuarantined, act: calling((*bridgeclient.Client).Restore)}.build(a)
}

func newPurgeCommand(a *app) *cobra.Command {
	return rowCommand{name: "purge", short: "Remove a quarantined row, keeping its history", suits: isQuarantined, act: calling((*bridgeclient.Client).Purge)}.build(a)
}

func isQuarantined(s model.Session) bool { return s.Section == model.SectionQuarantine }

// quarantine says so if the agent works, since its row then no longer shows that.
func quarantine(ctx context.Context, target machine, key model.SessionKey) error {
	row, _ := target.Client.Locate(ctx, key) // the call that follows reports any failure
	err := target.Client.Quarantine(ctx, key)
	if err == nil && row.State.AtWork() {
		warn("%s", model.Line("the session is in quarantine, but its agent runs on; "+howToStop(ctx, target, row)))
	}
	return err
}

func howToStop(ctx context.Context, target machine, row model.Session) string {
	advice := "stop it in its own terminal"
	switch command := commandFor(target, row); {
	case target.needSteering(ctx) != nil:
	case row.Cannot.Interrupt == "":
		advice = "to interrupt it, run: agenttui interrupt " + command
	case row.Cannot.End == "":
		advice = "to end it, run: agenttui end " + command
	}
	return advice
}

// commandFor returns the arguments that name a session on a machine.
func commandFor(target machine, row model.Session) string {
	if target.Name == "" {
		return shellquote.Line(string(row.ID))
	}
	return shellquote.Line("--remote", target.Name, string(row.ID))
}

// rowAction does something to a session of a machine. The key's id may be a prefix.
type rowAction func(context.Context, machine, model.SessionKey) error

func calling(method func(*bridgeclient.Client, context.Context, model.SessionKey) error) rowAction {
	return func(ctx context.Context, target machine, key model.SessionKey) error {
		return method(target.Client, ctx, key)
	}
}

// rowCommand is a command whose one argument is a session.
type rowCommand struct {
	// more, if set, is a paragraph for its long help.
	name, short, more string
	// suits picks the rows to complete.
	suits func(model.Session) bool
	act   rowAction
}

func (c rowCommand) build(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: c.name + " SESSION", Short: c.short, Long: c.short + ". " + sessionHelp, Args: oneID,
		ValidArgsFunction: a.completeFromRows(func(s model.Session) []cobra.Completion {
			if !c.suits(s) {
				return nil
			}
			return sessionCompletion(s)
		}),
	}
	if c.more != "" {
		cmd.Long += "\n\n" + c.more
	}
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withTarget(cmd, *remotes, hasID(args[0]), func(ctx context.Context, target machine) error {
			return c.act(ctx, target, model.SessionKey{ID: model.SessionID(args[0])})
		})
	}
	return cmd
}
