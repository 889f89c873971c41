package bridge

import (
	"sync"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

// history amends the records of ended requests, and tells watchers. It reads
// the journal, so it is used outside the service's lock.
type history struct {
	journal *journal.Journal
	feed    *feed.Feed
	// mu makes watchers hear of amendments in the order in which they were made.
	mu sync.Mutex
}

func (h *history) amend(id model.RequestID, change func(model.Record) model.Record) (model.Record, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	record, err := h.journal.Amend(id, change)
	if err == nil {
		h.feed.Publish(feed.Change{Records: []model.Record{record}})
	}
	return record, err
}

func (h *history) correct(correction model.Correction) error {
	_, err := h.amend(correction.Request, func(record model.Record) model.Record {
		record.Correction = correction.Text
		return record
	})
	return err
}
