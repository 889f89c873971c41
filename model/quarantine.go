package model

import (
	"slices"
	"time"
)

// quarantine is why a session was set aside, and how it looked then.
type quarantine struct {
	By      Operator  `json:"by"`
	Reason  string    `json:"reason"`
	At      time.Time `json:"at"`
	Summary string    `json:"summary"`
	Request *Request  `json:"request,omitempty"`
}

func (q *quarantine) ending() Ending {
	return Ending{Outcome: Quarantined, Reason: "the session is in quarantine"}.By(q.By)
}

func (e *entry) quarantineNote(by Operator, reason string, now time.Time) *quarantine {
	row := e.row()
	note := &quarantine{By: by, Reason: reason, At: now, Summary: row.Summary, Request: row.Last}
	if r := e.foremost(); r != nil {
		request := r.view()
		request.Answerable, request.Blocked = false, "its session is in quarantine"
		note.Request = &request
	}
	return note
}

// Quarantine sets a session aside until it is restored or prompted again.
func (b *Board) Quarantine(key SessionKey, by Operator, now time.Time) error {
	e, err := b.entry(key)
	if err != nil || e.Quarantine != nil {
		return err
	}
	reason := "quarantined by a script"
	if by.Actor == ActorUser {
		reason = "quarantined by the user"
	}
	if e.dead() {
		reason += "; " + e.deathNotice()
	}
	e.Quarantine = e.quarantineNote(by, reason, now)
	b.endAll(e, e.Quarantine.ending(), now)
	b.touch(e, now)
	b.trimQuarantine()
	return nil
}

// Restore takes a session out of quarantine. One that died in mid-turn is an
// orphan again, for the full time, and one that has ended leaves.
func (b *Board) Restore(key SessionKey, now time.Time) error {
	e, err := b.quarantined(key)
	if err != nil {
		return err
	}
	if e.Refusal != nil {
		return failure(ErrConflict, "%s is a refused report, not a session: it can only be purged", key.ID)
	}
	if e.Left {
		b.remove(e)
		return nil
	}
	e.Quarantine = nil
	if e.dead() {
		e.Died = now
	}
	b.touch(e, now)
	return nil
}

// Purge removes a quarantined row.
func (b *Board) Purge(key SessionKey) error {
	e, err := b.quarantined(key)
	if err == nil {
		b.remove(e)
	}
	return err
}

func (b *Board) quarantined(key SessionKey) (*entry, error) {
	e, err := b.entry(key)
	if err == nil && e.Quarantine == nil {
		return nil, failure(ErrConflict, "session %s is not in quarantine", key.ID)
	}
	return e, err
}

// trimQuarantine caps sessions and refused entries apart, so that a flood of
// the one cannot push out the other.
func (b *Board) trimQuarantine() {
	var sessions, refusals []*entry
	for _, e := range b.entries {
		if e.Refusal != nil {
			refusals = append(refusals, e)
		} else if e.Quarantine != nil {
			sessions = append(sessions, e)
		}
	}
	b.keepNewest(sessions, MaxQuarantined)
	b.keepNewest(refusals, MaxRefusedEntries)
}

func (b *Board) keepNewest(entries []*entry, limit int) {
	if len(entries) <= limit {
		return
	}
	slices.SortFunc(entries, func(x, y *entry) int { return y.Quarantine.At.Compare(x.Quarantine.At) })
	for _, e := range entries[limit:] {
		b.remove(e)
	}
}
