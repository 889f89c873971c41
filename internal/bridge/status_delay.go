package bridge

import (
	"time"

	"github.com/agenttui/agenttui/internal/bridge/rulebook"
	"github.com/agenttui/agenttui/model"
)

// hookLead is how far an agent's registry can be ahead of the hook that brings the same request.
const hookLead = 500 * time.Millisecond

// statusDelay puts off a registry's word that a session waits, until its hook has had time to ask. A
// rule may answer that, and the row must not then have called for attention. Its methods need the service's lock.
type statusDelay struct {
	board   *model.Board
	book    *rulebook.Book
	locked  locker
	delayed map[model.SessionKey]*delayedStatus
}

type delayedStatus struct {
	event model.Event
	from  model.Process
	timer *time.Timer
}

func newStatusDelay(board *model.Board, book *rulebook.Book, locked locker) *statusDelay {
	return &statusDelay{board: board, book: book, locked: locked, delayed: map[model.SessionKey]*delayedStatus{}}
}

// observe applies what the registry says of a process's session, always in the order that it was said.
func (d *statusDelay) observe(from model.Process, status model.Event, now time.Time) {
	key := status.Session
	if earlier := d.delayed[key]; earlier != nil && earlier.from == from && earlier.event.Status == status.Status {
		earlier.event = status
		return
	}
	d.flush(key, now)
	row, _ := d.board.Row(key)
	if d.book.IsEmpty() || status.Status != model.StatusWaiting || row.State != model.StateWorking || row.Hookless {
		d.board.Observe(status, now)
		return
	}
	d.delayed[key] = &delayedStatus{event: status, from: from, timer: time.AfterFunc(hookLead, func() {
		d.locked(func(now time.Time) { d.flush(key, now) })
	})}
}

func (d *statusDelay) flush(key model.SessionKey, now time.Time) {
	status := d.delayed[key]
	if status == nil {
		return
	}
	delete(d.delayed, key)
	status.timer.Stop()
	if owner, _ := d.board.Owner(key); owner.Process == status.from {
		d.board.Observe(status.event, now)
	}
}
