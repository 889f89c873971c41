// Command driver is the agent of the benchmarks. Started under an agent's name,
// it runs hooks with no shell between, and times them from where an agent stands.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/bench/job"
	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func main() {
	if err := steer.Serve(os.Args[1], Driver{}); err != nil {
		log.Fatal(err)
	}
}

// Driver is the service that a benchmark calls.
type Driver struct{}

// Run times a process.
func (Driver) Run(run job.Run, span *job.Span) error {
	stdin, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	// An input that fits in the pipe is there before the process starts, so that writing it is not timed.
	const pipeBytes = 16 << 10
	write := func() {
		_, _ = feed.WriteString(run.Stdin) // a hook with half an input fails its benchmark
		feed.Close()
	}
	if len(run.Stdin) <= pipeBytes {
		write()
	} else {
		go write()
	}
	drain, stdout, err := os.Pipe()
	if err != nil {
		return err
	}
	defer drain.Close()
	cmd := exec.CommandContext(context.Background(), run.Argv[0], run.Argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, os.Stderr

	span.Began = time.Now()
	err = cmd.Run()
	span.Ended = time.Now()
	if run.Wake != 0 {
		err = errors.Join(err, syscall.Kill(run.Wake, syscall.SIGUSR1))
	}

	stdout.Close()
	output, errOutput := io.ReadAll(drain)
	span.Stdout = string(output)
	return errors.Join(err, errOutput)
}

// Flood reports events as fast as the bridge takes them. No two calls are alike,
// so that anything the bridge keeps of one adds up.
func (Driver) Flood(flood job.Flood, _ *steer.None) error {
	client := bridgeclient.New(os.Getenv("AGENTTUI_HOME"))
	defer client.Close()
	for range flood.Events / 2 {
		id := rand.Text()
		event := model.Event{Session: flood.Session, Call: model.Call{ID: model.ToolUseID(id), Fingerprint: id, Summary: "Bash: " + id}}
		for _, event.Kind = range []model.EventKind{model.EventToolStart, model.EventToolEnd} {
			event.At = time.Now()
			if err := client.Report(context.Background(), bridgeclient.Report{Event: event, Route: model.RouteHook}); err != nil {
				return err
			}
		}
	}
	return nil
}
