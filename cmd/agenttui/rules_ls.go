package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/model"
)

func newRulesLsCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "ls",
		Short: "List the rules, and how often each has decided",
		Long: "List the rules in the order of their file, with how many requests in the journal each decided. It\n" +
			"works while the bridge is down, and exits with status 1 if the file has a mistake.",
		Args:              usage(cobra.NoArgs),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	remotes := rulesRemoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var list model.RuleList
		err := a.readingRules(cmd, *remotes, func(ctx context.Context, client *bridgeclient.Client) (err error) {
			list, err = client.Rules(ctx)
			return err
		}, func(ctx context.Context) (err error) {
			list, err = a.rulesFromFiles(ctx)
			return err
		})
		switch {
		case err != nil:
			return err
		case asJSON:
			list.Rules = append([]model.ListedRule{}, list.Rules...)
			err = printJSON(cmd.OutOrStdout(), list)
		case list.Mistake == "":
			err = printRules(cmd.OutOrStdout(), list)
		}
		if list.Mistake != "" {
			return errors.Join(err, brokenRules(errors.New(list.Mistake)))
		}
		return err
	}
	return cmd
}

func brokenRules(mistake error) error {
	return fmt.Errorf("no rule applies until the file is corrected:\n%w", mistake)
}

// rulesFromFiles returns what a bridge would list.
func (a *app) rulesFromFiles(ctx context.Context) (model.RuleList, error) {
	folder, err := a.home()
	if err != nil {
		return model.RuleList{}, err
	}
	list := model.RuleList{File: folder.Rules()}
	entries, mistake := rulefile.Load(list.File)
	if mistake != nil {
		list.Mistake = mistake.Error()
	}
	if len(entries) == 0 {
		return list, nil
	}
	used, err := a.ruleUse(ctx)
	if err != nil {
		warn("the hits may be too low: %v", err)
	}
	list.Rules = rulefile.Listed(entries, review.Env(folder, ""), time.Now())
	for i, rule := range list.Rules {
		list.Rules[i].Hits, list.Rules[i].LastUsed = used[rule.ID].Hits, used[rule.ID].LastUsed
	}
	return list, nil
}

// ruleUse reads each rule's hits and last use from the journal.
func (a *app) ruleUse(ctx context.Context) (map[model.RuleID]model.ListedRule, error) {
	used := map[model.RuleID]model.ListedRule{}
	decisions := model.HistoryFilter{Outcomes: []model.Outcome{model.Approved, model.Denied}}
	return used, a.eachLocalRecord(ctx, decisions, func(record machineRecord) error {
		for _, id := range record.RuleIDs {
			used[id] = model.ListedRule{Hits: used[id].Hits + 1, LastUsed: record.Time}
		}
		return nil
	})
}

func printRules(out io.Writer, list model.RuleList) error {
	if len(list.Rules) == 0 {
		_, err := fmt.Fprintf(out, "%s has no rules. A common first one: agenttui rules add allow --preset read-only\n", model.Line(list.File))
		return err
	}
	rows := newTable(out)
	rows.row("ID", "HITS", "LAST USED", "RULE")
	for _, listed := range list.Rules {
		var last string
		if !listed.LastUsed.IsZero() {
			last = listed.LastUsed.Local().Format("2006-01-02 15:04")
		}
		rows.row(string(listed.ID), strconv.Itoa(listed.Hits), cmp.Or(last, "never"), withReason(listed.Rule))
		if listed.Note != "" {
			rows.row("", "", "", "note: "+listed.Note)
		}
	}
	return rows.Flush()
}

func withReason(rule model.Rule) string {
	if rule.Reason == "" {
		return rule.String()
	}
	return rule.String() + " (" + rule.Reason + ")"
}
