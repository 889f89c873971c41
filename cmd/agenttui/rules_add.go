package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/internal/sys/tilde"
	"github.com/agenttui/agenttui/model"
)

// ruleFlags is a rule as the command line gives it.
type ruleFlags struct {
	model.Rule
	until, lasts string
}

// addedRule is what `rules add --json` prints.
type addedRule struct {
	model.ListedRule
	// Added is false if the file had the rule already.
	Added   bool           `json:"added"`
	Decided []model.Record `json:"decided"`
}

func newRulesAddCommand(a *app) *cobra.Command {
	var asJSON bool
	var given ruleFlags
	cmd := &cobra.Command{
		Use:   "add allow|ask|deny [COMMAND]",
		Short: "Add a rule, and apply it to the requests that wait",
		Long: "Add a rule to rules.toml, and apply it to the requests that wait. COMMAND is the leading words of one\n" +
			"command, in which * stands for one word. It starts a bridge if none runs, and is refused below an agent.",
		Example: "  agenttui rules add allow --preset read-only\n  agenttui rules add allow 'go test' --in . --for 2h\n" +
			"  agenttui rules add allow --tool Edit --path 'docs/**'\n  agenttui rules add deny 'npm install' --reason 'use pnpm'",
		Args: actionAndCommand,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (actions []cobra.Completion, _ cobra.ShellCompDirective) {
			if len(args) == 0 {
				actions = ruleActions()
			}
			return actions, cobra.ShellCompDirectiveNoFileComp
		},
	}
	given.addTo(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	remotes := rulesRemoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		rule, err := given.rule(cmd, args, len(*remotes) == 0)
		if err != nil {
			return usageError{err}
		}
		return a.changingRules(cmd, *remotes, func(ctx context.Context, client *bridgeclient.Client) error {
			added, err := addRule(ctx, client, rule)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), added)
			default:
				added.print(cmd.OutOrStdout())
				return nil
			}
		})
	}
	return cmd
}

func ruleActions() []string {
	return []string{string(model.RuleAllow), string(model.RuleAsk), string(model.RuleDeny)}
}

func actionAndCommand(_ *cobra.Command, args []string) error {
	switch {
	case len(args) == 0 || !slices.Contains(ruleActions(), strings.ToLower(args[0])):
		return usagef("start with allow, ask or deny, as in: agenttui rules add allow 'go test'")
	case len(args) > 2:
		return usagef("put the command in quotes, as in: agenttui rules add allow 'go test'")
	case len(args) == 2 && args[1] == "":
		return usagef("the command is empty")
	default:
		return nil
	}
}

func (f *ruleFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Preset, "preset", "", "match the commands of the preset with this `name`: "+model.PresetReadOnly)
	flags.StringVar(&f.Tool, "tool", "", "match the tool with this `name`, such as Edit or mcp__github__get_*")
	flags.StringVar(&f.Path, "path", "", "match files by a `pattern` from the project's top, such as docs/**")
	flags.StringVar(&f.Host, "host", "", "match fetches from the host with this `name`, such as *.example.com")
	flags.StringVar(&f.In, "in", "", "only in this `folder` and its worktrees")
	flags.StringVar((*string)(&f.Agent), "agent", "", "only for the agent with this `name`")
	flags.StringVar((*string)(&f.Session), "session", "", "only for the session with this `id`, or unique prefix of one")
	flags.StringVar(&f.lasts, "for", "", "only for this `length` of time, such as 2h or 7d")
	flags.StringVar(&f.until, "until", "", "only until this `time`: 2026-01-31, to the end of that day, or 2026-01-31T18:00")
	flags.StringVar(&f.Reason, "reason", "", "`text` that the model reads with a denial, or the warning of an ask rule")
	completeFlag(cmd, "preset", model.PresetReadOnly)
	completeFlag(cmd, "agent", agentNames()...)
	_ = cmd.MarkFlagDirname("in") // it fails only for a flag that is not there
}

