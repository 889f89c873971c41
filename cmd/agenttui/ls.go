package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/model"
)

// listing is what `ls --json` prints.
type listing struct {
	Refused  int            `json:"refused"`
	Sessions []machineRow   `json:"sessions"`
	Limits   []machineLimit `json:"limits,omitempty"`
}

type machineLimit struct {
	model.PlanLimit
	Machine string `json:"host,omitempty"`
}

type machineRow struct {
	model.Session
	Machine string `json:"host,omitempty"`
}

func newLsCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{Use: "ls", Short: "List sessions and their open requests", Args: usage(cobra.NoArgs)}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	remotes := remoteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withMachines(cmd, *remotes, func(ctx context.Context, machines []machine) error {
			all, failures := list(ctx, machines)
			switch {
			case len(failures) == len(machines):
			case asJSON:
				failures = append(failures, printJSON(cmd.OutOrStdout(), all))
			default:
				failures = append(failures, printRows(cmd.OutOrStdout(), all.Sessions))
			}
			return errors.Join(failures...)
		})
	}
	return cmd
}

// list asks every machine at once, and returns what those that answered said.
func list(ctx context.Context, machines []machine) (all listing, failures []error) {
	all.Sessions = []machineRow{}
	var mu sync.Mutex
	var calls sync.WaitGroup
	for _, m := range machines {
		calls.Go(func() {
			snapshot, err := m.Client.Snapshot(ctx)
			mu.Lock()
			defer mu.Unlock()
			if err != nil && (m.Name != "" || len(machines) == 1 || !isNotRunning(err)) {
				failures = append(failures, m.blame(err))
			}
			all.Refused += snapshot.Refused
			for _, session := range snapshot.Sessions {
				all.Sessions = append(all.Sessions, machineRow{Session: session, Machine: m.Name})
			}
			for _, limit := range snapshot.Limits {
				all.Limits = append(all.Limits, machineLimit{PlanLimit: limit, Machine: m.Name})
			}
		})
	}
	calls.Wait()
	slices.SortFunc(all.Sessions, func(x, y machineRow) int {
		return cmp.Or(compareRows(x.Session, y.Session), cmp.Compare(x.Machine, y.Machine))
	})
	slices.SortStableFunc(all.Limits, func(x, y machineLimit) int { return cmp.Compare(x.Machine, y.Machine) })
	return all, failures
}

var sectionTitles = map[model.Section]string{
	model.SectionAttention:  "Needs attention",
	model.SectionWorking:    "Working",
	model.SectionIdle:       "Idle",
	model.SectionQuarantine: "Quarantine",
}

func knownSection(section model.Section) bool { return sectionTitles[section] != "" }

// heading returns the title of the list that a row is printed in.
func heading(row model.Session) string {
	if row.Muted() {
		return "Muted"
	}
	return cmp.Or(sectionTitles[row.Section], string(row.Section), "Other")
}

// compareRows keeps each section's rows together. A later release's sections go
// below Needs attention, and its states below the known ones of their section.
// Muted rows go last.
func compareRows(x, y model.Session) int {
	place := func(s model.Session) int {
		if s.Muted() {
			return 2 * len(sectionTitles)
		}
		if !knownSection(s.Section) {
			return 1
		}
		return 2 * slices.Index([]model.Section{model.SectionAttention, model.SectionWorking, model.SectionIdle, model.SectionQuarantine}, s.Section)
	}
	// A state that is unknown counts as needing attention, and so differs from any other section.
	misplaced := func(s model.Session) int {
		if knownSection(s.Section) && s.State.Section() != s.Section {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(place(x), place(y)), cmp.Compare(x.Section, y.Section), cmp.Compare(misplaced(x), misplaced(y)), model.CompareSessions(x, y))
}

func printRows(out io.Writer, rows []machineRow) error {
	if len(rows) == 0 {
		_, err := fmt.Fprintln(out, "No sessions. If you have not yet, run 'agenttui install' and then start an agent.")
		return err
	}
	t := newTable(out)
	for len(rows) > 0 {
		title := heading(rows[0].Session)
		count := slices.IndexFunc(rows, func(row machineRow) bool { return heading(row.Session) != title })
		if count < 0 {
			count = len(rows)
		}
		t.row(fmt.Sprintf("%s (%d)", title, count))
		for _, row := range rows[:count] {
			printRow(t, row)
		}
		rows = rows[count:]
	}
	return t.Flush()
}

func printRow(t table, row machineRow) {
	where := "-"
	if row.Pane != nil {
		where = cmp.Or(row.Pane.Address, string(row.Pane.ID))
	}
	lines := []string{row.Summary}
	if row.Last != nil {
		lines[0] = warningSign(*row.Last) + elsewhere(*row.Last, row.Session) + row.Summary
	}
	// The counts are those of the last turn's end, so they go only beside a turn that is over.
	if changes := row.Changes; changes != nil && changes.Added+changes.Removed > 0 && isAtRest(row.State) {
		lines[0] = strings.TrimSpace(fmt.Sprintf("%s  +%d −%d", lines[0], changes.Added, changes.Removed))
	}
	if len(row.Requests) > 0 {
		lines = nil
	}
	for _, request := range row.Requests {
		line := string(request.ID) + "  " + warningSign(request) + elsewhere(request, row.Session) + request.Summary
		if request.Subagent != "" {
			line += "  [" + request.Subagent + "]"
		}
		lines = append(lines, line)
		for _, warning := range request.Warnings.List() {
			lines = append(lines, "  ⚠ "+warning)
		}
	}
	if row.Reason != "" {
		lines = append(lines, row.Reason)
	}
	lines = append(lines, messageCounts(row.Queued)...)
	t.row("  "+string(row.ID), string(row.State), string(row.Agent), label(row.Machine, row.Title), where, lines[0])
	for _, line := range lines[1:] {
		t.row("", "", "", "", "", line)
	}
}

// messageCounts has a line for each run of messages that stand alike.
func messageCounts(messages []model.Message) (lines []string) {
	for len(messages) > 0 {
		state, count := describeMessage(messages[0]), 1
		for count < len(messages) && describeMessage(messages[count]) == state {
			count++
		}
		noun := "messages"
		if count == 1 {
			noun = "message"
		}
		lines, messages = append(lines, fmt.Sprintf("%d %s %s", count, noun, state)), messages[count:]
	}
	return lines
}

func isAtRest(state model.State) bool {
	return state == model.StateDone || state == model.StateFailed || state == model.StateOrphan || state == model.StateIdle
}

func warningSign(request model.Request) string {
	if request.Warnings.Any() {
		return "⚠ "
	}
	return ""
}

// elsewhere names the folder that a request would run in, if that is not its session's.
func elsewhere(request model.Request, session model.Session) string {
	if request.Cwd == "" || filepath.Clean(request.Cwd) == filepath.Clean(session.Cwd) {
		return ""
	}
	return "in " + request.Cwd + "  "
}
