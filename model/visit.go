package model

import "time"

// MarkSeen moves a done or failed session to idle, and a blocked one back to what it does.
func (b *Board) MarkSeen(key SessionKey, now time.Time) error {
	e, err := b.entry(key)
	if err == nil && e.AutoMode.keepsBlocking() {
		e.AutoMode.movePastAll()
		b.touch(e, now)
	}
	if err == nil && (e.Phase == StateDone || e.Phase == StateFailed) {
		e.Phase, e.Rest = StateIdle, nil
		b.touch(e, now)
	}
	return err
}

// Visit says that an operator has gone to a session's pane, where its permission prompts must now show.
func (b *Board) Visit(key SessionKey, by Operator, now time.Time) error {
	if e, ok := b.entries[key]; ok {
		b.handBackHidden(e, Ending{Outcome: HandedBack, Reason: "its pane was visited"}.By(by), now)
	}
	return b.MarkSeen(key, now)
}

// AtPrompt returns nil if, by all that it has reported, a session has finished
// a turn and sits at its input line.
func (b *Board) AtPrompt(key SessionKey) error {
	e, err := b.entry(key)
	switch {
	case err != nil:
		return err
	case e.dead() || e.Quarantine != nil || e.midTurn():
		return failure(ErrConflict, "the session is not at its prompt: its state is %s", e.Shown)
	case e.TurnEnded.IsZero():
		return failure(ErrConflict, "the session has not finished a turn yet, so it may not be at its prompt")
	default:
		return nil
	}
}