// rule returns the rule to add. Its session may still be a prefix.
func (f *ruleFlags) rule(cmd *cobra.Command, args []string, isLocal bool) (rule model.Rule, err error) {
	// An unset variable in a script must not make a rule wider.
	for _, name := range []string{"preset", "tool", "path", "host", "in", "agent", "session", "for", "until"} {
		if flag := cmd.Flag(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return rule, fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	rule = f.Rule
	rule.Action, rule.Command = model.RuleAction(args[0]), strings.Join(args[1:], "")
	if rule.Until, err = f.end(time.Now()); err != nil {
		return rule, err
	}
	if isLocal && rule.In != "" {
		if rule.In, err = ruleFolder(rule.In); err != nil {
			return rule, fmt.Errorf("--in: %w", err)
		}
	}
	return rulefile.Usual(rule), rulefile.Check(rule)
}

// end returns when the rule stops applying, or the zero time for never.
func (f *ruleFlags) end(now time.Time) (time.Time, error) {
	switch {
	case f.lasts != "" && f.until != "":
		return time.Time{}, usagef("give --for or --until, not both")
	case f.lasts != "":
		length, err := config.ParseDuration(f.lasts)
		if err != nil || length == 0 {
			return time.Time{}, usagef("--for: want a length of time such as 30m, 2h or 7d, not %q", f.lasts)
		}
		return now.Add(length), nil
	case f.until != "":
		until, err := rulefile.ParseUntil(f.until)
		if err != nil {
			return time.Time{}, usagef("--until: %w", err)
		}
		return until, nil
	default:
		return time.Time{}, nil
	}
}

// ruleFolder returns a folder's full path. Below the home folder it starts with ~, so that the file can serve several machines.
func ruleFolder(folder string) (string, error) {
	folder, err := fullPath(folder)
	return tilde.Short(folder), err
}

// fullPath also takes a ~ that no shell has expanded, as in --in=~/src.
func fullPath(path string) (string, error) {
	path, err := tilde.Expand(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func addRule(ctx context.Context, client *bridgeclient.Client, rule model.Rule) (added addedRule, err error) {
	if rule.Session != "" {
		session, err := sessionNamed(ctx, client, string(rule.Session))
		if err != nil {
			return added, err
		}
		rule.Session = session.ID
		// No allow rule applies to such an agent unless it names it.
		if _, sandboxed := agents.Ability[agent.Sandboxed](session.Agent); sandboxed && rule.Agent == "" {
			rule.Agent = session.Agent
		}
	}
	isIt := func(listed model.ListedRule) bool { return listed.ID == rule.ID() }
	before, err := client.Rules(ctx)
	if err != nil {
		return added, err
	}
	decided, err := client.ChangeRules(ctx, model.RuleChange{Add: []model.Rule{rule}})
	if err != nil {
		return added, err
	}
	added = addedRule{model.ListedRule{ID: rule.ID(), Rule: rule}, !slices.ContainsFunc(before.Rules, isIt), append([]model.Record{}, decided...)}
	after, _ := client.Rules(ctx) // the rule is saved, so a failure only loses its note
	if i := slices.IndexFunc(after.Rules, isIt); i >= 0 {
		added.ListedRule = after.Rules[i]
	}
	return added, nil
}

// sessionNamed returns the one session that a prefix or AGENT:ID names.
func sessionNamed(ctx context.Context, client *bridgeclient.Client, name string) (model.SessionKey, error) {
	snapshot, err := client.Snapshot(ctx)
	if err != nil {
		return model.SessionKey{}, err
	}
	var matches []model.SessionKey
	for _, session := range snapshot.Sessions {
		if string(session.ID) == name || session.Key().Qualified() == name {
			return session.Key(), nil
		}
		if strings.HasPrefix(string(session.ID), name) {
			matches = append(matches, session.Key())
		}
	}
	if len(matches) != 1 {
		return model.SessionKey{}, fmt.Errorf("--session: %q is the start of the id of %s; 'agenttui ls' lists them", name, countOf(len(matches), "session"))
	}
	return matches[0], nil
}

func (r addedRule) print(out io.Writer) {
	did := "added"
	if !r.Added {
		did = "already had"
	}
	fmt.Fprintln(out, model.Line(fmt.Sprintf("%s %s: %s", did, r.ID, withReason(r.Rule))))
	if r.Note != "" {
		fmt.Fprintln(out, "note:", model.Line(r.Note))
	}
	printDecided(out, r.Decided)
}

func printDecided(out io.Writer, decided []model.Record) {
	fmt.Fprintln(out, "decided", countOf(len(decided), "waiting request"))
	for _, record := range decided {
		fmt.Fprintln(out, model.Line(fmt.Sprintf("    %s %s: %s", record.Outcome, record.Request, record.Summary)))
	}
}
