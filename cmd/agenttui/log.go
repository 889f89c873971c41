package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
)

type machineRecord struct {
	model.Record
	Remote string `json:"host,omitempty"`
}

func newLogCommand(a *app) *cobra.Command {
	var asJSON bool
	var filter model.HistoryFilter
	var outcomes []string
	var since string
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show how each request ended, and who ended it",
		Long: "Show how each request ended, and who ended it, oldest first. The calls that an agent's auto mode\n" +
			"blocked are listed too, as are interrupts, ended sessions and undelivered messages.\nIt works while the bridge is down.",
		Args: usage(cobra.NoArgs),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line")
	cmd.Flags().BoolVar(&filter.Full, "full", false, "add the input that was decided on")
	cmd.Flags().StringVar((*string)(&filter.Session), "session", "", "only the session with this `id`, or start of one")
	cmd.Flags().StringSliceVar(&outcomes, "outcome", nil, "only these `outcomes`, such as denied,expired")
	cmd.Flags().StringVar(&since, "since", "", "only from this `time` on: 90m, 7d, 2026-01-02 or RFC 3339")
	cmd.Flags().BoolVar(&filter.WithoutRules, "without-rules", false, "leave out what rules decided")
	cmd.Flags().IntVarP(&filter.Last, "last", "n", 0, "only the newest `count`")
	remotes := remoteFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if filter.Outcomes, err = parseOutcomes(outcomes); err != nil {
			return err
		}
		if filter.Since, err = parseSince(since, time.Now()); err != nil {
			return err
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		defer func() { err = errors.Join(err, out.Flush()) }()
		show := func(record machineRecord) error { return printRecord(out, record) }
		if asJSON {
			show = func(record machineRecord) error { return printJSON(out, record) }
		}
		if len(*remotes) == 0 {
			return a.eachLocalRecord(cmd.Context(), filter, show)
		}
		return a.withMachines(cmd, *remotes, func(ctx context.Context, machines []machine) error {
			return a.eachRecord(ctx, machines[1:], filter, show)
		})
	}
	return cmd
}

// awaitJournal lets a running bridge write the records that it has queued, as it
// does before it answers a call for history. The log is read whatever comes of that.
func awaitJournal(ctx context.Context, folder string) {
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	_, _ = bridgeclient.New(folder).Brief().History(ctx, model.HistoryFilter{Last: 1})
}

func (a *app) eachLocalRecord(ctx context.Context, filter model.HistoryFilter, each func(machineRecord) error) error {
	folder, err := a.home()
	if err != nil {
		return err
	}
	if err := folder.CheckShared(ctx); err != nil {
		warn("%v", err) // the log is read all the same
	}
	awaitJournal(ctx, folder.Dir)
	reader, err := journal.OpenReader(ctx, folder.Journal())
	if err != nil {
		return err
	}
	defer reader.Close()
	for record, err := range reader.Records(ctx, filter) {
		if err == nil {
			err = each(machineRecord{Record: record})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachRecord merges the local history with that of other machines, by their own clocks.
func (a *app) eachRecord(ctx context.Context, remotes []machine, filter model.HistoryFilter, each func(machineRecord) error) error {
	var all []machineRecord
	localErr := a.eachLocalRecord(ctx, filter, func(record machineRecord) error {
		all = append(all, record)
		return nil
	})
	if localErr != nil && !errors.Is(localErr, journal.ErrDamaged) { // damage is reported after what could be read
		return localErr
	}
	for _, m := range remotes {
		records, err := m.Client.History(ctx, filter)
		if err != nil {
			return m.blame(err)
		}
		for _, record := range records {
			all = append(all, machineRecord{Record: record, Remote: m.Name})
		}
	}
	slices.SortStableFunc(all, func(x, y machineRecord) int { return x.Time.Compare(y.Time) })
	if filter.Last > 0 {
		all = all[max(0, len(all)-filter.Last):]
	}
	for _, record := range all {
		if err := each(record); err != nil {
			return err
		}
	}
	return localErr
}

func parseOutcomes(names []string) ([]model.Outcome, error) {
	var outcomes []model.Outcome
	for _, name := range names {
		outcome := model.Outcome(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(model.Outcomes(), outcome) {
			return nil, usagef("--outcome: %q is not one of %v", name, model.Outcomes())
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

func parseSince(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if ago, err := config.ParseDuration(text); err == nil {
		return now.Add(-ago), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	return time.Time{}, usagef("--since: %q is not a length of time (90m, 7d), a date (2026-01-02) or an RFC 3339 time", text)
}

func printRecord(out io.Writer, record machineRecord) error {
	// Only a person's own denial gets the mark, so that it stands out from every other ending.
	mark := " "
	if record.Outcome == model.Denied && record.Actor == model.ActorUser {
		mark = "✗"
	}
	by := "by"
	if record.Outcome == model.Undelivered { // its actor sent the message
		by = "from"
	}
	lines := []string{fmt.Sprintf("%s %s %-28s %s  %s  %s", record.Time.Local().Format(time.DateTime), mark,
		fmt.Sprintf("%s %s %s", record.Outcome, by, record.Actor), record.Request, label(record.Remote, record.Title), record.Summary)}
	note := func(name, text string) {
		if text != "" {
			lines = append(lines, "    "+name+": "+text)
		}
	}
	note("device", record.Device)
	note("rule", record.Rule)
	note("edited to", record.EditedCommand)
	note("reason", record.Reason)
	for _, choice := range record.Choices {
		note("answer", strings.Join(choice, ", "))
	}
	for _, grant := range record.Granted {
		note("granted", grant.Allows+" ("+grant.Stored+")")
	}
	note("host", string(record.Host))
	note("correction", record.Correction)
	if record.Outcome.IsDecision() && !record.Delivered {
		note("delivered", "not confirmed")
	}
	for _, field := range inputFields(record.Input) {
		note(field.Label, field.Value)
	}
	return printLines(out, lines)
}

// printLines prints lines that may have text from an agent.
func printLines(out io.Writer, lines []string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(out, model.Line(line)); err != nil {
			return err
		}
	}
	return nil
}

func inputFields(input *model.Content) []model.Field {
	if input == nil {
		return nil
	}
	fields := []model.Field{{Label: "command", Value: input.Command}, {Label: "text", Value: input.Text}, {Label: "patch", Value: input.Patch}}
	if file := input.File; file != nil {
		fields = append(fields, model.Field{Label: "file", Value: file.Path})
		if file.Body != nil {
			fields = append(fields, model.Field{Label: "content", Value: *file.Body})
		}
		for _, edit := range file.Edits {
			fields = append(fields, model.Field{Label: "replace", Value: edit.Old}, model.Field{Label: "with", Value: edit.New})
		}
	}
	for _, question := range input.Questions {
		fields = append(fields, model.Field{Label: "question", Value: question.Text})
	}
	return append(fields, input.Fields...)
}
