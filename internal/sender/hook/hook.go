// Package hook is what runs inside an agent's hook. Whatever goes wrong, it
// prints nothing but a decision, and the agent carries on as it would have.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/model"
)

const (
	// patience leaves room, within 250 ms, for the process to start and end.
	patience = 200 * time.Millisecond
	// patiencePerMiB is added for a request so large that it takes time to send.
	patiencePerMiB = 250 * time.Millisecond
	// lingering is longer than a status hook takes. Catching signals would add a tenth to that.
	lingering = 25 * time.Millisecond
	// inputTimeout is for an input that is never closed.
	inputTimeout = 5 * time.Second
	// maxInputBytes is far above the limit on reports, since tool output is not sent.
	maxInputBytes = 256 << 20
)

// Call is one run of a hook.
type Call struct {
	Adapter agent.Adapter
	Args    []string
	Stdin   io.Reader
	Stdout  io.Writer
	Getenv  agent.Getenv
}

// Run reports the event on the hook's input. For a request it then waits, and
// prints the decision if there is one. The error is only for a person to read.
func Run(ctx context.Context, client *bridgeclient.Client, call Call) error {
	started := time.Now()
	ctx, catchSignals := untilSignal(ctx)
	defer time.AfterFunc(lingering, catchSignals).Stop()
	payload, err := readInput(ctx, call.Stdin)
	if err != nil {
		return err
	}
	hookCall := agent.HookCall{Args: call.Args, Payload: payload}
	event, err := call.Adapter.Decode(hookCall)
	if err != nil {
		return err
	}
	if event.At.IsZero() {
		event.At = started.UTC() // the local zone would have to be read from disk
	}
	report := bridgeclient.Report{Event: event.WithinLimits(), Route: model.RouteHook, Pane: tmux.Claim(call.Getenv)}
	if detector, ok := call.Adapter.(agent.WorkerDetector); ok {
		report.Worker = detector.IsWorker(call.Getenv)
	}

	ask, limit := report.Event.Ask, patience
	if ask != nil {
		limit += time.Duration(len(ask.Payload)>>18) * patiencePerMiB / 4
	}
	opening, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if ask == nil || ask.Prompt == model.PromptOnly {
		return client.Report(opening, report)
	}
	held, err := client.Ask(opening, report)
	if err != nil {
		return err
	}
	catchSignals()
	ending, err := held.Wait(ctx)
	if err != nil || !ending.Outcome.IsDecision() {
		return err
	}
	return deliver(ctx, held, call.Adapter.Reply(hookCall, ending), call.Stdout)
}

// untilSignal returns a context that a signal ends, once catch has been called.
// Left to Go, SIGQUIT exits 2, which agents read as a denial.
func untilSignal(parent context.Context) (ctx context.Context, catch func()) {
	ctx, cancel := context.WithCancel(parent)
	return ctx, sync.OnceFunc(func() {
		// Undoing this is slow, and the process is about to end.
		signalled, _ := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM)
		context.AfterFunc(signalled, cancel)
	})
}

func deliver(ctx context.Context, held *bridgeclient.Held, decision []byte, stdout io.Writer) error {
	if len(decision) == 0 {
		return nil
	}
	signal.Ignore(syscall.SIGPIPE) // an agent that has stopped listening must still see status 0
	if _, err := stdout.Write(decision); err != nil {
		return fmt.Errorf("print the decision: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := held.Conclude(ctx, model.Receipt{Delivered: true})
	return err
}

func readInput(ctx context.Context, stdin io.Reader) ([]byte, error) {
	type result struct {
		payload []byte
		err     error
	}
	done := make(chan result, 1)
	go func() {
		payload, err := io.ReadAll(io.LimitReader(stdin, maxInputBytes))
		done <- result{payload, err}
	}()
	select {
	case read := <-done:
		return read.payload, read.err
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(inputTimeout):
		return nil, errors.New("the hook's input did not end")
	}
}
