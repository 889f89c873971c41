package main

import (
	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/model"
)

// completeFromRows completes a command's one argument from the local bridge's rows.
func (a *app) completeFromRows(choicesIn func(model.Session) []cobra.Completion) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) (choices []cobra.Completion, _ cobra.ShellCompDirective) {
		if snapshot, err := a.glance(cmd.Context()); err == nil && len(args) == 0 {
			for _, session := range snapshot.Sessions {
				choices = append(choices, choicesIn(session)...)
			}
		}
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
}

func sessionCompletion(s model.Session) []cobra.Completion {
	return []cobra.Completion{cobra.CompletionWithDesc(string(s.ID), model.Line(s.Title))}
}
