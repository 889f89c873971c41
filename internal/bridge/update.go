package bridge

import (
	"errors"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	// saveDelay keeps routine activity off the disk's path. Requests do not wait for it.
	saveDelay = 250 * time.Millisecond
)

var errClosed = errors.New("the bridge is shutting down")

// try runs a change under the lock, and then acts on all that the board says came of it.
func (b *bridge) try(change func(now time.Time) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return errClosed
	}
	now := b.Now()
	err := change(now)
	b.settleLocked(now)
	return err
}

// update is try for a change that cannot fail.
func (b *bridge) update(change func(now time.Time)) {
	_ = b.try(func(now time.Time) error {
		change(now)
		return nil
	})
}

// settleLocked passes the board's changes on: to the journal, then to waiting
// senders, then to watchers.
func (b *bridge) settleLocked(now time.Time) {
	changes := b.board.Drain()
	b.advanceAlarm.set(changes.Due, now)
	for _, key := range changes.Touched {
		b.followUpLocked(key)
		b.unsaved[key] = struct{}{}
		b.feed.touched[key] = struct{}{}
	}
	for _, record := range changes.Ended {
		if !record.Outcome.IsDecision() {
			b.journal.StageRecord(record)
			b.saveAtOnceLocked(model.SessionKey{Agent: record.Agent, ID: record.Session})
		}
	}
	if b.feed.urgent {
		<-b.journal.Written()
	}
	for _, record := range changes.Ended {
		b.releaseLocked(record)
		b.feed.records, b.feed.urgent = append(b.feed.records, record), true
	}
	for _, correction := range changes.Corrections {
		_, _ = b.amendLocked(correction.Request, func(record model.Record) model.Record { // it logs its own failure
			record.Correction = correction.Text
			return record
		})
	}

	if len(b.unsaved) > 0 {
		b.saveAlarm.set(now.Add(saveDelay), now)
	}
	b.schedulePublishLocked(now)
}

// followUpLocked tells the helpers what has become of a session.
func (b *bridge) followUpLocked(key model.SessionKey) {
	if _, alive := b.board.Owner(key); !alive {
		b.observer.Unfollow(key)
		b.panes.Forget(key)
	}
	row, listed := b.board.Row(key)
	if row.Section != model.SectionAttention && row.Section != model.SectionWorking {
		b.unfollowSubagentsLocked(key)
	}
	if !listed {
		b.alerts.Forget(key)
		return
	}
	b.alerts.Observe(row)
	hidesPrompt := slices.ContainsFunc(row.Requests, func(r model.Request) bool { return r.Hidden })
	b.panes.AwaitVisit(key, row.State == model.StateDone || hidesPrompt)
}

func (b *bridge) advanceLocked(now time.Time) { b.advanceAlarm.set(b.board.Advance(now), now) }

// saveAtOnceLocked has a session written before this change is passed on.
func (b *bridge) saveAtOnceLocked(key model.SessionKey) {
	b.stageLocked(key)
	b.feed.urgent = true
}

func (b *bridge) stageLocked(key model.SessionKey) {
	saved, err := b.board.Save(key)
	if err != nil {
		b.Log.Error("session not saved", "error", err)
		return
	}
	b.journal.StageSession(key, saved)
}

func (b *bridge) saveLocked(time.Time) {
	for key := range b.unsaved {
		b.stageLocked(key)
	}
	clear(b.unsaved)
	<-b.journal.Written()
}

func (b *bridge) commitLocked(record model.Record) error { return <-b.journal.StageDecision(record) }

func (b *bridge) amendLocked(id model.RequestID, amend func(model.Record) model.Record) (model.Record, error) {
	record, err := b.journal.Amend(id, amend)
	if err == nil {
		<-b.journal.Written()
		b.feed.records = append(b.feed.records, record)
	}
	return record, err
}
