package uplink

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/setup/daemon"
	"github.com/agenttui/agenttui/model"
)

const (
	firstRetry   = 50 * time.Millisecond
	longestRetry = 500 * time.Millisecond
)

// Result is how the wait for the bridge ended.
type Result struct {
	model.Ending
	// Refusal is why the bridge would not hold the request.
	Refusal *bridgeclient.Error
}

// Lost is the result of a request that nobody is left to answer.
func Lost() Result { return Result{Ending: model.Receipt{Outcome: model.TransportLost}.Ending()} }

// Failure is the error for an agent that has no other prompt, when the result is no decision.
func (r Result) Failure() string {
	if r.Refusal != nil {
		return "permission request failed: " + r.Refusal.Message
	}
	return cmp.Or(r.FailureMessage(), Lost().FailureMessage())
}

// SenderOutcome is what a sender may claim of a result that is no decision.
func (r Result) SenderOutcome() model.Outcome {
	if r.Outcome == model.Expired {
		return model.Expired
	}
	return model.TransportLost
}

func resultOf(ending model.Ending, err error) Result {
	if err == nil {
		return Result{Ending: ending}
	}
	if errors.Is(err, bridgeclient.ErrOverdue) {
		return Result{Ending: model.Receipt{Outcome: model.Expired}.Ending()}
	}
	result := Lost()
	if !bridgeclient.IsTransient(err) {
		errors.As(err, &result.Refusal)
	}
	return result
}

// Request is a permission request on offer to the dashboard. It must be ended
// by [Request.Close] or [Request.Abandon].
type Request struct {
	link   *Link
	ctx    context.Context //nolint:containedctx // it is the request's lifetime
	cancel context.CancelFunc
	result chan Result
	sole   chan struct{}

	mu     sync.Mutex
	report bridgeclient.Report
	held   *bridgeclient.Held
	// opened is closed while no attempt to open the request is under way.
	opened chan struct{}
	// settled says that the sender has its answer, so no new attempt may begin.
	settled bool
	// ending is the bridge's, once it is known.
	ending model.Ending
}

// Offer shows a request that can also be answered elsewhere. It keeps looking
// for a bridge for as long as the request is open.
func (l *Link) Offer(event model.Event) *Request {
	r := l.newRequest(event)
	go r.hold()
	return r
}

// Ask shows a request that only the dashboard can answer.
func (l *Link) Ask(event model.Event) *Request {
	r := l.newRequest(event)
	r.Insist()
	go r.hold()
	return r
}

func (l *Link) newRequest(event model.Event) *Request {
	r := &Request{
		link:   l,
		report: l.report(event),
		result: make(chan Result, 1),
		sole:   make(chan struct{}),
		opened: make(chan struct{}),
	}
	r.nameLocked()
	r.ctx, r.cancel = context.WithCancel(l.ctx)
	return r
}

// nameLocked proposes the request's id. A bridge can die after it has opened a
// request and before it says so, and the journal must not then gain a second.
func (r *Request) nameLocked() {
	r.report.Nonce, r.report.Resumes = rand.Text(), journal.MintRequestID()
}

// Insist says, once, that only the dashboard can answer now. A missing bridge
// is started, and the loss of that one ends the request.
func (r *Request) Insist() { close(r.sole) }

// Result delivers the one result.
func (r *Request) Result() <-chan Result { return r.result }

// Abandon lets go without a word, and leaves the bridge to find the cause.
func (r *Request) Abandon() { r.cancel() }

func (r *Request) hold() {
	for retry := firstRetry; !isClosed(r.sole); retry = min(2*retry, longestRetry) {
		ending, err := r.attempt()
		switch {
		case err == nil && ending.Outcome == model.TransportLost && r.renew():
		case !bridgeclient.IsTransient(err):
			r.result <- resultOf(ending, err)
			return
		}
		select {
		case <-time.After(retry):
		case <-r.sole:
		case <-r.ctx.Done():
			return
		}
	}
	r.result <- resultOf(r.lastAttempt())
}

// lastAttempt starts a bridge if need be. [bridgeclient.Held.Wait] outlasts its
// restart, and so must the opening.
func (r *Request) lastAttempt() (model.Ending, error) {
	r.link.catchUp(r.ctx) // the first bridge may be starting
	giveUp := time.Now()
	if !r.isSettled() && daemon.Ensure(r.ctx, r.link.options.Home) == nil {
		giveUp = time.Now().Add(bridgeclient.ResumeWindow)
	}
	for {
		ending, err := r.attempt()
		if !bridgeclient.IsTransient(err) || time.Now().After(giveUp) || r.ctx.Err() != nil {
			return ending, err
		}
		time.Sleep(firstRetry)
	}
}

// attempt opens the request, or resumes it, and waits for its ending.
func (r *Request) attempt() (model.Ending, error) {
	held, err := r.open()
	if err != nil {
		return model.Ending{}, err
	}
	ending, err := held.Wait(r.ctx)
	if err == nil {
		r.learn(ending)
	}
	return ending, err
}

func (r *Request) open() (*bridgeclient.Held, error) {
	r.mu.Lock()
	if isClosed(r.opened) {
		if r.settled {
			r.mu.Unlock()
			return nil, context.Canceled
		}
		r.opened = make(chan struct{})
	}
	report := r.report
	r.mu.Unlock()

	r.link.catchUp(r.ctx)
	ctx, cancel := context.WithTimeout(r.ctx, callTimeout)
	defer cancel()
	held, err := r.link.client.Ask(ctx, report)

	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.opened)
	if err == nil && held.ID() != "" {
		r.held, r.report.Resumes = held, held.ID()
	}
	return held, err
}

// renew makes the next attempt a new request. A bridge that came back has given
// up on the old one, but the agent has not.
func (r *Request) renew() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.settled {
		r.held, r.ending = nil, model.Ending{}
		r.nameLocked()
	}
	return !r.settled
}

func (r *Request) learn(ending model.Ending) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ending = ending
}

func (r *Request) isSettled() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.settled
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
