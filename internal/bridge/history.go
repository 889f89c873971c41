package bridge

import (
	"sync"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/model"
)

// history amends the records of ended requests, and tells watchers. To amend, it
// reads the journal, so that is done outside the service's lock.
type history struct {
	journal *journal.Journal
	feed    *feed.Feed
	// mu makes watchers hear of amendments in the order in which they were made.
	mu sync.Mutex
}

// stageInputs moves the input of each blocked call from its record to the journal,
// where a request's content is. It reads nothing, so it may be called under the lock.
func (h *history) stageInputs(records []model.Record) {
	for i, record := range records {
		if record.Input != nil {
			h.journal.StageDetail(model.Detail{ID: record.Request, Content: *record.Input})
			records[i].Input = nil
		}
	}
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
	_, err := h.amend(correction.Request, func(record model.Record) model.Record { return record.Corrected(correction) })
	return err
}
