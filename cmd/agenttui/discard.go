package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/sys/tilde"
	"github.com/agenttui/agenttui/internal/workspace/worktree"
	"github.com/agenttui/agenttui/model"
)

// discardedListing is what `discard --undo --json` prints when it is given no name.
type discardedListing struct {
	Discarded []worktree.Discarded `json:"discarded"`
}

func newDiscardCommand(a *app) *cobra.Command {
	var undo bool
	var dir string
	cmd := &cobra.Command{
		Use:   "discard SESSION",
		Short: "Drop a worktree's work, or get it back",
		Long: `End a session, and remove its worktree and its branch. The work, committed or
not, is kept under a git ref, and ignored files are moved aside. SESSION is an
id from 'agenttui ls', a unique prefix of one, or AGENT:ID.

With --undo, give a branch in place of SESSION to bring all of that back, or
give nothing to list the repository's discarded work.`,
		Example: "  agenttui discard 0b1f\n  agenttui discard --undo\n  agenttui discard --undo fix-login",
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case !undo && cmd.Flags().Changed("dir"):
				return usagef("--dir goes only with --undo")
			case !undo:
				return oneID(cmd, args)
			case len(args) > 1 || slices.Contains(args, ""):
				return usagef("give --undo one branch, or none for a list")
			default:
				return nil
			}
		},
		ValidArgsFunction: func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if undo {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return a.completeFromRows(worktreeCompletion)(cmd, args, prefix)
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "bring back discarded work, or list it")
	cmd.Flags().StringVar(&dir, "dir", "", "with --undo, a `folder` of the repository (default: this one)")
	_ = cmd.MarkFlagDirname("dir") // it fails only for a flag that does not exist
	flags := addLandingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if undo {
			return a.undoDiscard(cmd, *flags, dir, args)
		}
		return a.withLander(cmd, *flags, args[0], func(ctx context.Context, l *lander) error { return l.discard(ctx) })
	}
	return cmd
}

func (l *lander) discard(ctx context.Context) error {
	l.describe()
	switch of := l.landing; {
	case of.CannotRemove != "":
		return l.refusal("discard", of.CannotRemove)
	case !l.agrees("Discard the work on " + of.Name() + ", and end the session?"):
		return errDeclined
	default:
		return l.order(ctx, model.LandingDiscard, "")
	}
}

// undoDiscard works on the repository itself, since the session and its folder have gone.
func (a *app) undoDiscard(cmd *cobra.Command, flags landingFlags, dir string, names []string) error {
	if err := a.checkOperator(cmd.Context()); err != nil {
		return err
	}
	if len(*flags.remotes) > 0 {
		if dir == "" {
			return usagef("with --remote, --undo needs --dir, the repository on that machine")
		}
		args := []string{"discard", "--undo", "--dir=" + dir, fmt.Sprint("--json=", flags.asJSON), "--"}
		return a.runRemotely(cmd.Context(), *flags.remotes, append(args, names...)...)
	}
	ctx, stop := untilInterrupted(cmd.Context())
	defer stop()
	out := cmd.OutOrStdout()
	if len(names) == 0 {
		return listDiscarded(ctx, out, tilde.Absolute(dir), flags.asJSON)
	}
	progress := newProgressLine()
	recovered, err := worktree.Recover(ctx, tilde.Absolute(dir), names[0], progress.show)
	switch progress.clear(); {
	case err != nil:
		return err
	case flags.asJSON:
		return printJSON(out, recovered)
	default:
		return printLines(out, append(recovered.Notes, "To open its session again, run 'agenttui resume'."))
	}
}

func listDiscarded(ctx context.Context, out io.Writer, dir string, asJSON bool) error {
	all, err := worktree.ListDiscarded(ctx, dir)
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(out, discardedListing{append([]worktree.Discarded{}, all...)})
	case len(all) == 0:
		return printLines(out, []string{"No discarded work."})
	}
	t := newTable(out)
	t.row("NAME", "BRANCH", "WORKTREE")
	for _, work := range all {
		t.row(work.Name, work.Branch, work.Worktree)
	}
	return t.Flush()
}
