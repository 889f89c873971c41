package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/model"
)

func newRulesRmCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rm ID...",
		Short: "Remove rules",
		Long: "Remove rules from rules.toml: all of them, or none if an ID is wrong. ID is an id from 'agenttui rules ls',\n" +
			"or a unique prefix of one. It starts a bridge if none runs, and is refused below an agent.",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || slices.Contains(args, "") {
				return usagef("give the id of each rule: %s", cmd.UseLine())
			}
			return nil
		},
		ValidArgsFunction: a.completeRules,
	}
	remotes := rulesRemoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var change model.RuleChange
		for _, prefix := range args {
			change.Remove = append(change.Remove, model.RuleID(prefix))
		}
		return a.changingRules(cmd, *remotes, func(ctx context.Context, client *bridgeclient.Client) error {
			before, err := client.Rules(ctx)
			if err != nil {
				return err
			}
			decided, err := client.ChangeRules(ctx, change)
			if err != nil {
				return err
			}
			for _, listed := range before.Rules {
				if isNamed(listed.ID, args) {
					fmt.Fprintln(cmd.OutOrStdout(), model.Line(fmt.Sprintf("removed %s: %s", listed.ID, withReason(listed.Rule))))
				}
			}
			if len(decided) > 0 { // an ask rule had kept an allow rule from them
				printDecided(cmd.OutOrStdout(), decided)
			}
			return nil
		})
	}
	return cmd
}

func isNamed(id model.RuleID, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(string(id), prefix) })
}

func (a *app) completeRules(_ *cobra.Command, args []string, _ string) (choices []cobra.Completion, _ cobra.ShellCompDirective) {
	if folder, err := a.home(); err == nil {
		entries, _ := rulefile.Load(folder.Rules()) // a broken file has none to offer
		for _, entry := range entries {
			if !isNamed(entry.ID(), args) {
				choices = append(choices, cobra.CompletionWithDesc(string(entry.ID()), model.Line(entry.String())))
			}
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
