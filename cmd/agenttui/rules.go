package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
)

var errNoRulesFeature = errors.New("the running bridge is older than rules, and applies none; run 'agenttui bridge stop', and the dashboard starts a new one")

func newRulesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Allow or deny requests without being asked",
		Long: "Rules allow, deny or ask about the requests that match them. They are kept in rules.toml, beside\n" +
			"config.toml. Deny beats ask, ask beats allow, and what no rule allows is asked about.",
		Example: "  agenttui rules add allow --preset read-only\n  agenttui rules add allow 'go test' --in .\n  agenttui rules check 'go test ./... | tail'",
		Args:    noSuchCommand,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },

		SuggestionsMinimumDistance: 2,
	}
	cmd.AddCommand(newRulesLsCommand(a), newRulesAddCommand(a), newRulesRmCommand(a), newRulesCheckCommand(a), newRulesSuggestCommand(a))
	return cmd
}

// rulesRemoteFlag adds --remote to a command that works on one machine's rules.
func rulesRemoteFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("remote", nil, "use the rules of this `host` instead, over ssh; HOST=COMMAND says how to start agenttui there")
}

// withRules runs work against the bridge that has the rules: the local one, unless another is named.
func (a *app) withRules(cmd *cobra.Command, remotes []string, work func(context.Context, *bridgeclient.Client) error) error {
	if len(remotes) > 1 {
		return usagef("each machine has its own rules; give one --remote")
	}
	return a.withMachines(cmd, remotes, func(ctx context.Context, machines []machine) error {
		target := machines[len(machines)-1]
		info, err := target.Client.Info(ctx)
		switch {
		case err != nil:
			return target.blame(err)
		case !info.Features.Has(bridgeclient.FeatureRules):
			return target.blame(errNoRulesFeature)
		default:
			return target.blame(work(ctx, target.Client))
		}
	})
}

// changingRules is withRules for a change. It starts a bridge if none runs,
// since it is the bridge that refuses a caller below an agent.
func (a *app) changingRules(cmd *cobra.Command, remotes []string, work func(context.Context, *bridgeclient.Client) error) error {
	if len(remotes) == 0 {
		if err := a.ensureBridge(cmd.Context()); err != nil {
			return err
		}
	}
	return a.withRules(cmd, remotes, work)
}

// readingRules is withRules for what the local files can also tell, where no bridge does.
func (a *app) readingRules(cmd *cobra.Command, remotes []string, work func(context.Context, *bridgeclient.Client) error, fromFiles func(context.Context) error) error {
	err := a.withRules(cmd, remotes, work)
	if len(remotes) > 0 || !isNotRunning(err) && !errors.Is(err, errNoRulesFeature) {
		return err
	}
	if errors.Is(err, errNoRulesFeature) {
		warn("%v", err)
	}
	return fromFiles(cmd.Context())
}

// completeFlag offers some words as the values of a flag.
func completeFlag(cmd *cobra.Command, name string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // it fails only for a flag that is not there
}

func countOf(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
