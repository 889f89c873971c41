package model

import (
	"slices"
	"time"
)

// Working returns nil if, by all that it has reported, a session is at work and asks
// nothing, in quarantine or not. lastTurnEnded tells this turn from the next.
func (b *Board) Working(key SessionKey) (lastTurnEnded time.Time, err error) {
	e, err := b.entry(key)
	switch {
	case err != nil:
		return time.Time{}, err
	case e.dead():
		err = failure(ErrConflict, "the session's process has exited")
	case len(e.Open) > 0 || e.Blocked != nil || e.stillAsked() != nil:
		err = failure(ErrConflict, "the session waits for an answer, and an interrupt would refuse in your name; %s", e.wayToStop())
	case e.Phase != StateWorking:
		err = failure(ErrConflict, "the session is not working, so it has no turn to interrupt")
	case e.Background && !slices.ContainsFunc(e.Calls, func(c call) bool { return c.Subagent == "" }): // the key would land at its input line
		err = failure(ErrConflict, "the session's turn has ended and only its subagents work on, which an interrupt does not stop")
	}
	return e.TurnEnded, err
}

// wayToStop says how to stop a session that waits for an answer.
func (e *entry) wayToStop() string {
	switch r := e.foremost(); {
	case r == nil || r.blocked() != "":
		return "answer in its pane"
	case r.CanStop:
		return "deny and stop instead: agenttui deny --stop " + string(r.ID)
	default:
		return "deny request " + string(r.ID) + " first"
	}
}

// WithdrawAll ends the requests of a session whose process an operator is ending, with no decision.
func (b *Board) WithdrawAll(key SessionKey, by Operator, now time.Time) {
	if e, ok := b.entries[key]; ok {
		b.endAll(e, Ending{Outcome: Withdrawn, Reason: "its session was ended"}.By(by), now)
	}
}
