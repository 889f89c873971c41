package journal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	firstRetry = 250 * time.Millisecond
	lastRetry  = 2 * time.Second
	// A failed repair may have copied much of the journal, so it waits longer.
	repairRetry = 10 * time.Second
)

// writer is the one goroutine that changes the database. It works in rounds,
// each of which tries all that is staged.
type writer struct {
	queue   *queue
	commits *committer
	pruner  *pruner
	health  *health
	outage  *outage // nil while writes succeed
}

// outage is a time in which nothing can be written. Each retry waits longer than the last.
type outage struct {
	cause error
	delay time.Duration
	retry time.Time
}

// run works until closing is closed, and returns why something is left unwritten. ctx ends a repair early.
func (w *writer) run(ctx context.Context, closing <-chan struct{}) error {
	for {
		var due <-chan time.Time
		if w.outage != nil {
			due = time.After(time.Until(w.outage.retry))
		} else if wait, ok := w.pruner.next(); ok {
			due = time.After(wait)
		}
		select {
		case <-w.queue.wake:
		case <-due:
		case <-closing:
			return w.round(ctx, true)
		}
		_ = w.round(ctx, false)                           // a failure is kept as the outage
		if w.outage == nil || w.commits.store.isSound() { // pruning may be what ends an outage
			w.pruner.step(ctx, w.commits)
		}
	}
}

// round leaves no decision unanswered. Other changes stay staged if nothing can be written.
func (w *writer) round(ctx context.Context, last bool) error {
	defer close(w.queue.startRound(last))
	changes := w.queue.all()
	var err error
	switch {
	case last && w.commits.store.isAbandoned():
		// The folder may have been emptied for a new bridge, whose journal must be left alone.
		err = errors.New("its file has been removed")
	case last || w.isWorthTrying(changes):
		started := time.Now()
		err = w.writeAll(ctx, changes)
		w.noteResult(err, time.Since(started))
	default:
		err = w.outage.cause
	}
	if err == nil || (last && w.queue.size() == 0) {
		return nil
	}
	err = fmt.Errorf("the journal cannot be written: %w", err)
	w.commits.refuseDecisions(changes, err)
	return err
}

// isWorthTrying keeps a failing disk from being tried at every change. Someone waits for a decision, though.
func (w *writer) isWorthTrying(changes []*staged) bool {
	if w.outage == nil || !time.Now().Before(w.outage.retry) {
		return true
	}
	return hasDecision(changes) && !errors.As(w.outage.cause, new(repairError))
}

func (w *writer) writeAll(ctx context.Context, changes []*staged) error {
	if w.outage != nil {
		if err := w.commits.probe(ctx); err != nil {
			return err
		}
		w.noteResult(nil, 0)
	}
	for len(changes) > 0 {
		count := groupLength(changes)
		if err := w.commits.write(ctx, changes[:count]); err != nil {
			return err
		}
		changes = changes[count:]
	}
	return w.commits.repair(ctx) // a read that met damage asks for a round too, perhaps with nothing to write
}

// groupLength is how many changes go in the next transaction. A large one goes
// alone, so that it is not written again for another's failure, nor another for its own.
func groupLength(changes []*staged) int {
	const groupBytes = 1 << 20
	size := 0
	for i, c := range changes {
		if size += c.size(); c.size() >= largeWrite || size > groupBytes {
			return max(i, 1)
		}
	}
	return len(changes)
}

func hasDecision(changes []*staged) bool {
	return slices.ContainsFunc(changes, isDecision)
}

func (w *writer) noteResult(err error, took time.Duration) {
	if err == nil {
		w.outage = nil
		w.health.set(model.ProblemJournalFailing, "")
		return
	}
	delay := firstRetry
	if errors.As(err, new(repairError)) {
		delay = repairRetry + 10*took
	} else if w.outage != nil {
		delay = min(2*w.outage.delay, lastRetry)
	}
	w.outage = &outage{cause: err, delay: delay, retry: time.Now().Add(delay)}
	w.health.set(model.ProblemJournalFailing, "Decisions cannot be made, as the journal cannot be written: "+err.Error())
}
