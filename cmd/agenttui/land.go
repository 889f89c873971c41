package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/model"
)

// landOptions say how work is landed.
type landOptions struct {
	squash, remove bool
	message        string
}

func newLandCommand(a *app) *cobra.Command {
	var options landOptions
	cmd := &cobra.Command{
		Use:   "land SESSION",
		Short: "Merge a worktree's work into its base",
		Long: "Commit what is loose in a session's worktree, and merge its branch into its base. On a terminal it shows\n" +
			"what will happen and asks, and then offers to remove the worktree and end the session. With --yes it only\n" +
			"merges, unless you add --remove. " + sessionHelp,
		Args:              oneID,
		ValidArgsFunction: a.completeFromRows(worktreeCompletion),
	}
	cmd.Flags().BoolVar(&options.squash, "squash", false, "add the work to the base as one commit")
	cmd.Flags().StringVarP(&options.message, "message", "m", "", "the commit message, as `text`")
	cmd.Flags().BoolVar(&options.remove, "remove", false, "then remove the worktree and its branch, and end the session")
	flags := addLandingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("message") && strings.TrimSpace(options.message) == "" {
			return usagef("the commit message is empty")
		}
		return a.withLander(cmd, *flags, args[0], func(ctx context.Context, l *lander) error { return l.land(ctx, options) })
	}
	return cmd
}

func (l *lander) land(ctx context.Context, options landOptions) error {
	l.describe()
	if of := l.landing; options.remove && of.CannotRemove != "" {
		return l.refusal("land and remove", of.CannotRemove)
	}
	if err := l.merge(ctx, options); err != nil {
		return err
	}
	if l.yes && !options.remove {
		return nil
	}
	if err := l.look(ctx); err != nil {
		return err
	}
	switch of := l.landing; {
	case of.CannotRemove != "" && !options.remove:
		warn("the worktree stays: %s", of.CannotRemove)
		return nil
	case l.agrees("Remove the worktree and its branch, and end the session?"):
		return l.order(ctx, model.LandingRemove, "")
	default:
		return nil
	}
}

func (l *lander) merge(ctx context.Context, options landOptions) error {
	of, action, verb := l.landing, model.LandingMerge, "Merge"
	if options.squash {
		action, verb = model.LandingSquash, "Squash"
	}
	switch {
	case len(of.Conflicts) > 0:
		why := "it conflicts with " + of.Base + " in " + model.Line(strings.Join(of.Conflicts, ", "))
		if l.yes { // it does not stand for a message that nobody has read
			why += "; without --yes, this offers to ask the agent to rebase"
		} else {
			l.offerRebase(ctx)
		}
		return l.refusal("land", why)
	case of.CannotLand != "":
		return l.refusal("land", of.CannotLand)
	case of.Landed:
		return l.report(model.LandingResult{Notes: []string{of.Base + " has all the work on " + of.Name() + " already."}})
	}
	if !l.yes && (options.squash || of.Loose > 0) {
		fmt.Fprintf(l.talk, "Commit message, which -m sets:\n%s\n", indented(cmp.Or(options.message, of.Message)))
	}
	if !l.agrees(verb + " " + of.Name() + " into " + of.Base + "?") {
		return errDeclined
	}
	return l.order(ctx, action, options.message)
}

func (l *lander) offerRebase(ctx context.Context) {
	text := l.landing.RebaseMessage()
	if fmt.Fprintf(l.talk, "It conflicts with %s. The agent can be told:\n%s\n", model.Line(l.landing.Base), indented(text)); !l.agrees("Send that?") {
		return
	}
	if message, err := l.client.Send(ctx, l.key, text); err != nil {
		warn("send the message: %v", err)
	} else {
		fmt.Fprintln(l.talk, model.Line("The message is "+describeMessage(message)))
	}
}

func indented(text string) string {
	return "  " + strings.ReplaceAll(model.Text(strings.TrimSpace(text)), "\n", "\n  ")
}
