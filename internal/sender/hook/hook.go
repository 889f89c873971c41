// Package hook is what runs inside an agent's hook. Whatever goes wrong, it
// prints nothing but a decision or a queued message, and the agent carries on as it would have.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/recording/tap"
	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

const (
	// lingering is longer than a status hook takes. Catching signals would add a tenth to that.
	lingering = 25 * time.Millisecond
	// inputTimeout is for an input that is never closed.
	inputTimeout = 5 * time.Second
	// maxInputBytes is far above the limit on reports, since tool output is not sent.
	maxInputBytes = 256 << 20
)

// Call is one run of a hook.
type Call struct {
	Home    home.Home
	Adapter agent.Adapter
	Args    []string
	Stdin   io.Reader
	Stdout  io.Writer
	Getenv  agent.Getenv
	// Abandon ends the process, when a read that cannot be stopped holds up [Run].
	Abandon func(cause error)
}

// Run reports the event on the hook's input. For a request it then waits, and
// prints the decision if there is one. What a slow bridge does not take in time
// is left in the spool. The error is only for a person to read.
func Run(ctx context.Context, call Call) error {
	ctx, catchSignals := untilSignal(ctx)
	defer time.AfterFunc(lingering, catchSignals).Stop()
	started := time.Now().UTC() // the local zone would have to be read from disk
	input, err := readInput(ctx, call)
	if err != nil {
		return unreadable(call, err)
	}
	if sender.IsBelowACP(os.Getpid(), call.Getenv) {
		return nil
	}
	direct := wire.Connect(call.Home.Dir)
	defer direct.Close()
	recorded := tap.Put(call.Home, tap.Note{At: started, Agent: call.Adapter.Name(), Args: call.Args, Payload: input})
	payload := agent.HookCall{Args: call.Args, Payload: input}
	report, err := reportOf(call, payload, started)
	if errors.Is(err, agent.ErrForeign) {
		return nil // another program runs this agent's hooks, which is no fault to count
	}
	if err != nil {
		return unreadable(call, err)
	}

	bridge := wire.Sender{Transport: direct}
	if continuer, ok := call.Adapter.(agent.Continuer); ok && report.Event.Kind == model.EventDone {
		if allowed, ok := continuer.Continuation(payload, call.Getenv); ok {
			report.Continuation = &wire.Continuation{Again: allowed.Again, Limit: allowed.Limit}
			return reportTurnEnd(ctx, call, continuer, bridge, report)
		}
	}
	sending, cancel := withPatience(ctx, call.Home, direct, report.Event)
	defer cancel()
	var held *wire.Held
	if WaitsForAnswer(report.Event) {
		held, err = bridge.Ask(sending, report)
	} else {
		err = bridge.Report(sending, report)
	}
	if ctx.Err() == nil && isTooSlow(sending, err) {
		return errors.Join(err, spool.Put(call.Home, spool.Entry{Report: &report}))
	}
	if held == nil {
		return err
	}

	if cancel(); !held.Ended() {
		catchSignals()
	}
	ending, err := held.Wait(ctx)
	if err == nil && recorded {
		defer tap.Put(call.Home, tap.Note{At: time.Now().UTC(), Ending: &ending}) // once the agent has its answer
	}
	if err != nil || !ending.Outcome.IsDecision() {
		return err
	}
	return deliver(ctx, call, held, report.Nonce, call.Adapter.Reply(payload, ending))
}

// NewReport returns what a hook that began at this time reports, but for what its environment adds.
func NewReport(adapter agent.Adapter, payload agent.HookCall, started time.Time) (wire.Report, agent.Drift, error) {
	event, drift, err := adapter.Decode(payload)
	if event.At.IsZero() {
		event.At = started
	}
	return wire.Report{Event: event.WithinLimits(), Route: model.RouteHook}, drift, err
}

func reportOf(call Call, payload agent.HookCall, started time.Time) (wire.Report, error) {
	report, drift, err := NewReport(call.Adapter, payload, started)
	if err != nil {
		return report, err
	}
	if len(drift.Unknown) > 0 {
		countDrift(call, report.Event.Session, drift)
	}
	// The nonce lets the bridge tell a call from its copy in the spool. It need not be secret.
	report.Pane, report.Nonce = tmux.Claim(call.Getenv), fmt.Sprintf("%d-%d", os.Getpid(), started.UnixNano())
	if detector, ok := call.Adapter.(agent.WorkerDetector); ok {
		report.Worker = detector.IsWorker(call.Getenv)
	}
	if taker, ok := call.Adapter.(agent.EditTaker); ok && WaitsForAnswer(report.Event) {
		report.TakesEdit = taker.TakesEdit(report.Event.Ask.Content)
	}
	return report, nil
}

// countDrift has the bridge count what the adapter did not know. A registry is
// the better source of a version, since a package can be upgraded under a running agent.
func countDrift(call Call, session model.SessionKey, drift agent.Drift) {
	if _, isListed := call.Adapter.(agent.Lister); !isListed && drift.Version == "" {
		drift.Version = agents.PackageVersion(call.Adapter.Name(), os.Getpid())
	}
	_ = spool.Put(call.Home, spool.Entry{Drift: &spool.Drift{Session: session, Found: drift}}) // with no bridge, nobody counts
}

// unreadable has the bridge count a hook that could make no report, and returns the cause.
func unreadable(call Call, cause error) error {
	what := fmt.Sprintf("a hook of %s could not read its input: %v", call.Adapter.Name(), cause)
	_ = spool.Put(call.Home, spool.Entry{Drop: &spool.Drop{Unreadable: true, What: what}}) // with no bridge, nobody counts
	return cause
}

// WaitsForAnswer reports whether a hook waits for the end of its event's request.
func WaitsForAnswer(event model.Event) bool {
	return event.Ask != nil && event.Ask.Prompt != model.PromptOnly
}

// isTooSlow reports whether a call failed because a bridge is there but did not
// take it in time, or has so many waiting that the kernel takes no more.
func isTooSlow(sending context.Context, err error) bool {
	return errors.Is(err, wire.ErrUnreachable) && (sending.Err() != nil || errors.Is(err, syscall.EAGAIN))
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

func deliver(ctx context.Context, call Call, held *wire.Held, nonce string, decision []byte) error {
	if len(decision) == 0 {
		return nil
	}
	if err := printReply(call, decision); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := held.ConfirmDelivery(ctx)
	if isTooSlow(ctx, err) {
		return errors.Join(err, spool.Put(call.Home, spool.Entry{Delivery: &spool.Delivery{Request: held.ID(), Nonce: nonce}}))
	}
	return err
}

// readInput abandons the hook if its input is never closed. It reads on the calling
// goroutine, since a hand-over to another and back would add a twentieth to a hook's time.
func readInput(ctx context.Context, call Call) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, inputTimeout, errors.New("the hook's input did not end"))
	defer cancel()
	inTime := context.AfterFunc(ctx, func() { call.Abandon(unreadable(call, context.Cause(ctx))) })
	input, err := io.ReadAll(io.LimitReader(call.Stdin, maxInputBytes))
	if !inTime() {
		select {} // the process is ending, and must begin nothing that it cannot finish
	}
	if len(input) == maxInputBytes {
		err = fmt.Errorf("it has reached the limit of %d MiB", maxInputBytes>>20)
	}
	return input, err
}
