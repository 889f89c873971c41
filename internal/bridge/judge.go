package bridge

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/model"
)

const (
	// judgeWait is how long a slow disk can keep a request off its row, and its sender from hearing that it is held.
	judgeWait = 100 * time.Millisecond
	// longJudgeWait is for a request that would be handed back if it were shown, or whose sender has yet to return.
	longJudgeWait = time.Second
	// syncWait is how long the sync of a rule's decision can keep a request off its row, while its agent waits.
	syncWait = 3 * time.Second
)

// judge has each request examined as it opens, and again whenever its verdict may have
// changed. That reads the disk, so it is done outside the lock. Until the first verdict
// the request is withheld from its row, and one that a rule decides is never seen there.
//
// The service's lock guards its state.
type judge struct {
	service  *Service
	examiner *examiner
	// wait and syncWait are the constants, except in a replay or a test.
	wait, syncWait time.Duration
	// alwaysWithhold is for a replay, where no verdict may come after its step.
	alwaysWithhold bool
	// requests has those with no record yet.
	requests map[model.RequestID]*judgedRequest
	decided  recentRuleDecisions
}

// judgedRequest is how far the judge has come with one request.
type judgedRequest struct {
	// action is [model.Sender.Action] of the sender that says what the request is.
	action string
	// latest is the only attempt that may take effect, and result is from the last that did.
	latest *pendingVerdict
	result examResult
	// withheld is set while it is kept off its row, and puts it there in the end.
	withheld *time.Timer
}

func newJudge(service *Service, examiner *examiner) *judge {
	return &judge{service: service, examiner: examiner, wait: judgeWait, syncWait: syncWait, requests: map[model.RequestID]*judgedRequest{}}
}

// openedLocked follows the sender that says what a request is. The request is
// new, unless a permission prompt in the pane has been reported for the same call.
func (j *judge) openedLocked(id model.RequestID, content model.Content, action string, now time.Time) {
	s := j.service
	r, known := j.requests[id]
	if !known {
		r = &judgedRequest{}
		j.requests[id] = r
	}
	r.action, r.result = action, examResult{}
	pending := j.newVerdictLocked(id, &content)
	if pending == nil {
		return
	}
	request, _ := s.board.Request(id)
	unwatched := request.Hidden && !s.audience.CanAnswer()
	switch {
	case known && r.withheld != nil:
	case known:
		s.board.Show(id, model.Warnings{}, "", now) // what was found is not about this content
		s.saver.saveNow(pending.facts.session)
	case (unwatched || !request.Answerable) && j.examiner.book.IsEmpty() && !j.alwaysWithhold:
		// Only the pane can answer it, and its prompt may not come up until the sender is let go.
		pending.onlyForWarnings = true
		s.board.Show(id, model.Warnings{}, "", now)
		s.saver.saveNow(pending.facts.session)
	case unwatched:
		j.withholdLocked(id, max(j.wait, longJudgeWait))
	default:
		j.withholdLocked(id, j.wait)
	}
	go j.run(pending)
}

// restoredLocked takes up a request that the last bridge left open.
func (j *judge) restoredLocked(id model.RequestID, isOnRow bool) {
	request, _ := j.service.board.Request(id)
	j.requests[id] = &judgedRequest{result: examResult{warnings: request.Warnings, digest: request.Digest}}
	if !isOnRow {
		j.withholdLocked(id, longJudgeWait)
	}
}

// senderCameLocked follows a sender that has joined a request, or has come back for it.
func (j *judge) senderCameLocked(id model.RequestID) {
	facts, open := factsOf(j.service.board, id)
	if r := j.requests[id]; open && j.service.Requests.holds.committing(id) == nil && (r.result.decision.Outcome != "" || r.latest.facts != facts) {
		go j.run(j.newVerdictLocked(id, nil))
	}
}

// endedLocked lets go of a request.
func (j *judge) endedLocked(record model.Record, now time.Time) {
	r := j.requests[record.Request]
	if r == nil {
		return
	}
	delete(j.requests, record.Request)
	if r.withheld != nil {
		r.withheld.Stop()
	}
	if record.Actor == model.ActorRule {
		j.decided.note(record, r.action, now)
	}
}

// hasOpenLocked reports whether a session has an open request. Unlike its row, it counts those that are withheld.
func (j *judge) hasOpenLocked(key model.SessionKey) bool {
	for id := range j.requests {
		if of, open := j.service.board.SessionOf(id); open && of == key {
			return true
		}
	}
	return false
}

// pendingLocked returns a request's latest verdict, if it has one that is worth a wait.
func (j *judge) pendingLocked(id model.RequestID) pendingVerdicts {
	if r := j.requests[id]; r != nil && r.latest != nil && !r.latest.onlyForWarnings {
		return pendingVerdicts{r.latest}
	}
	return nil
}

// newVerdictLocked returns nil for a request that is not open.
func (j *judge) newVerdictLocked(id model.RequestID, content *model.Content) *pendingVerdict {
	facts, open := factsOf(j.service.board, id)
	if !open {
		return nil
	}
	j.requests[id].latest = &pendingVerdict{facts: facts, content: content, done: make(chan struct{})}
	return j.requests[id].latest
}

