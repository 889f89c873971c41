package model

import (
	"slices"
	"time"
)

// Exited says that a process has died. Its sessions that were in mid-turn become
// orphans and the rest leave, and so do the requests that it asked for.
func (b *Board) Exited(process Process, now time.Time) {
	for _, e := range b.entries {
		b.exitedBeside(e, process, now)
		ownsSession := e.Owner.Process == process && !e.dead()
		if ownsSession {
			b.endWhere(e, turnEnded, now, (*openRequest).outlivedTurn) // these do not make it mid-turn
			b.endWhere(e, sessionEnded, now, func(r *openRequest) bool { return r.Async && r.isOwners() })
		}
		for _, r := range e.Open {
			asked := slices.ContainsFunc(r.Senders, func(w *waitingSender) bool { return w.Asker == process })
			if (ownsSession && r.isOwners() || asked) && !r.orphaned() {
				r.Orphaned = now
				b.touch(e, now)
			}
		}
		switch {
		case !ownsSession:
		case e.Refusal == nil && !e.midTurn() && len(e.Open) == 0:
			b.leave(e, now)
		default:
			e.Died = now
			b.touch(e, now)
		}
	}
}

// Advance acts on every time limit that has passed, and returns when the next
// one will, or zero. Silence is not among them: only death reaps.
func (b *Board) Advance(now time.Time) time.Time {
	var overdue []*entry
	for _, e := range b.entries {
		if passed(b.due(e), now) {
			overdue = append(overdue, e)
		}
	}
	for _, e := range overdue {
		b.advance(e, now)
		b.touch(e, now)
	}
	b.trimQuarantine()

	var next time.Time
	for _, e := range b.entries {
		next = earliest(next, b.due(e))
	}
	return next
}

func passed(deadline, now time.Time) bool { return !deadline.IsZero() && !now.Before(deadline) }

func (b *Board) due(e *entry) time.Time {
	if e.dead() {
		if e.Quarantine != nil {
			return time.Time{}
		}
		return e.Died.Add(b.rules.OrphanAfter)
	}
	due := e.Recheck
	for _, r := range e.Open {
		if r.orphaned() {
			due = earliest(due, r.Orphaned.Add(b.rules.OrphanAfter))
		} else {
			due = earliest(due, b.expiry(r), r.lost(), r.Unwatched, r.WithdrawAt)
		}
	}
	return due
}

// lost returns when the last of a request's senders counts as gone, or zero while one is there.
func (r *openRequest) lost() time.Time {
	var last time.Time
	for _, w := range r.Senders {
		if w.Lost.IsZero() {
			return time.Time{}
		}
		if w.Lost.After(last) {
			last = w.Lost
		}
	}
	return last
}

func (r *openRequest) lossNotice() string {
	if slices.ContainsFunc(r.Senders, func(w *waitingSender) bool { return w.Resuming }) {
		return "the bridge stopped, and its sender did not come back"
	}
	return "its sender vanished"
}

func (b *Board) advance(e *entry, now time.Time) {
	if e.dead() {
		e.Quarantine = e.quarantineNote(Operator{Actor: ActorReaper}, "orphan: "+e.deathNotice(), now)
		for _, r := range slices.Clone(e.Open) {
			b.reap(e, r, e.deathNotice(), now)
		}
		e.forgetTurn()
		return
	}
	for _, r := range slices.Clone(e.Open) {
		switch {
		case r.orphaned():
			if passed(r.Orphaned.Add(b.rules.OrphanAfter), now) {
				b.reap(e, r, r.askerNotice(), now)
				b.quarantineRequest(e, r, now)
			}
		case passed(r.WithdrawAt, now):
			b.endUndecided(e, r, turnEnded, now)
		case passed(r.lost(), now) && r.endIsInferred() && r.lost().Sub(e.TurnEnded).Abs() < 2*causeWindow && e.TurnEnded.After(r.Asked):
			b.endUndecided(e, r, turnEnded, now) // a subagent's hook, killed along with the turn
		case passed(r.lost(), now):
			b.endUndecided(e, r, Ending{Outcome: TransportLost, Actor: ActorBridge, Reason: r.lossNotice()}, now)
		case passed(b.expiry(r), now):
			b.endUndecided(e, r, Ending{Outcome: Expired, Actor: ActorBridge, Reason: "its time limit passed"}, now)
		case passed(r.Unwatched, now):
			b.endUndecided(e, r, noDashboard, now)
		}
	}
	if passed(e.Recheck, now) {
		e.recheck()
	}
}

func (b *Board) reap(e *entry, r *openRequest, cause string, now time.Time) {
	if b.rules.DenyOrphans && r.reserved == nil {
		denial := Ending{Outcome: Denied, Actor: ActorReaper, Reason: "the reaper denied it because " + cause}
		// A denial that is only reserved may yet fail, so it needs the ending below to fall back on.
		if _, err := b.end(e, r, denial, "", now); err == nil && r.reserved == nil {
			return
		}
	}
	b.endUndecided(e, r, Ending{Outcome: Orphaned, Actor: ActorReaper, Reason: cause}, now)
}

// quarantineRequest gives an orphaned request a row of its own, as its session lives on.
func (b *Board) quarantineRequest(from *entry, r *openRequest, now time.Time) {
	request := r.view()
	e := &entry{
		Key:   b.mintKey(from.Key.Agent),
		Owner: Owner{Process: r.Senders[0].Asker},
		Facts: from.Facts, Phase: StateIdle, Died: r.Orphaned, Heard: r.Opened,
		Quarantine: &quarantine{
			By: Operator{Actor: ActorReaper}, At: now, Summary: r.Summary, Request: &request,
			Reason: "orphan: " + r.askerNotice() + "; its session " + string(from.Key.ID) + " lives on",
		},
	}
	b.entries[e.Key] = e
	b.touch(e, now)
}
