package uplink

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/setup/daemon"
	"github.com/agenttui/agenttui/model"
)

// Request is a permission request that is shown in the dashboard. It must be ended
// by [Request.Close] or [Request.Abandon].
type Request struct {
	link   *Link
	ctx    context.Context //nolint:containedctx // it is the request's lifetime
	cancel context.CancelFunc
	result chan Result
	// required is closed once only the dashboard can answer.
	required chan struct{}

	mu     sync.Mutex
	report bridgeclient.Report
	held   *bridgeclient.Held
	// opened is closed while no attempt to open the request is under way.
	opened chan struct{}
	// finished says that the sender has its answer, so no new attempt may begin.
	finished bool
	// ending is the bridge's, once it is known.
	ending model.Ending
}

// Offer shows a request that can also be answered elsewhere. It keeps looking
// for a bridge for as long as the request is open.
func (l *Link) Offer(event model.Event) *Request {
	r := l.newRequest(event)
	go r.run()
	return r
}

// Ask shows a request that only the dashboard can answer.
func (l *Link) Ask(event model.Event) *Request {
	r := l.newRequest(event)
	r.RequireBridge()
	go r.run()
	return r
}

func (l *Link) newRequest(event model.Event) *Request {
	r := &Request{
		link:     l,
		report:   l.newReport(event),
		result:   make(chan Result, 1),
		required: make(chan struct{}),
		opened:   make(chan struct{}),
	}
	r.newIDLocked()
	r.ctx, r.cancel = context.WithCancel(l.ctx)
	return r
}

// newIDLocked proposes the request's id. A bridge can die after it has opened a
// request and before it says so, and the journal must not then gain a second.
func (r *Request) newIDLocked() {
	r.report.Nonce, r.report.Resumes = rand.Text(), journal.MintRequestID()
}

// RequireBridge says that only the dashboard can answer now. A missing bridge
// is started, and the loss of that one ends the request. Call it at most once.
func (r *Request) RequireBridge() { close(r.required) }

// Result delivers the one result.
func (r *Request) Result() <-chan Result { return r.result }

// Abandon hangs up with no receipt, and leaves the bridge to find the cause.
func (r *Request) Abandon() { r.cancel() }

func (r *Request) run() {
	for retry := firstRetry; !isClosed(r.required); retry = min(2*retry, longestRetry) {
		ending, err := r.attempt(time.Now().Add(openTimeout))
		switch {
		case err == nil && ending.Outcome == model.TransportLost && r.renew():
		case !bridgeclient.IsTransient(err):
			r.result <- resultOf(ending, err)
			return
		}
		select {
		case <-time.After(retry):
		case <-r.required:
		case <-r.ctx.Done():
			return
		}
	}
	r.result <- resultOf(r.lastAttempt())
}

// lastAttempt starts a bridge if need be. Like [bridgeclient.Held.Wait], it
// keeps trying for as long as that bridge may take to restart.
func (r *Request) lastAttempt() (model.Ending, error) {
	openBy := time.Now().Add(openTimeout)
	starting, cancel := context.WithDeadline(r.ctx, openBy)
	defer cancel()
	r.link.catchUp(starting) // the first bridge may be starting
	giveUp := time.Now()
	if !r.isFinished() && daemon.Ensure(starting, r.link.options.Home) == nil {
		giveUp = time.Now().Add(bridgeclient.ResumeWindow)
	}
	for {
		ending, err := r.attempt(openBy)
		if !bridgeclient.IsTransient(err) || time.Now().After(giveUp) || r.ctx.Err() != nil {
			return ending, err
		}
		time.Sleep(firstRetry)
	}
}

// attempt opens the request, or resumes it, and waits for its ending.
func (r *Request) attempt(openBy time.Time) (model.Ending, error) {
	held, err := r.open(openBy)
	if err != nil {
		return model.Ending{}, err
	}
	ending, err := held.Wait(r.ctx)
	if err == nil {
		r.setEnding(ending)
	}
	return ending, err
}

func (r *Request) open(deadline time.Time) (*bridgeclient.Held, error) {
	r.mu.Lock()
	if isClosed(r.opened) {
		if r.finished {
			r.mu.Unlock()
			return nil, context.Canceled
		}
		r.opened = make(chan struct{})
	}
	report := r.report
	r.mu.Unlock()

	ctx, cancel := context.WithDeadline(r.ctx, deadline)
	defer cancel()
	r.link.catchUp(ctx)
	held, err := r.link.client.Ask(ctx, report)

	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.opened)
	if err == nil && held.ID() != "" {
		r.held, r.report.Resumes = held, held.ID()
	}
	return held, err
}

// renew makes the next attempt a new request, since a restarted bridge has ended
// the old one while the agent still waits. It reports false if the sender has its
// answer.
func (r *Request) renew() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.finished {
		r.held, r.ending = nil, model.Ending{}
		r.newIDLocked()
	}
	return !r.finished
}

func (r *Request) setEnding(ending model.Ending) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ending = ending
}

func (r *Request) isFinished() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.finished
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
