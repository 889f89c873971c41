package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/bridge/recent"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/model"
)

func newRulesSuggestCommand(a *app) *cobra.Command {
	var asJSON bool
	var from string
	var top int
	cmd := &cobra.Command{
		Use:   "suggest [--from FILE] [--top N]",
		Short: "Print the rules that would have saved the most questions",
		Long: "Print the allow rules that would have saved the most questions on top of the present ones, as text that\n" +
			"can be added to rules.toml. It changes nothing, and works while the bridge is down.",
		Example:           "  agenttui rules suggest --top 3\n  agenttui rules suggest --from commands.jsonl",
		Args:              usage(cobra.NoArgs),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line instead")
	cmd.Flags().StringVar(&from, "from", "", "go by the lines of {\"command\", \"cwd\"} in this `file`, not by the journal; - is standard input")
	cmd.Flags().IntVar(&top, "top", 10, "print at most this `count` of rules")
	agent, remotes := agentFlag(cmd), rulesRemoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var suggestions []model.RuleSuggestion
		switch fromFile := cmd.Flag("from").Changed; {
		case top < 1:
			return usagef("--top: want 1 or more, not %d", top)
		case fromFile && len(*remotes) > 0:
			return usagef("give --from or --remote, not both")
		case fromFile:
			suggestions, err = a.suggestFromFile(cmd.InOrStdin(), from, *agent, top)
		case cmd.Flag("agent").Changed:
			return usagef("--agent goes with --from; the journal knows each request's agent")
		default:
			suggestions, err = a.suggestFromJournal(cmd, *remotes, top)
		}
		if err == nil && len(suggestions) == 0 {
			warn("no rule to suggest: none that is safe to offer would have saved a question")
		}
		show := printSuggestion
		if asJSON {
			show = printJSON
		}
		for _, suggestion := range suggestions {
			if err := show(cmd.OutOrStdout(), suggestion); err != nil {
				return err
			}
		}
		return err
	}
	return cmd
}

// suggestFromFile goes by the lines that can be read, even if it returns an error for others.
func (a *app) suggestFromFile(in io.Reader, path, agent string, top int) ([]model.RuleSuggestion, error) {
	trial, err := a.newTrial(agent)
	if err != nil {
		return nil, err
	}
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	var past []advice.Past
	err = eachCommand(in, func(line commandLine, bad error) error {
		if bad != nil {
			return nil //nolint:nilerr // it has been reported
		}
		call, err := trial.analyse(*line.Command, line.Cwd)
		past = append(past, advice.Past{Call: call, Asker: trial.asker(), Summary: model.Line(*line.Command)})
		return err
	})
	if err != nil && !errors.As(err, new(statusError)) {
		return nil, err
	}
	return advice.Suggest(trial.list, trial.env(), past, top), err
}

func (a *app) suggestFromJournal(cmd *cobra.Command, remotes []string, top int) (suggestions []model.RuleSuggestion, err error) {
	err = a.readingRules(cmd, remotes, func(ctx context.Context, client *bridgeclient.Client) (err error) {
		if list, err := client.Rules(ctx); err == nil && list.Mistake != "" {
			return brokenRules(errors.New(list.Mistake))
		}
		suggestions, err = client.SuggestRules(ctx, top)
		return err
	}, func(ctx context.Context) (err error) {
		suggestions, err = a.suggestWithNoBridge(ctx, top)
		return err
	})
	return suggestions, err
}

func (a *app) suggestWithNoBridge(ctx context.Context, top int) ([]model.RuleSuggestion, error) {
	trial, err := a.newTrial(string(agents.Default()))
	if err != nil {
		return nil, err
	}
	reader, err := journal.OpenReader(ctx, trial.folder.Journal())
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	env := func(cwd string) policy.Env { return review.Env(trial.folder, cwd) }
	past, err := new(recent.Requests).Read(ctx, recent.Source{Journal: &fullReader{reader: reader}, Env: env})
	if err != nil {
		return nil, err
	}
	return advice.Suggest(trial.list, trial.env(), advice.AsOf(past, time.Now()), top), nil
}

// fullReader gives a [journal.Reader] the Detail of a [recent.Journal], for the record that it yielded last.
type fullReader struct {
	reader *journal.Reader
	last   model.Record
}

func (r *fullReader) Records(ctx context.Context, filter model.HistoryFilter) iter.Seq2[model.Record, error] {
	filter.Full = true
	return func(yield func(model.Record, error) bool) {
		for record, err := range r.reader.Records(ctx, filter) {
			if r.last = record; !yield(record, err) {
				return
			}
		}
	}
}

func (r *fullReader) Detail(id model.RequestID) (model.Detail, error) {
	if r.last.Request != id || r.last.Input == nil {
		return model.Detail{}, model.ErrNotFound
	}
	return model.Detail{Content: *r.last.Input}, nil
}

// printSuggestion starts with a line ending, in case the file that it is added to has no last one.
func printSuggestion(out io.Writer, suggestion model.RuleSuggestion) error {
	const exampleWidth = 70
	comment := "# Would have saved " + countOf(suggestion.Saves, "question")
	if len(suggestion.With) > 0 {
		comment += " together with " + strings.Join(suggestion.With, " and ")
	}
	if len(suggestion.Examples) > 0 {
		comment += ", such as " + ansi.Truncate(model.Line(suggestion.Examples[0].Summary), exampleWidth, "…")
	}
	_, err := fmt.Fprintf(out, "\n%s\n%s", model.Line(comment), rulefile.Format([]model.Rule{suggestion.Rule}))
	return err
}
