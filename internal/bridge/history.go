package bridge

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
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

// Record returns how a request ended. While a decision on it is being synced, it waits to see what comes of that.
func (rs *Requests) Record(id model.RequestID) (model.Record, error) {
	s := rs.service
	for {
		var committing *commit
		err := s.try(func(time.Time) error {
			_, open := s.board.SessionOf(id)
			if committing = rs.holds.committing(id); open && committing == nil {
				return Refuse(bridgeclient.CodeConflict, "request %s is still open", id)
			}
			return nil
		})
		if err != nil {
			return model.Record{}, err
		}
		if committing == nil {
			return s.journal.Record(id)
		}
		<-committing.done
	}
}

// History yields the matching records, oldest first. An error is the last thing yielded.
func (rs *Requests) History(ctx context.Context, filter model.HistoryFilter) iter.Seq2[model.Record, error] {
	return rs.service.journal.Records(ctx, filter)
}
