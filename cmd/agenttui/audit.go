package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/agent/claude/audit"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

func newAuditCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit [--json] PATH...",
		Short: "Check the refusals that transcripts put in your name",
		Long: `List each refusal that a Claude Code transcript puts in your name, and say whether
the journal confirms it, contradicts it or cannot tell. A PATH is a transcript, or
a folder to search for them. No transcript is changed.`,
		Example: "  agenttui audit ~/.claude/projects",
		Args:    usage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			folder, err := a.home()
			if err != nil {
				return err
			}
			history, err := journal.OpenReader(cmd.Context(), folder.Journal())
			if err != nil {
				return err
			}
			defer history.Close()
			tally, err := audit.Run(cmd.Context(), history, paths, func(f audit.Finding) error {
				if asJSON {
					return printJSON(cmd.OutOrStdout(), f)
				}
				line := fmt.Sprintf("%-12s  %s:%d  %s  %s", f.Verdict, f.Transcript, f.Line, f.ToolUseID, f.Evidence)
				_, err := fmt.Fprintln(cmd.OutOrStdout(), model.Line(line))
				return err
			})
			cmd.PrintErrln(tally)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each refusal")
	return cmd
}
