package model

import (
	"slices"
	"strings"
	"time"
)

// recheckAfter is how long an agent gets to act on a decision.
const recheckAfter = 1500 * time.Millisecond

// end is the one place where a request ends. It fails only for a decision that
// cannot be committed, and then the request stays open.
func (b *Board) end(e *entry, r *openRequest, ending Ending, host HostAct, now time.Time) (Record, error) {
	record := Record{
		Time: now, Agent: e.Key.Agent, Session: e.Key.ID, Request: r.ID,
		Tool: r.Tool, Summary: r.Summary, Ending: ending, Route: r.Route,
		Title: e.title(), Subagent: r.Subagent.Label(), ToolUseID: r.Call.ID, Host: host,
		Cwd: r.Cwd, Branch: e.Facts.Branch,
	}
	for _, grant := range ending.Grants {
		record.Granted = append(record.Granted, r.Grants[grant])
	}
	if ending.Outcome.IsDecision() {
		// The agent must never act on a decision that a crash could erase.
		if err := b.rules.Commit(record); err != nil {
			return Record{}, err
		}
		e.Blocked, e.Recheck = nil, now.Add(recheckAfter)
	}
	if ending.Outcome == Denied {
		e.Calls = slices.DeleteFunc(e.Calls, func(c call) bool { return c.ID != "" && c.ID == r.Call.ID })
	}

	delete(b.requests, r.ID)
	e.Open = slices.DeleteFunc(e.Open, func(open *openRequest) bool { return open == r })
	e.remember(&endedRequest{
		asked: r.asked, Outcome: ending.Outcome, Stop: ending.Stop, At: now,
		Awaited:  r.leavesAgentWaiting(ending.Outcome) && host == "",
		Finished: ending.Actor == ActorAgent,
		Hidden:   r.Prompt == PromptHidden,
		Hooked:   r.heldBy(RouteHook),
	})
	b.changes.Ended = append(b.changes.Ended, record)
	b.touch(e, now)
	return record, nil
}

func (r *openRequest) leavesAgentWaiting(outcome Outcome) bool {
	if r.Route == RouteMCP || r.orphaned() || r.lapsing() { // mcp has no prompt behind it, so the agent gets an error
		return false
	}
	switch outcome {
	case HandedBack, Expired, TransportLost, Quarantined:
		return true
	case Approved, Denied:
		return !r.lost().IsZero() // after a restart, until a sender comes back for it
	default:
		return false
	}
}

func (e *entry) remember(r *endedRequest) {
	e.Ended = append(e.Ended, r)
	if len(e.Ended) > maxRemembered {
		oldest := max(0, slices.IndexFunc(e.Ended, func(r *endedRequest) bool { return !r.Awaited }))
		e.Ended = slices.Delete(e.Ended, oldest, oldest+1)
	}
}

func (b *Board) endUndecided(e *entry, r *openRequest, ending Ending, now time.Time) {
	_, _ = b.end(e, r, ending, "", now) // only a decision can fail
}

func (b *Board) endWhere(e *entry, ending Ending, now time.Time, matches func(*openRequest) bool) {
	for _, r := range slices.Clone(e.Open) {
		if matches(r) {
			b.endUndecided(e, r, ending, now)
		}
	}
}

func (b *Board) endAll(e *entry, ending Ending, now time.Time) {
	b.endWhere(e, ending, now, func(*openRequest) bool { return true })
}

// Answer ends an open request as an operator says.
func (b *Board) Answer(id RequestID, answer Answer, by Operator, now time.Time) (Record, error) {
	e, r := b.find(id)
	if r == nil {
		return Record{}, refuse(ErrNotFound, "there is no open request %q", id)
	}
	ending, err := r.endingFor(answer)
	if err != nil {
		return Record{}, err
	}
	ending.Actor, ending.Via = by.Actor, by.Via
	return b.end(e, r, ending, "", now)
}