// startAllLocked starts to judge every open request. Each session's take turns, so
// that a folder on a slow disk delays no other session.
func (j *judge) startAllLocked() (started pendingVerdicts) {
	bySession := map[model.SessionKey]pendingVerdicts{}
	for id := range j.requests {
		if pending := j.newVerdictLocked(id, nil); pending != nil {
			key := pending.facts.session
			started, bySession[key] = append(started, pending), append(bySession[key], pending)
		}
	}
	for _, queue := range bySession {
		go func() {
			for _, pending := range queue {
				j.run(pending)
			}
		}()
	}
	return started
}

// run takes the lock only to apply a verdict. The service does not wait for it as it closes, since a disk can hang.
func (j *judge) run(pending *pendingVerdict) {
	defer close(pending.done)
	s, id, content := j.service, pending.facts.id, pending.content
	pending.content = nil // it can be megabytes, and the request keeps pending
	for facts, again := pending.facts, true; again; {
		result, err := j.examiner.examine(facts, content)
		again = false
		s.update(func(now time.Time) {
			current, open := factsOf(s.board, id)
			switch {
			case !open && pending.onlyForWarnings:
				s.board.Show(id, result.warnings, result.digest, now)
			case !open || j.requests[id].latest != pending:
			case current != facts || (err == nil && j.examiner.isOutdated(result, now)):
				facts, pending.facts, again = current, current, true
			case err != nil:
				s.drops.Count(health.NotUnderstood, fmt.Sprintf("request %s could not be judged: %v", id, err))
				j.requests[id].result = examResult{warnings: model.NewWarnings(uncheckedWarning)}
				j.showLocked(id, now)
			default:
				pending.commit = j.applyLocked(id, result, now)
			}
		})
	}
}

// applyLocked reserves a rule's decision and returns it, or else shows the request.
func (j *judge) applyLocked(id model.RequestID, result examResult, now time.Time) *commit {
	s := j.service
	r, h := j.requests[id], s.Requests.holds.of(id)
	r.result = result
	r.result.forHistory.Diff = "" // only the journal needs it
	if result.decision.Outcome == "" || h.commit != nil {
		j.showLocked(id, now)
		return nil
	}
	_, err := stepIfOpen(s.board, id, func(now time.Time) (model.Record, error) { return s.board.Decide(id, result.decision, now) }, now)
	if err == nil {
		if r.withheld != nil {
			r.withheld.Stop()
			r.withheld = time.AfterFunc(j.syncWait, func() { s.update(func(now time.Time) { j.showNowLocked(id, now) }) })
		}
		if kept := result.forHistory; !h.reviewed && (kept.Diff != "" || kept.DiffNote != "" || len(kept.Warnings) > 0) {
			s.journal.StageReview(id, kept.Diff, kept.DiffNote, kept.Warnings)
		}
		return h.commit
	}
	request, _ := s.board.Request(id)
	senderMayReturn := request.Answerable && request.Kind == model.KindApproval
	if !errors.Is(err, errNotOpen) && (r.withheld == nil || !senderMayReturn) {
		j.showLocked(id, now)
	}
	return nil
}

// withholdLocked sets the time after which a request is shown, judged or not.
func (j *judge) withholdLocked(id model.RequestID, limit time.Duration) {
	j.requests[id].withheld = time.AfterFunc(limit, func() { j.service.update(func(now time.Time) { j.showLocked(id, now) }) })
}

// showLocked puts a request on its row, with what has been found so far. One
// that was never there stays off while its decision is being synced, up to syncWait.
func (j *judge) showLocked(id model.RequestID, now time.Time) {
	if r := j.requests[id]; r != nil && (r.withheld == nil || j.service.Requests.holds.committing(id) == nil) {
		j.showNowLocked(id, now)
	}
}

func (j *judge) showNowLocked(id model.RequestID, now time.Time) {
	s, r := j.service, j.requests[id]
	key, open := s.board.SessionOf(id)
	if !open {
		return
	}
	if r.withheld != nil {
		r.withheld.Stop()
		r.withheld = nil
		s.saver.saveNow(key)
	}
	s.board.Show(id, r.result.warnings, r.result.digest, now)
}

// updateWarningsLocked makes a row agree with warnings that were found since, as the
// disk has changed. before is what was pending as that began: a later verdict knows better still.
func (j *judge) updateWarningsLocked(id model.RequestID, warnings []string, before pendingVerdicts, now time.Time) {
	if r := j.requests[id]; r.withheld == nil && slices.Equal(before, j.pendingLocked(id)) {
		r.result.warnings = model.NewWarnings(warnings...)
		j.showLocked(id, now)
	}
}

// facts returns those of a request, if it is open. It takes the lock.
func (j *judge) facts(id model.RequestID) (facts requestFacts, open bool, err error) {
	err = j.service.try(func(time.Time) error {
		facts, open = factsOf(j.service.board, id)
		return nil
	})
	return facts, open, err
}
