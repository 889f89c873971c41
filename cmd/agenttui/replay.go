package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/replay"
	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui"
)

// longestPause is how much of a gap in a recording the dashboard sits through.
const longestPause = 2 * time.Second

func newReplayCommand(*app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Play a recording into a private bridge",
		Long: `Play what 'agenttui record' saved into a private bridge, in a temporary folder.
It runs nothing from the recording, and reads none of the paths in it.

On a terminal it shows the dashboard. Otherwise, or with --json, it prints each
change to the rows and then the rows at the end, the same each time.`,
		Args: usage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := readRecording(args[0])
			if err != nil {
				return err
			}
			ctx, stop := untilInterrupted(cmd.Context())
			defer stop()
			signal.Ignore(syscall.SIGPIPE) // a reader that goes away must not skip the cleaning up
			player, err := replay.Open(ctx, file)
			if err != nil {
				return err
			}
			defer player.Close()
			err = play(ctx, cmd.OutOrStdout(), player, file.Header.At, asJSON)
			for _, note := range slices.Concat(file.Warnings, player.Findings()) {
				warn("%s: %s", args[0], note)
			}
			if errors.Is(err, syscall.EPIPE) {
				return nil
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each change, as watch does")
	return cmd
}

func readRecording(path string) (recording.Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return recording.Recording{}, err
	}
	defer file.Close()
	read, err := recording.Read(file)
	if err != nil {
		return read, fmt.Errorf("%s: %w", path, err)
	}
	return read, nil
}

func play(ctx context.Context, out io.Writer, player *replay.Player, start time.Time, asJSON bool) error {
	if !asJSON && needTerminal() == nil {
		return playOnDashboard(ctx, player)
	}
	show := (&replayPrinter{out: out, start: start, shown: map[model.SessionKey]string{}}).print
	if asJSON {
		show = func(update model.Update) error { return printJSON(out, update) }
	}
	if err := player.Play(ctx, nil, show); err != nil {
		return err
	}
	return show(player.Rows())
}

func playOnDashboard(ctx context.Context, player *replay.Player) error {
	folder, err := player.Listen(ctx)
	if err != nil {
		return err
	}
	client := bridgeclient.New(folder)
	defer client.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// With a name it counts as another machine, whose clock the dashboard follows.
	options := ui.Options{Hosts: []ui.Host{{Name: "rec", Client: client}}, Label: "replay", Mouse: true}
	ended := options
	ended.Label = "replay ended"

	var failure error
	played := make(chan struct{})
	go func() {
		defer close(played)
		if failure = player.Play(ctx, pacer(ctx), func(model.Update) error { return nil }); failure != nil {
			cancel()
		}
	}()
	options.Changes = func(ctx context.Context) iter.Seq2[ui.Options, error] {
		return func(yield func(ui.Options, error) bool) {
			select {
			case <-played:
				yield(ended, nil)
			case <-ctx.Done():
			}
		}
	}
	err = ui.Run(ctx, options)
	cancel()
	if <-played; errors.Is(failure, context.Canceled) {
		return err
	}
	return errors.Join(err, failure)
}

func pacer(ctx context.Context) func(time.Duration) {
	return func(gap time.Duration) {
		select {
		case <-time.After(min(gap, longestPause)):
		case <-ctx.Done():
		}
	}
}

// replayPrinter prints a line for each change that a person would see in a list of rows.
type replayPrinter struct {
	out   io.Writer
	start time.Time
	shown map[model.SessionKey]string
}

func (p *replayPrinter) print(update model.Update) error {
	if update.Reset {
		return p.printEnd(update.Sessions)
	}
	var lines []string
	add := func(id model.SessionID, what, text string) {
		line := fmt.Sprintf("%8.3fs  %s  %-11s %s", update.Now.Sub(p.start).Seconds(), model.Line(string(id)), what, model.Line(text))
		lines = append(lines, strings.TrimRight(line, " ")+"\n")
	}
	for _, record := range update.Records {
		add(record.Session, "ended", fmt.Sprintf("%s  (%s by %s)", record.Summary, record.Outcome, record.Actor))
	}
	for _, row := range update.Sessions {
		text := strings.TrimSpace(row.Summary + "  " + row.Reason)
		if seen := string(row.State) + text; seen != p.shown[row.Key()] {
			p.shown[row.Key()] = seen
			add(row.ID, string(row.State), text)
		}
	}
	for _, key := range update.Removed {
		delete(p.shown, key)
		add(key.ID, "gone", "")
	}
	_, err := io.WriteString(p.out, strings.Join(lines, ""))
	return err
}

func (p *replayPrinter) printEnd(sessions []model.Session) error {
	if len(sessions) == 0 {
		_, err := fmt.Fprintln(p.out, "\nAt the end there is no session.")
		return err
	}
	fmt.Fprintln(p.out, "\nAt the end:")
	rows := make([]machineRow, len(sessions))
	for i, session := range sessions {
		rows[i].Session = session
	}
	slices.SortStableFunc(rows, func(x, y machineRow) int { return compareRows(x.Session, y.Session) })
	return printRows(p.out, rows)
}
