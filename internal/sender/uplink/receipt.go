package uplink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/model"
)

// Claim ends the request with an outcome that is not a decision. Call it before
// the agent is told, or the agent's own hooks may get there first and name
// another cause. If a decision came first, Claim returns it, and the caller
// must deliver that instead. It takes no longer than [MaxDelay].
func (r *Request) Claim(receipt model.Receipt) (decision model.Ending, decided bool) {
	ctx, cancel := context.WithTimeout(r.ctx, MaxDelay)
	defer cancel()
	if held := r.stopAttempts(ctx); held != nil && r.knownEnding().Outcome == "" {
		if record, err := held.Conclude(ctx, receipt); err == nil {
			r.setEnding(record.Ending)
		}
	}
	ending := r.knownEnding()
	return ending, ending.Outcome.IsDecision()
}

// Close sends the request's receipt in the background. If no bridge takes it,
// its outcome is written straight to the journal.
func (r *Request) Close(receipt model.Receipt) {
	r.link.goSendReceipt(func() {
		defer r.cancel()
		ctx, cancel := context.WithTimeout(r.ctx, receiptTimeout)
		defer cancel()
		held := r.stopAttempts(ctx)
		err := conclude(ctx, held, receipt)
		if err != nil && receipt.Outcome != "" {
			if err := r.writeToJournal(receipt); err != nil {
				fmt.Fprintln(r.link.options.Warnings, "agenttui: a request is missing from the history:", model.Line(err.Error()))
			}
		}
		// A bridge that is restarting may have read the journal already.
		for bridgeclient.IsTransient(err) && ctx.Err() == nil {
			time.Sleep(firstRetry)
			err = conclude(ctx, held, receipt)
		}
		if bridgeclient.IsTransient(err) && receipt.Delivered {
			r.link.leave(spool.Entry{Delivery: &spool.Delivery{Request: held.ID(), Nonce: r.nonce()}})
		}
	})
}

// DelayEvents makes the events reported from now on wait for [Request.Close], which
// is about to be called.
func (r *Request) DelayEvents() {
	r.link.outbox.add(step{run: func() {
		select {
		case <-r.ctx.Done():
		case <-time.After(closeTimeout):
		}
	}})
}

var errNeverHeld = errors.New("no bridge has the request")

func conclude(ctx context.Context, held *bridgeclient.Held, receipt model.Receipt) error {
	if held == nil {
		return errNeverHeld
	}
	_, err := held.Conclude(ctx, receipt)
	return err
}

// stopAttempts stops further attempts, and returns what the last one opened, if anything.
func (r *Request) stopAttempts(ctx context.Context) *bridgeclient.Held {
	r.mu.Lock()
	r.finished = true
	opened := r.opened
	r.mu.Unlock()
	select {
	case <-opened:
	case <-ctx.Done():
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.held
}

func (r *Request) nonce() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.report.Nonce
}

func (r *Request) knownEnding() model.Ending {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ending
}

func (r *Request) writeToJournal(receipt model.Receipt) error {
	r.mu.Lock()
	id, event, options := r.report.Resumes, r.report.Event, r.link.options
	r.mu.Unlock()
	session, _ := r.link.current()
	record := model.Record{
		Time:      time.Now(),
		Agent:     event.Session.Agent,
		Session:   cmp.Or(event.Session.ID, session.ID),
		Request:   id,
		Tool:      event.Ask.Content.Readable().Tool,
		Summary:   event.Call.Summary,
		Ending:    receipt.Ending(),
		Route:     options.Route,
		Subagent:  event.Subagent.Label(),
		ToolUseID: event.Call.ID,
		Host:      receipt.Host,
		Cwd:       event.Facts.Cwd,
	}
	if record.Session == "" && options.Launch != nil {
		record.Session = options.Launch.Session.ID
	}
	if err := options.Home.Prepare(); err != nil {
		return err
	}
	return journal.Note(options.Home.Journal(), record, event.Ask.Content)
}
