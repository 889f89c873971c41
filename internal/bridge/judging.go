package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/model"
)

// A request is judged as it opens, and again whenever its verdict may have changed.
// That reads the disk, so it is done outside the lock. Until the first verdict the
// request is withheld from its row, and one that a rule decides is never seen there.

const (
	// judgeWait is how long a slow disk can keep a request off its row, and its sender from hearing that it is held.
	judgeWait = 100 * time.Millisecond
	// longJudgeWait is for a request that would be handed back if it were shown, or whose sender has yet to return.
	longJudgeWait = time.Second
)

// judging is one attempt to judge a request. Only the latest for each request takes effect.
type judging struct {
	setting
	// content is nil if it has to be read from the journal.
	content *model.Content
	// done is closed when it is over. commit is then the rule's decision, if one was reserved.
	done   chan struct{}
	commit *commit
}

// newJudgingLocked returns nil for a request that is not open.
func (s *Service) newJudgingLocked(id model.RequestID, content *model.Content) *judging {
	where, open := s.settingLocked(id)
	if !open {
		return nil
	}
	j := &judging{setting: where, content: content, done: make(chan struct{})}
	s.holds.of(id).judging = j
	return j
}

// judgeLocked starts to judge a request. The service does not wait for that as it closes, since a disk can hang.
func (s *Service) judgeLocked(id model.RequestID, content *model.Content) {
	if j := s.newJudgingLocked(id, content); j != nil {
		go s.runJudging(j)
	}
}

// judgeNewContentLocked follows the sender that says what a request is. The request
// is new, unless a permission prompt in the pane has been reported for the same call.
func (s *Service) judgeNewContentLocked(id model.RequestID, content model.Content, now time.Time) {
	h := s.holds.of(id)
	h.found = finding{}
	switch _, hidden := s.board.Expiry(id); {
	case h.judging != nil:
		if key, open := s.board.SessionOf(id); open && h.withheld == nil {
			s.board.Show(id, model.Warnings{}, "", now) // what was found is not about this content
			s.saver.saveNow(key)
		}
	case hidden && s.dashboards == 0:
		s.withholdLocked(id, max(s.judgeWait, longJudgeWait))
	default:
		s.withholdLocked(id, s.judgeWait)
	}
	s.judgeLocked(id, &content)
}

// judgeForSenderLocked follows a sender that has joined a request, or has come back for it.
func (s *Service) judgeForSenderLocked(id model.RequestID) {
	where, open := s.settingLocked(id)
	if h := s.holds[id]; open && h.commit == nil && (h.found.decision.Outcome != "" || h.judging.setting != where) {
		s.judgeLocked(id, nil)
	}
}

// judgeAllLocked starts to judge every open request. Each session's take turns, so
// that a folder on a slow disk delays no other session.
func (s *Service) judgeAllLocked() (started judgings) {
	bySession := map[model.SessionKey]judgings{}
	for id := range s.holds {
		if j := s.newJudgingLocked(id, nil); j != nil {
			started, bySession[j.session] = append(started, j), append(bySession[j.session], j)
		}
	}
	for _, queue := range bySession {
		go func() {
			for _, j := range queue {
				s.runJudging(j)
			}
		}()
	}
	return started
}

func (s *Service) runJudging(j *judging) {
	defer close(j.done)
	content := j.content
	j.content = nil // it can be megabytes, and the hold keeps j
	for where, again := j.setting, true; again; {
		found, err := s.examine(where, content)
		again = false
		s.update(func(now time.Time) {
			current, open := s.settingLocked(j.id)
			switch {
			case !open || s.holds[j.id].judging != j:
			case current != where:
				where, j.setting, again = current, current, true
			case err != nil:
				s.drops.Count(health.NotUnderstood, fmt.Sprintf("request %s could not be judged: %v", j.id, err))
				s.showUndecidedLocked(j.id, now)
			default:
				j.commit = s.applyFindingLocked(j.id, found, now)
			}
		})
	}
}

// applyFindingLocked reserves a rule's decision and returns it, or else shows the request.
func (s *Service) applyFindingLocked(id model.RequestID, found finding, now time.Time) *commit {
	h := s.holds[id]
	h.found = found
	h.found.kept.Diff = "" // only the journal needs it
	if found.decision.Outcome == "" || h.commit != nil {
		s.showUndecidedLocked(id, now)
		return nil
	}
	_, err := stepIfOpen(s.board, id, func(now time.Time) (model.Record, error) { return s.board.Decide(id, found.decision, now) }, now)
	if err == nil {
		if kept := found.kept; !h.reviewed && (kept.Diff != "" || kept.DiffNote != "" || len(kept.Warnings) > 0) {
			s.journal.StageReview(id, kept.Diff, kept.DiffNote, kept.Warnings)
		}
		return h.commit
	}
	request, _ := s.board.Request(id)
	senderMayReturn := request.Answerable && request.Kind == model.KindApproval
	if !errors.Is(err, errNotOpen) && (h.withheld == nil || !senderMayReturn) {
		s.showUndecidedLocked(id, now)
	}
	return nil
}

// withholdLocked sets the time after which a new request is shown, judged or not.
func (s *Service) withholdLocked(id model.RequestID, limit time.Duration) {
	s.holds.of(id).withheld = time.AfterFunc(limit, func() { s.update(func(now time.Time) { s.showUndecidedLocked(id, now) }) })
}

// showUndecidedLocked puts a request on its row, with what has been found so far. One
// that was never there stays off while its decision is being synced.
func (s *Service) showUndecidedLocked(id model.RequestID, now time.Time) {
	h := s.holds[id]
	key, open := s.board.SessionOf(id)
	if !open || (h.withheld != nil && h.commit != nil) {
		return
	}
	if h.withheld != nil {
		h.withheld.Stop()
		h.withheld = nil
		s.saver.saveNow(key)
	}
	s.board.Show(id, h.found.warnings, h.found.digest, now)
}

// judgings are attempts that somebody waits for.
type judgings []*judging

// judgingOfLocked returns a request's latest judging, if it has one.
func (s *Service) judgingOfLocked(id model.RequestID) judgings {
	if h := s.holds[id]; h != nil && h.judging != nil {
		return judgings{h.judging}
	}
	return nil
}

// await waits for their verdicts, but no longer than limit.
func (js judgings) await(limit time.Duration) {
	if len(js) == 0 {
		return
	}
	timeout := time.NewTimer(limit)
	defer timeout.Stop()
	for _, j := range js {
		select {
		case <-j.done:
		case <-timeout.C:
			return
		}
	}
}

// decided returns the records of the decisions that are synced before ctx ends, oldest first. It is never nil.
func (js judgings) decided(ctx context.Context) []model.Record {
	records := []model.Record{}
	for _, j := range js {
		if closesInTime(ctx, j.done) && j.commit != nil && closesInTime(ctx, j.commit.done) && j.commit.err == nil {
			records = append(records, j.commit.decision)
		}
	}
	slices.SortFunc(records, func(x, y model.Record) int { return x.Time.Compare(y.Time) })
	return records
}

func closesInTime(ctx context.Context, done <-chan struct{}) bool {
	select {
	case <-done:
	case <-ctx.Done():
	}
	return isClosed(done)
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
