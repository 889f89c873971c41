package model

import (
	"slices"
	"strings"
	"time"
)

// recheckAfter is how long an agent gets to act on a decision.
const recheckAfter = 1500 * time.Millisecond

// end is the one place where a request ends. It fails only for a decision that
// cannot be committed, and then the request stays open. So does a request whose
// decision is only reserved, until that is committed.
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
	// The agent must never act on a decision that a crash could erase.
	if ending.Outcome.IsDecision() {
		if b.rules.Reserve != nil {
			b.reserve(e, r, record)
			return record, nil
		}
		if err := b.rules.Commit(record); err != nil {
			return Record{}, err
		}
	}
	b.close(e, r, record, now)
	return record, nil
}

// close takes an ended request off its session.
func (b *Board) close(e *entry, r *openRequest, record Record, now time.Time) {
	delete(b.requests, r.ID)
	e.Open = slices.DeleteFunc(e.Open, func(open *openRequest) bool { return open == r })
	ended := &endedRequest{
		asked: r.asked, Outcome: record.Outcome, Stop: record.Stop, At: now,
		StillAsked: r.leavesAgentWaiting(record.Outcome) && record.Host == "",
		Finished:   record.Actor == ActorAgent,
		Hidden:     r.Prompt == PromptHidden,
		Hooked:     r.hasSender(RouteHook),
	}
	e.remember(ended)
	if record.Outcome.IsDecision() {
		e.expectAgentToAct(ended, record.EditedCommand, now)
	}
	if r.reserved == nil {
		b.changes.Ended = append(b.changes.Ended, record)
	} else {
		r.reserved.fallback, r.reserved.ended = record, ended
	}
	b.touch(e, now)
}

// expectAgentToAct follows a decision: the agent should now leave its permission prompt.
func (e *entry) expectAgentToAct(decided *endedRequest, editedCommand string, now time.Time) {
	e.Blocked, e.Recheck = nil, now.Add(recheckAfter)
	if decided.Outcome == Approved && decided.Kind == KindUnknown {
		e.wake(Event{At: decided.Asked, Subagent: decided.Subagent}) // only now is it known to be at work
	}
	switch i := slices.IndexFunc(e.Calls, func(c call) bool { return c.ID != "" && c.ID == decided.Call.ID }); {
	case i < 0:
	case decided.Outcome == Denied:
		e.Calls = slices.Delete(e.Calls, i, i+1)
	case editedCommand != "":
		e.Calls[i].Summary = Content{Tool: decided.Tool, Command: editedCommand}.Summary()
	}
}

func (r *openRequest) leavesAgentWaiting(outcome Outcome) bool {
	if !r.Route.can().handBack || r.orphaned() || r.outlivedTurn() {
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
		oldest := max(0, slices.IndexFunc(e.Ended, func(r *endedRequest) bool { return !r.StillAsked }))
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
		return Record{}, failure(ErrNotFound, "there is no open request %q", id)
	}
	ending, err := r.endingFor(answer)
	if err != nil {
		return Record{}, err
	}
	return b.end(e, r, ending.By(by), "", now)
}

// Decide ends an open request with a plain approval or denial whose ending says
// more than an [Answer] can, such as the rule behind it. A rule decides only a
// tool call whose sender waits for the answer at this moment.
func (b *Board) Decide(id RequestID, decision Ending, now time.Time) (Record, error) {
	e, r := b.find(id)
	if r == nil {
		return Record{}, failure(ErrNotFound, "there is no open request %q", id)
	}
	if decision.Actor == ActorRule && (r.Kind != KindApproval || e.dead() || r.orphaned() || !r.lost().IsZero()) {
		return Record{}, failure(ErrConflict, "request %s is not one that a rule can decide", id)
	}
	if _, err := r.endingFor(Answer{Outcome: decision.Outcome, Stop: decision.Stop, Grants: decision.Grants}); err != nil {
		return Record{}, err
	}
	return b.end(e, r, decision, "", now)
}

func (r *openRequest) endingFor(answer Answer) (Ending, error) {
	if !answer.Outcome.IsDecision() && answer.Outcome != HandedBack {
		return Ending{}, failure(ErrInvalid, "an answer is approved, denied or handed_back, not %q", answer.Outcome)
	}
	if r.reserved != nil {
		return Ending{}, failure(ErrConflict, "request %s has an answer already, which is being recorded", r.ID)
	}
	if why := r.blocked(); why != "" && (answer.Outcome != Denied || !r.orphaned()) {
		return Ending{}, failure(ErrConflict, "request %s cannot be answered here: %s", r.ID, why)
	}
	switch answer.Outcome {
	case Approved:
		ending := Ending{Outcome: Approved, Choices: answer.Choices, Grants: slices.Compact(slices.Sorted(slices.Values(answer.Grants)))}
		return ending, r.checkApproval(answer)
	case Denied:
		if answer.Stop && !r.CanStop {
			return Ending{}, failure(ErrInvalid, "this agent cannot be stopped by a denial")
		}
		return Ending{Outcome: Denied, Reason: strings.TrimSpace(answer.Reason), Stop: answer.Stop}, nil
	default:
		if !r.Route.can().handBack {
			return Ending{}, failure(ErrConflict, "request %s comes from a headless run, which has no prompt to hand it back to", r.ID)
		}
		return Ending{Outcome: HandedBack}, nil
	}
}

func (r *openRequest) checkApproval(answer Answer) error {
	if r.Kind == KindUnknown && !answer.Force {
		return failure(ErrConflict, "request %s is an Unknown request; look at its details, then approve it with --force", r.ID)
	}
	unanswered := slices.ContainsFunc(answer.Choices, func(labels []string) bool { return strings.TrimSpace(strings.Join(labels, "")) == "" })
	if r.Kind == KindQuestion && (len(answer.Choices) == 0 || unanswered) {
		return failure(ErrConflict, "request %s is a question, which needs an answer; give it in the dashboard or in its pane", r.ID)
	}
	if len(answer.Choices) != r.Questions {
		return failure(ErrInvalid, "request %s has %d questions, not %d", r.ID, r.Questions, len(answer.Choices))
	}
	for _, grant := range answer.Grants {
		if grant < 0 || grant >= len(r.Grants) {
			return failure(ErrInvalid, "request %s offers no grant %d", r.ID, grant)
		}
	}
	return nil
}

// Conclude applies a sender's receipt to its request, open or ended. The owner
// then amends the request's record with [Record.With].
func (b *Board) Conclude(key SessionKey, id RequestID, receipt Receipt, now time.Time) error {
	ending := receipt.Ending()
	if receipt.Outcome != "" && ending.Actor == "" {
		return failure(ErrInvalid, "a sender cannot end its request as %q", receipt.Outcome)
	}
	if e, r := b.find(id); r != nil {
		if receipt.Outcome == "" || r.orphaned() {
			return failure(ErrConflict, "request %s is still open", id)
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
		r.StillAsked = false
	}
}

// Corrected returns the record as amended by a correction.
func (r Record) Corrected(correction Correction) Record {
	if r.Outcome == Blocked {
		r.Reason = withReason(r.Reason, correction.Text)
	} else {
		r.Correction = correction.Text
	}
	return r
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
