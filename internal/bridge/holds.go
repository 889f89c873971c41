package bridge

import (
	"time"

	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

// writeGrace is how long news of a request waits for the journal, unless it is a
// decision. So a crash erases nothing that was heard, and a slow disk delays nobody for long.
const writeGrace = 100 * time.Millisecond

// hold is what the senders of one open request wait on. The service's lock guards it until ended is closed.
type hold struct {
	ended  chan struct{}
	ending model.Ending
	// written, unless nil, is closed once the ending is in the journal.
	written <-chan struct{}

	// connections are counted by token, as a sender's new one can come before its old one is seen to drop.
	connections map[string]int
	// reviewed says that the journal has the diff and warnings that were shown.
	reviewed bool
	// commit is the decision that is being synced, if one is.
	commit *commit
}

// commit is a decision on its way to the disk. err may be read once done is closed.
type commit struct {
	decision model.Record
	done     chan struct{}
	err      error
}

func endedHold(ending model.Ending) *hold {
	h := &hold{ended: make(chan struct{}), ending: ending, connections: map[string]int{}}
	close(h.ended)
	return h
}

// holds has the requests that have no record yet. Its methods need the service's lock.
type holds map[model.RequestID]*hold

// of returns the hold of a request that has no record yet.
func (hs holds) of(id model.RequestID) *hold {
	if hs[id] == nil {
		hs[id] = &hold{ended: make(chan struct{}), connections: map[string]int{}}
	}
	return hs[id]
}

// committing returns the decision that is being synced for a request, or nil.
func (hs holds) committing(id model.RequestID) *commit {
	if h := hs[id]; h != nil {
		return h.commit
	}
	return nil
}

// release tells a request's senders how it ended. Its record must be staged or synced.
func (hs holds) release(record model.Record, store *journal.Journal) {
	h := hs[record.Request]
	if h == nil {
		return
	}
	if h.ending = record.Ending; !record.Outcome.IsDecision() {
		h.written = store.Written()
	}
	close(h.ended)
	delete(hs, record.Request)
}

// awaitWrite waits for the journal, but for writeGrace at most.
func awaitWrite(written <-chan struct{}) {
	if written == nil {
		return
	}
	select {
	case <-written:
	case <-time.After(writeGrace):
	}
}
