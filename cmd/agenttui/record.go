package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/recording/recorder"
	"github.com/agenttui/agenttui/model"
)

func newRecordCommand(a *app) *cobra.Command {
	var full bool
	cmd := &cobra.Command{
		Use:   "record FILE",
		Short: "Save what your agents send, for a bug report or a test",
		Long: `Save what your agents send, until ctrl+c: what each hook is given, how each
request ends, and the changes to their registries and transcripts. Prompts,
commands, paths and all other text are masked, unless you give --full.
FILE must not exist. 'agenttui replay FILE' plays it.`,
		Args: usage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := untilInterrupted(cmd.Context())
			defer stop()
			signal.Ignore(syscall.SIGPIPE) // a reader of the messages that goes away must not end the recording
			return a.record(ctx, cmd.OutOrStdout(), args[0], full)
		},
	}
	cmd.Flags().BoolVar(&full, "full", false, "keep all text, with any secrets in it")
	return cmd
}

func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func (a *app) record(ctx context.Context, out io.Writer, path string, full bool) error {
	folder, conf, err := a.config()
	if err != nil {
		return err
	}
	hasBridge, err := a.mayRecord(ctx)
	if err != nil {
		return err
	}
	progress := &recordProgress{out: out, path: model.Line(path), full: full, hasBridge: hasBridge}
	missed, err := recorder.Run(ctx, recorder.Options{
		Home: folder, Path: path, Full: full, Wrappers: conf.AgentCommands, Getenv: os.Getenv, Started: progress.started, Saved: progress.saved,
	})
	progress.finished(missed)
	return err
}

// mayRecord asks a running bridge, which also knows the agents that `run` started. The recorder makes its own check too.
func (a *app) mayRecord(ctx context.Context) (hasBridge bool, err error) {
	client, err := a.client(model.ViaCommand)
	if err != nil {
		return false, err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(ctx, glanceTimeout)
	defer cancel()
	info, err := client.Info(ctx)
	if info.ReadOnly != "" {
		return true, fmt.Errorf("record shows all that your agents do, so run it in a terminal of your own: %s", info.ReadOnly)
	}
	return !isNotRunning(err), nil
}

// recordProgress tells the person what is being saved.
type recordProgress struct {
	out             io.Writer
	path            string
	full, hasBridge bool
	// counts is nil until the recording starts.
	counts map[recording.Kind]int
}

func (p *recordProgress) text() string {
	if p.full {
		return "with all text, and any secrets in it"
	}
	return "with text masked"
}

func (p *recordProgress) started() {
	p.counts = map[recording.Kind]int{}
	fmt.Fprintf(p.out, "Recording to %s, %s. Use your agents now, and press ctrl+c here to stop.\n", p.path, p.text())
	if !p.hasBridge {
		fmt.Fprintln(p.out, "No bridge is running, so no request will be held. Open the dashboard to start one.")
	}
}

func (p *recordProgress) saved(entry recording.Entry) {
	if p.counts[entry.Kind]++; entry.Kind == recording.KindProcess && entry.Agent != "" {
		fmt.Fprintf(p.out, "  process %d: %s\n", entry.Process, entry.Agent)
	}
}

func (p *recordProgress) finished(missed int) {
	if p.counts == nil {
		return
	}
	fmt.Fprintf(p.out, "\nSaved %s, %s and %s to %s, %s.\n", counted(p.counts[recording.KindHook], "hook"),
		counted(p.counts[recording.KindRegistry], "registry change"), counted(p.counts[recording.KindTranscript], "transcript line"), p.path, p.text())
	if missed > 0 {
		fmt.Fprintf(p.out, "It missed %s, because it was stopped for long or the disk was full.\n", counted(missed, "hook"))
	}
	if p.counts[recording.KindHook] == 0 {
		fmt.Fprintln(p.out, "No hook ran. If an agent was at work, 'agenttui doctor' checks its hooks.")
	}
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
