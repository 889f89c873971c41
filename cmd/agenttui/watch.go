package main

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

func newWatchCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Stream changes as they happen",
		Long:  "Print every row, and then each change. If the bridge is lost, say so on standard error and begin again when it is back.",
		Args:  usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := a.client(model.ViaCommand)
			if err != nil {
				return err
			}
			printed := printedRows{}
			show := func(out io.Writer, update model.Update) error { return printUpdate(out, printed.newsIn(update)) }
			if asJSON {
				show = printJSON[model.Update]
			}
			lost := false
			for update, err := range client.Watch(cmd.Context(), bridgeclient.WatchOptions{}) {
				if err != nil && !lost {
					fmt.Fprintln(cmd.ErrOrStderr(), "agenttui: waiting for the bridge:", model.Text(err.Error())+"; what ends meanwhile is missed here, and is in `agenttui log`")
				}
				if lost = err != nil; lost {
					continue
				}
				if err := show(cmd.OutOrStdout(), update); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each update")
	return cmd
}

// printedRows are the rows as last printed, without the figures of their work.
type printedRows map[model.SessionKey]model.Session

// newsIn leaves out the rows in which only those figures have changed, since no line shows them.
func (p printedRows) newsIn(update model.Update) model.Update {
	if update.Reset {
		clear(p)
	}
	for _, key := range update.Removed {
		delete(p, key)
	}
	var news []model.Session
	for _, row := range update.Sessions {
		row.Changes, row.Usage, row.Tasks, row.Repeats, row.Revision = nil, nil, nil, 0, 0
		if !reflect.DeepEqual(row, p[row.Key()]) {
			p[row.Key()], news = row, append(news, row)
		}
	}
	update.Sessions = news
	return update
}

func printUpdate(out io.Writer, update model.Update) error {
	t, at := newTable(out), update.Now.Local().Format(time.TimeOnly)
	if update.Missed > 0 {
		t.row(at, "", fmt.Sprintf("missed %d records, which are in `agenttui log`", update.Missed))
	}
	for _, record := range update.Records {
		t.row(at, string(record.Session), fmt.Sprintf("%s by %s", record.Outcome, record.Actor), record.Title, record.Summary)
	}
	for _, row := range update.Sessions {
		t.row(at, string(row.ID), string(row.State), row.Title, row.Summary)
		for _, request := range row.Requests {
			if request.Warnings.Any() {
				t.row(at, string(row.ID), "warning", row.Title, "⚠ "+request.Summary+": "+strings.Join(request.Warnings.List(), "; "))
			}
		}
	}
	for _, key := range update.Removed {
		t.row(at, string(key.ID), "gone")
	}
	return t.Flush()
}
