package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

var errNotOpen = errors.New("the request is not open")

// Answer ends a request, named by its id or a unique prefix, as an operator says. The first answer wins.
func (rs *Requests) Answer(ctx context.Context, prefix model.RequestID, answer model.Answer, by model.Operator) (model.Record, error) {
	id, err := rs.findToAnswer(ctx, prefix)
	if err != nil {
		return model.Record{}, err
	}
	return rs.endRequest(id, func(now time.Time) (model.Record, error) { return rs.service.board.Answer(id, answer, by, now) })
}

// findToAnswer completes the id of a request that an operator is about to answer.
func (rs *Requests) findToAnswer(ctx context.Context, prefix model.RequestID) (model.RequestID, error) {
	rs.service.spool.Drain() // the agent may have moved on while the bridge was not listening
	id, reviewed, err := rs.find(ctx, prefix)
	if err == nil && !reviewed {
		_, _ = rs.Detail(id, true) // History is to show what the answer was about; without that, the answer still counts
	}
	return id, err
}

// boardStep ends or reserves an open request on the board. It runs under the lock.
type boardStep func(now time.Time) (model.Record, error)

// endRequest takes the step once no other decision on the request is being synced, if it is still open then.
//
// A decision is reserved under the lock, synced outside it, and only then sent
// and published. If it cannot be synced, the request stays open.
func (rs *Requests) endRequest(id model.RequestID, step boardStep) (model.Record, error) {
	s := rs.service
	for {
		var record model.Record
		var earlier, mine *commit
		err := s.try(func(now time.Time) (err error) {
			if earlier = rs.holds.committing(id); earlier == nil {
				record, err = stepIfOpen(s.board, id, step, now)
				mine = rs.holds.committing(id)
			}
			return err
		})
		switch {
		case errors.Is(err, errNotOpen):
			return model.Record{}, endedError(s.journal.Record(id))
		case err != nil:
			return model.Record{}, err
		case earlier != nil:
			<-earlier.done // if that one fails, this one gets its turn
		case mine == nil:
			<-s.journal.Written()
			return record, nil
		default:
			return record, mine.wait(id)
		}
	}
}

func stepIfOpen(board *model.Board, id model.RequestID, step boardStep, now time.Time) (model.Record, error) {
	key, _ := board.SessionOf(id)
	// The notice of an exit can be a moment behind the key press.
	if owner, alive := board.Owner(key); alive && !proc.Alive(owner.Process) {
		board.Exited(owner.Process, now)
	}
	if _, open := board.SessionOf(id); !open {
		return model.Record{}, errNotOpen
	}
	return step(now)
}

func endedError(record model.Record, err error) error {
	if err != nil {
		return err
	}
	return &model.EndedError{Request: record.Request, Ending: record.Ending}
}

// commitLocked starts to sync a decision that the board has reserved, and tells the board how that went.
func (rs *Requests) commitLocked(decision model.Record, finish func(committed bool, now time.Time)) {
	s := rs.service
	h, c := rs.holds.of(decision.Request), &commit{decision: decision, done: make(chan struct{})}
	h.commit = c
	synced := s.journal.StageDecision(s.Names.retitled(decision))
	s.jobs.Go(func() {
		defer close(c.done)
		c.err = <-synced
		s.update(func(now time.Time) {
			h.commit = nil
			if finish(c.err == nil, now); c.err != nil {
				rs.judge.showLocked(decision.Request, now)
			}
		})
	})
}

func (c *commit) wait(id model.RequestID) error {
	if <-c.done; c.err == nil || errors.As(c.err, new(*model.EndedError)) {
		return c.err
	}
	return fmt.Errorf("request %s was not decided: %w", id, c.err)
}

// find completes a request's id. A prefix must be unique among ended
// requests too, or one that was meant for a request that has just ended could
// decide another.
func (rs *Requests) find(ctx context.Context, prefix model.RequestID) (id model.RequestID, reviewed bool, err error) {
	s := rs.service
	err = s.try(func(time.Time) (err error) {
		if id = prefix; rs.holds[id] == nil {
			id, _, err = s.board.FindRequest(prefix)
		}
		reviewed = rs.holds[id] != nil && rs.holds[id].reviewed
		if err == nil {
			return nil
		}
		if _, isEvidence := s.board.Evidence(prefix); isEvidence {
			return Refuse(bridgeclient.CodeConflict, "request %s was refused and is in quarantine, so it cannot be answered", prefix)
		}
		return err
	})
	if id == prefix || (err != nil && !errors.Is(err, model.ErrNotFound)) {
		return id, reviewed, err
	}
	ended, lookupErr := s.journal.EndedWithPrefix(ctx, prefix)
	ended = slices.DeleteFunc(ended, func(other model.RequestID) bool { return other == id })
	switch {
	case lookupErr != nil:
		return "", false, lookupErr
	case len(ended) == 0:
		return id, reviewed, err
	case len(ended) > 1 || err == nil:
		return "", false, Refuse(bridgeclient.CodeBadRequest, "%q is the start of more than one request; give more of the id", prefix)
	default:
		return ended[0], true, nil
	}
}

// Detail returns the whole of a request. An open one is compared with the disk
// as it is now, and an ended one has the diff and warnings that were last kept.
// keep is for a caller that shows them to whoever answers.
func (rs *Requests) Detail(id model.RequestID, keep bool) (model.Detail, error) {
	s := rs.service
	var evidence model.Detail
	var isEvidence, isOpen bool
	var facts requestFacts
	var pending pendingVerdicts
	s.update(func(time.Time) {
		if facts, isOpen = factsOf(s.board, id); isOpen {
			pending = rs.judge.pendingLocked(id)
		} else {
			evidence, isEvidence = s.board.Evidence(id)
		}
	})
	if isEvidence {
		return evidence, nil
	}
	detail, err := s.journal.Detail(id)
	if err != nil || !isOpen {
		return detail, err
	}
	shown := rs.judge.examiner.review(facts.with(detail.Content))
	detail.Diff, detail.DiffNote, detail.Warnings = shown.Diff, shown.DiffNote, shown.Warnings
	s.update(func(now time.Time) {
		// Once it is answered, the file may no longer be the one that it was judged against.
		if _, open := s.board.SessionOf(id); !open || rs.holds.committing(id) != nil {
			return
		}
		if keep {
			rs.holds.of(id).reviewed = true
			s.journal.StageReview(id, shown.Diff, shown.DiffNote, shown.Warnings)
		}
		rs.judge.updateWarningsLocked(id, shown.Warnings, pending, now)
	})
	return detail, nil
}