func (r *openRequest) endingFor(answer Answer) (Ending, error) {
	if !answer.Outcome.IsDecision() && answer.Outcome != HandedBack {
		return Ending{}, refuse(ErrInvalid, "an answer is approved, denied or handed_back, not %q", answer.Outcome)
	}
	if why := r.blocked(); why != "" && (answer.Outcome != Denied || !r.orphaned()) {
		return Ending{}, refuse(ErrConflict, "request %s cannot be answered here: %s", r.ID, why)
	}
	switch answer.Outcome {
	case Approved:
		ending := Ending{Outcome: Approved, Choices: answer.Choices, Grants: slices.Compact(slices.Sorted(slices.Values(answer.Grants)))}
		return ending, r.checkApproval(answer)
	case Denied:
		if answer.Stop && !r.CanStop {
			return Ending{}, refuse(ErrInvalid, "this agent cannot be stopped by a denial")
		}
		return Ending{Outcome: Denied, Reason: strings.TrimSpace(answer.Reason), Stop: answer.Stop}, nil
	default:
		if r.Route == RouteMCP {
			return Ending{}, refuse(ErrConflict, "request %s comes from a headless run, which has no prompt to hand it back to", r.ID)
		}
		return Ending{Outcome: HandedBack}, nil
	}
}

func (r *openRequest) checkApproval(answer Answer) error {
	if r.Kind == KindUnknown && !answer.Force {
		return refuse(ErrConflict, "request %s is an Unknown request; look at its details, then approve it with --force", r.ID)
	}
	unanswered := slices.ContainsFunc(answer.Choices, func(labels []string) bool { return strings.TrimSpace(strings.Join(labels, "")) == "" })
	if r.Kind == KindQuestion && (len(answer.Choices) == 0 || unanswered) {
		return refuse(ErrConflict, "request %s is a question, which needs an answer; give it in the dashboard or in its pane", r.ID)
	}
	if len(answer.Choices) != r.Questions {
		return refuse(ErrInvalid, "request %s has %d questions, not %d", r.ID, r.Questions, len(answer.Choices))
	}
	for _, grant := range answer.Grants {
		if grant < 0 || grant >= len(r.Grants) {
			return refuse(ErrInvalid, "request %s offers no grant %d", r.ID, grant)
		}
	}
	return nil
}

// Conclude applies a sender's receipt to its request, open or ended. The owner
// then amends the request's record with [Record.With].
func (b *Board) Conclude(key SessionKey, id RequestID, receipt Receipt, now time.Time) error {
	ending := receipt.Ending()
	if receipt.Outcome != "" && ending.Actor == "" {
		return refuse(ErrInvalid, "a sender cannot end its request as %q", receipt.Outcome)
	}
	if e, r := b.find(id); r != nil {
		if receipt.Outcome == "" || r.orphaned() {
			return refuse(ErrConflict, "request %s is still open", id)
		}
		_, err := b.end(e, r, ending, receipt.Host, now)
		return err
	}
	if e, ok := b.entries[key]; ok {
		for _, r := range e.Ended {
			if r.ID == id {
				r.take(receipt)
				b.touch(e, now)
			}
		}
	}
	return nil
}

func (r *endedRequest) take(receipt Receipt) {
	switch {
	case receipt.Host != "" || receipt.Outcome == AnsweredElsewhere || receipt.Outcome == Withdrawn:
		r.finish()
	case receipt.Delivered && r.Outcome.IsDecision():
		r.Awaited = false
	}
}

// With returns the record as amended by its sender's receipt.
func (r Record) With(receipt Receipt) Record {
	if r.Host == "" {
		r.Host = receipt.Host
	}
	if !r.Outcome.IsDecision() {
		return r
	}
	r.Delivered = r.Delivered || receipt.Delivered
	if !receipt.Delivered && receipt.Host != "" && receipt.Host != HostLost && r.Correction == "" {
		r.Correction = "the host answered first: " + string(receipt.Host)
	}
	return r
}
