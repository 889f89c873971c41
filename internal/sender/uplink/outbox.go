package uplink

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

const (
	// maxQueuedEvents bounds what waits for a bridge that is not answering.
	maxQueuedEvents = 256
	// floodPause spaces out calls that come faster than the bridge takes them, so that they do not keep it busy.
	floodPause = 5 * time.Millisecond
)

// outbox sends events to the bridge in order, from one goroutine. It waits for
// a slow bridge for as long as that takes, and tries again with a new one.
type outbox struct {
	send func(context.Context, bridgeclient.Report) error
	// leave is given what the bridge can only learn of later.
	leave func(spool.Entry)
	wake  chan struct{}
	// keepsLatest is [Options.KeepsLatest].
	keepsLatest bool

	mu    sync.Mutex
	steps []step
	// dropped counts the events that gave way, until the bridge is told.
	dropped int

	// unsent are the events whose turn has come, and that no bridge has taken.
	// Only the outbox's goroutine uses it.
	unsent []unsentEvent
}

// step is an event to send, or else a function to run once the events before it have been tried.
type step struct {
	report *bridgeclient.Report
	run    func()
}

func (s step) isOfCall() bool { return s.report != nil && isOfCall(s.report) }

func isOfCall(report *bridgeclient.Report) bool {
	return report.Event.Kind == model.EventToolStart || report.Event.Kind == model.EventToolEnd
}

type unsentEvent struct {
	report *bridgeclient.Report
	// giveUp is set when the event first fails to reach a bridge.
	giveUp time.Time
}

func newOutbox(send func(context.Context, bridgeclient.Report) error, leave func(spool.Entry), keepsLatest bool) *outbox {
	return &outbox{send: send, leave: leave, keepsLatest: keepsLatest, wake: make(chan struct{}, 1)}
}

// add never blocks. A full outbox drops the events of tool calls, so that one busy session cannot
// cost another the end of its turn. With none it drops its oldest, since the newest say what is so now.
func (o *outbox) add(next step) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if full := len(o.steps); full >= maxQueuedEvents {
		o.steps = slices.DeleteFunc(o.steps, step.isOfCall)
		if oldest := slices.IndexFunc(o.steps, func(s step) bool { return s.report != nil }); len(o.steps) == full && oldest >= 0 {
			o.steps = slices.Delete(o.steps, oldest, oldest+1)
		}
		o.dropped += full - len(o.steps)
	}
	o.steps = append(o.steps, next)
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *outbox) take() (step, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.steps) == 0 {
		return step{}, false
	}
	next := o.steps[0]
	o.steps = slices.Delete(o.steps, 0, 1)
	return next, true
}

// isFlooded reports whether events are being dropped, and only those of calls wait.
func (o *outbox) isFlooded() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.dropped > 0 && !slices.ContainsFunc(o.steps, func(s step) bool { return !s.isOfCall() })
}

// run works until ctx ends, and then leaves the events that are still unsent.
func (o *outbox) run(ctx context.Context) {
	for ctx.Err() == nil {
		next, ok := o.take()
		if next.report != nil {
			o.unsent = append(o.unsent, unsentEvent{report: next.report})
		}
		o.sendUnsent(ctx)
		if next.isOfCall() && o.isFlooded() {
			time.Sleep(floodPause)
		}
		if next.report == nil { // or a flood would cost a file for each event
			o.leaveDropCount()
		}
		if next.run != nil {
			next.run()
		}
		if !ok {
			o.wait(ctx)
		}
	}
	o.leaveDropCount()
	for _, event := range o.unsent {
		o.leave(spool.Entry{Report: (*wire.Report)(event.report)})
	}
	for next, ok := o.take(); ok; next, ok = o.take() {
		if next.report != nil {
			o.leave(spool.Entry{Report: (*wire.Report)(next.report)})
		}
	}
}

func (o *outbox) leaveDropCount() {
	o.mu.Lock()
	dropped := o.dropped
	o.dropped = 0
	o.mu.Unlock()
	if dropped > 0 {
		o.leave(spool.Entry{Drop: &spool.Drop{Count: dropped, What: fmt.Sprintf("a proxy or the MCP tool dropped its %d oldest events, which came faster than the bridge took them", dropped)}})
	}
}

func (o *outbox) wait(ctx context.Context) {
	var retry <-chan time.Time
	if len(o.unsent) > 0 {
		retry = time.After(longestRetry)
	}
	select {
	case <-o.wake:
	case <-retry:
	case <-ctx.Done():
	}
}

// sendUnsent stops at the first event that reaches no bridge, so that the order
// is kept. Events are kept only as long as a restart may take, unless they are the latest and those are kept.
func (o *outbox) sendUnsent(ctx context.Context) {
	for len(o.unsent) > 0 && !bridgeclient.IsTransient(o.send(ctx, *o.unsent[0].report)) {
		o.unsent = slices.Delete(o.unsent, 0, 1) // it was taken, or refused and counted by the bridge
	}
	now := time.Now()
	for i := range o.unsent {
		if o.unsent[i].giveUp.IsZero() {
			o.unsent[i].giveUp = now.Add(bridgeclient.ResumeWindow)
		}
	}
	latest := o.latestUnsent()
	o.unsent = slices.DeleteFunc(o.unsent, func(e unsentEvent) bool { return now.After(e.giveUp) && latest[topicOf(e.report)] != e.report })
	if len(o.unsent) > maxQueuedEvents {
		oldest := max(0, slices.IndexFunc(o.unsent, func(e unsentEvent) bool { return isOfCall(e.report) }))
		o.unsent = slices.Delete(o.unsent, oldest, oldest+1)
	}
}

// topic is what an event replaces: the one of its kind that its session had before.
type topic struct {
	session model.SessionKey
	kind    model.EventKind
}

func topicOf(report *bridgeclient.Report) topic {
	return topic{report.Event.Session, report.Event.Kind}
}

// latestUnsent returns the events that outlast a restart's time, by their topics.
func (o *outbox) latestUnsent() map[topic]*bridgeclient.Report {
	if !o.keepsLatest {
		return nil
	}
	latest := map[topic]*bridgeclient.Report{}
	for _, event := range o.unsent {
		if !isOfCall(event.report) {
			latest[topicOf(event.report)] = event.report
		}
	}
	return latest
}
