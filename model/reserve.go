package model

import "time"

// reservation is a decision that the board's owner is making durable.
//
// Events go on meanwhile, and one may end the request some other way. The row
// shows that at once, but the decision came first, so the other ending is
// recorded only if the decision cannot be.
type reservation struct {
	decision Record
	// ended is set once the request has ended some other way. fallback is the record of that.
	ended    *endedRequest
	fallback Record
}

func (b *Board) reserve(e *entry, r *openRequest, decision Record) {
	reserved := &reservation{decision: decision}
	r.reserved = reserved
	b.rules.Reserve(decision, func(committed bool, now time.Time) {
		r.reserved = nil
		switch {
		case committed && reserved.ended == nil:
			b.close(e, r, decision, now)
		case committed:
			b.upholdDecision(e, r, reserved, now)
		case reserved.ended != nil:
			b.changes.Ended = append(b.changes.Ended, reserved.fallback)
		}
	})
}

// upholdDecision puts a committed decision in the place of the ending that came after it.
func (b *Board) upholdDecision(e *entry, r *openRequest, reserved *reservation, now time.Time) {
	decision, ended := reserved.decision, reserved.ended
	ended.Outcome, ended.Stop = decision.Outcome, decision.Stop
	ended.StillAsked = ended.StillAsked && r.leavesAgentWaiting(decision.Outcome)
	if !ended.Finished {
		e.expectAgentToAct(ended, decision.EditedCommand, now)
	}
	b.changes.Ended = append(b.changes.Ended, decision)
	// The agent had yet to hear the decision, so it went by the other answer.
	if reserved.fallback.Outcome == AnsweredElsewhere && reserved.fallback.Host == "" {
		b.changes.Corrections = append(b.changes.Corrections, Correction{Request: r.ID, Text: "the pane answered first"})
	}
	b.touch(e, now)
}
