package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// errDeclined is a no to the question that a command cannot go on without.
var errDeclined = errors.New("nothing was done")

// landingFlags are those that land and discard share.
type landingFlags struct {
	yes, asJSON bool
	remotes     *[]string
}

func addLandingFlags(cmd *cobra.Command) *landingFlags {
	flags := &landingFlags{remotes: remoteFlag(cmd)}
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "ask nothing; needed off a terminal")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print the result as one JSON object")
	return flags
}

func worktreeCompletion(s model.Session) []cobra.Completion {
	if s.Worktree == "" {
		return nil
	}
	return sessionCompletion(s)
}

// lander gives the orders of one land or discard command.
type lander struct {
	landingFlags
	client *bridgeclient.Client
	// remote names the session's machine, unless that is this one.
	remote string
	key    model.SessionKey
	// out takes results, and talk all else that the person is shown or asked.
	out, talk io.Writer
	answers   *bufio.Reader
	// landing is how the worktree stood at the last look.
	landing model.Landing
	// done adds up the results so far, and is nil until there is one.
	done *model.LandingResult
}

// withLander looks at a session's worktree, and runs work. It sets no time limit, since a git hook or a person may take any time.
func (a *app) withLander(cmd *cobra.Command, flags landingFlags, id string, work func(context.Context, *lander) error) error {
	if !flags.yes && !term.IsTerminal(int(os.Stdin.Fd())) {
		return usagef("there is no terminal to ask on; give --yes to go ahead")
	}
	machines, closeAll, err := a.machines(cmd.Context(), *flags.remotes)
	if err != nil {
		return err
	}
	defer closeAll()
	return onTarget(cmd.Context(), machines, hasWork(id), func(ctx context.Context, target machine) error {
		l := &lander{
			landingFlags: flags, client: target.Client, remote: target.Name, key: model.SessionKey{ID: model.SessionID(id)},
			out: cmd.OutOrStdout(), talk: cmd.ErrOrStderr(), answers: bufio.NewReader(cmd.InOrStdin()),
		}
		if err := target.need(ctx, bridgeclient.FeatureLanding, "lands no work"); err != nil {
			return err
		}
		if err := l.look(ctx); err != nil {
			return err
		}
		err := work(ctx, l)
		if l.asJSON && l.done != nil { // even after a failure, since a merge may have come before it
			return errors.Join(err, printJSON(l.out, l.done))
		}
		return err
	})
}

func (l *lander) look(ctx context.Context) (err error) {
	l.landing, err = l.client.Landing(ctx, l.key)
	return err
}

// describe shows the worktree to a person who is about to be asked.
func (l *lander) describe() {
	if l.yes {
		return
	}
	of, facts := l.landing, newTable(l.talk)
	facts.row("Branch", cmp.Or(of.Branch, "none"))
	facts.row("Base", cmp.Or(of.Base, "none"))
	facts.row("Worktree", of.Worktree)
	facts.row("Work", of.Summary())
	if len(of.Ignored) > 0 {
		facts.row("Ignored", strings.Join(of.Ignored, ", ")+" (set aside if the worktree is removed)")
	}
	_ = facts.Flush() // the question goes to the same place, and no answer is a no
}

// refusal says why nothing was done, and where the work is.
func (l *lander) refusal(verb, why string) error {
	return fmt.Errorf("cannot %s %s: %s\nThe work is still in %s", verb, l.landing.Name(), why, l.landing.Worktree)
}

// agrees asks a question, unless --yes has answered it.
func (l *lander) agrees(question string) bool {
	if l.yes {
		return true
	}
	fmt.Fprint(l.talk, model.Line(question)+" [y/N] ")
	answer, err := l.answers.ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return err == nil && (answer == "y" || answer == "yes")
}

// order acts on the worktree, unless that has changed since the last look. A signal cancels it.
func (l *lander) order(ctx context.Context, action model.LandingAction, message string) error {
	ordering, stop := untilInterrupted(ctx)
	progress := newProgressLine()
	result, err := l.client.Land(ordering, l.key, model.LandingOrder{Action: action, Message: message, Digest: l.landing.Digest}, progress.show)
	progress.clear()
	stop()
	switch {
	case err == nil:
		return l.report(result)
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("cancelled; %s", l.afterCancel(ctx))
	case errors.Is(err, bridgeclient.ErrUnreachable):
		return fmt.Errorf("%w\n%s", err, l.landing.WhereAfterStop(action)+" Run this again to go on.")
	default:
		return err
	}
}

// afterCancel waits for git to stop, and says where it did.
func (l *lander) afterCancel(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if err := l.look(ctx); err != nil {
		return "some or all of it may have been done: " + err.Error()
	}
	return strings.TrimSpace("the work in " + l.landing.Worktree + " is now: " + l.landing.Summary() + "\n" + l.landing.CannotLand)
}

// report prints a result's notes, or keeps it for the JSON.
func (l *lander) report(result model.LandingResult) error {
	if result.Undo != "" && l.remote != "" {
		result.Undo += " " + shellquote.Line("--remote", l.remote)
	}
	if !l.asJSON {
		if result.Undo != "" {
			result.Notes = append(result.Notes, "To get it back: "+result.Undo)
		}
		return printLines(l.out, result.Notes)
	}
	if l.done != nil {
		result.Commit, result.Notes = l.done.Commit, append(l.done.Notes, result.Notes...)
	}
	l.done = &result
	return nil
}
