package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agenttui/agenttui/model"
)

func newDiffCommand(a *app) *cobra.Command {
	var asJSON bool
	var query model.DiffQuery
	cmd := &cobra.Command{
		Use:   "diff SESSION",
		Short: "Show a session's work as a unified diff",
		Long: "Show a session's work as a unified diff: from the merge base with the default branch to the working\n" +
			"tree, untracked files included. Piped, it is a patch for 'git apply'. What it leaves out is named on stderr.\n" +
			sessionHelp,
		Args:              oneID,
		ValidArgsFunction: a.completeFromRows(sessionCompletion),
	}
	cmd.Flags().BoolVar(&query.Stat, "stat", false, "only count the lines of each file")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	remotes := remoteFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		onTerminal := term.IsTerminal(int(os.Stdout.Fd()))
		query.Binary = !onTerminal && !asJSON
		diff, err := a.diff(cmd, *remotes, args[0], query)
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(cmd.OutOrStdout(), diff)
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		notes := diff.Notes
		if query.Stat {
			err = printDiffStat(out, diff)
		} else {
			notes = append(printPatches(out, diff, onTerminal), notes...)
		}
		err = errors.Join(err, out.Flush())
		for _, note := range notes { // last, so that a long diff does not push them off the screen
			warn("%s", note)
		}
		return err
	}
	return cmd
}

func (a *app) diff(cmd *cobra.Command, remotes []string, id string, query model.DiffQuery) (diff model.Diff, err error) {
	err = a.withTarget(cmd, remotes, hasWork(id), func(ctx context.Context, target machine) error {
		if err := target.needWork(ctx); err != nil {
			return err
		}
		diff, err = target.Client.Diff(ctx, model.SessionKey{ID: model.SessionID(id)}, query)
		return err
	})
	return diff, err
}

// printPatches returns the notes on single files.
func printPatches(out *bufio.Writer, diff model.Diff, onTerminal bool) (notes []string) {
	if len(diff.Files) == 0 && onTerminal {
		return []string{"nothing differs from " + diff.Base}
	}
	for _, file := range diff.Files {
		switch {
		case len(file.Patch) == 0:
			notes = append(notes, file.Path+" is left out: "+file.Note)
		case file.Note != "":
			notes = append(notes, file.Path+": "+file.Note)
		}
		if onTerminal {
			printForTerminal(out, file.Patch, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
		} else {
			_, _ = out.Write(file.Patch) // a failure shows in the flush
		}
	}
	return notes
}

func printForTerminal(out io.Writer, patch []byte, coloured bool) {
	const bold, red, green, cyan = "1", "31", "32", "36"
	inHunk := false
	for line := range strings.Lines(model.Text(string(patch))) {
		line = strings.TrimSuffix(line, "\n")
		style := ""
		switch {
		case strings.HasPrefix(line, "@@"):
			inHunk, style = true, cyan
		case !inHunk || strings.HasPrefix(line, "diff "):
			inHunk, style = false, bold
		case strings.HasPrefix(line, "+"):
			style = green
		case strings.HasPrefix(line, "-"):
			style = red
		}
		if coloured && style != "" {
			line = "\x1b[" + style + "m" + line + "\x1b[m"
		}
		fmt.Fprintln(out, line)
	}
}

func printDiffStat(out io.Writer, diff model.Diff) error {
	files := newTable(out)
	for _, file := range diff.Files {
		name := file.Path
		if file.OldPath != "" {
			name = file.OldPath + " → " + name
		}
		if file.Note != "" {
			name += ": " + file.Note
		}
		files.row(string(file.Status), fmt.Sprint("+", file.Added), fmt.Sprint("-", file.Removed), name)
	}
	if err := files.Flush(); err != nil {
		return err
	}
	total, noun := diff.Stat(), "files"
	if total.Files == 1 {
		noun = "file"
	}
	return printLines(out, []string{fmt.Sprintf("%d %s changed, +%d -%d, compared with %s", total.Files, noun, total.Added, total.Removed, diff.Base)})
}
