package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

// checked is a line of what `rules check --json` prints.
type checked struct {
	Action   model.RuleAction `json:"action"`
	Rule     *string          `json:"rule"`
	Warnings []string         `json:"warnings"`
	Why      string           `json:"why"`
	// Error is set for a line of input that could not be read.
	Error string `json:"error,omitempty"`
}

func newRulesCheckCommand(a *app) *cobra.Command {
	var asJSON bool
	var cwd string
	cmd := &cobra.Command{
		Use:   "check [--cwd DIR] COMMAND",
		Short: "Say what the rules would do with a command, and why",
		Long: "Say whether a command would be allowed, denied or asked about, and why. It runs nothing, and needs no bridge.\n" +
			`With --json and no COMMAND, it reads lines of {"command", "cwd"} from standard input and answers each.` + "\n" +
			"The exit status is 0 whatever the answer, and 1 if rules.toml or a line of input has a mistake.",
		Example: "  agenttui rules check 'go test ./... | tail'\n  agenttui rules check --json < commands.jsonl",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 0 && !asJSON {
				return usagef("give one command in quotes, as in: agenttui rules check 'go test ./...'")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each command")
	cmd.Flags().StringVar(&cwd, "cwd", "", "as if it were to run in this `folder` (default the current one)")
	_ = cmd.MarkFlagDirname("cwd") // it fails only for a flag that is not there
	agent := agentFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		trial, err := a.newTrial(*agent)
		if err != nil {
			return err
		}
		out, set := cmd.OutOrStdout(), rules.NewSet(trial.list, trial.env())
		show := printVerdict
		if asJSON {
			show = printVerdictJSON
		}
		check := func(line commandLine, bad error) error {
			if bad != nil { // it still gets its line, so that the answers stay in step with the input
				return printJSON(out, checked{Action: model.RuleAsk, Warnings: []string{}, Why: bad.Error(), Error: bad.Error()})
			}
			call, err := trial.analyse(*line.Command, cmp.Or(line.Cwd, cwd))
			if err != nil {
				return err
			}
			return show(out, set.Judge(call, trial.asker()))
		}
		if len(args) == 1 {
			return check(commandLine{Command: &args[0]}, nil)
		}
		return eachCommand(cmd.InOrStdin(), check)
	}
	return cmd
}

func printVerdictJSON(out io.Writer, verdict model.Verdict) error {
	line := checked{Action: verdict.Action, Warnings: append([]string{}, verdict.Warnings...), Why: verdict.Why}
	if len(verdict.Rules) > 0 {
		line.Rule = new(verdict.Rule())
	}
	return printJSON(out, line)
}

func printVerdict(out io.Writer, verdict model.Verdict) error {
	lines := []string{string(verdict.Action)}
	if verdict.Why != "" {
		lines[0] += ": " + verdict.Why
	}
	for _, rule := range verdict.Rules {
		lines = append(lines, fmt.Sprintf("    rule %s: %s", rule.ID(), withReason(rule)))
	}
	for _, warning := range verdict.Warnings {
		lines = append(lines, "    warning: "+warning)
	}
	return printLines(out, lines)
}
