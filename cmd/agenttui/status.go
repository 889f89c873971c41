package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/model"
)

func newStatusCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Print one line for a status bar",
		Long:  "Print one line for a status bar. It holds counts only, so no agent's text can reach the bar.",
		Args:  usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			line := "agenttui off"
			snapshot, err := a.glance(cmd.Context())
			if err == nil {
				line = statusLine(snapshot.Sessions)
			} else if !isNotRunning(err) {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), line)
			return err
		},
	}
}

func statusLine(sessions []model.Session) string {
	counts, others := map[model.Section]int{}, 0
	for _, session := range sessions {
		if session.Muted() {
			continue
		}
		if counts[session.Section]++; !knownSection(session.Section) {
			others++
		}
	}
	verb := "need"
	if counts[model.SectionAttention] == 1 {
		verb = "needs"
	}
	line := fmt.Sprintf("%d %s attention, %d working", counts[model.SectionAttention], verb, counts[model.SectionWorking])
	if others > 0 {
		line += fmt.Sprintf(", %d other", others)
	}
	return line
}
