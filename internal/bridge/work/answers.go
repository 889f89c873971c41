package work

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
)

// These are how long [Tracker.Work] waits for a read or a count. A row's revision
// tells of what comes later, but a session that has gone has no row.
const (
	patience        = 250 * time.Millisecond
	patienceForGone = 5 * time.Second
)

// Work returns what a session has been doing. If git has not counted its changes
// since its last edit, it does so now. The caller may add to the notes, and must change nothing else.
func (t *Tracker) Work(ctx context.Context, subject Subject) model.Work {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.findLocked(subject)
	if !s.changes.current {
		t.countLocked(s)
	}
	limit := patience
	if !s.listed {
		limit = patienceForGone
	}
	if !s.listed || s.reading.due || s.reading.running { // nobody watches the transcript of one that has gone
		s.reading.wanted = true
		t.readLaterLocked(s)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for s.isBusy() && ctx.Err() == nil {
		if s.progressed == nil {
			s.progressed = make(chan struct{})
		}
		progressed := s.progressed
		t.mu.Unlock()
		await(ctx, progressed)
		t.mu.Lock()
	}
	return s.work()
}

// Conversation returns a page of a session's transcript, or else of what it has reported, with
// a note that says why. It fails only for a subagent of which neither tells.
func (t *Tracker) Conversation(subject Subject, query model.ConversationQuery) (model.Conversation, error) {
	t.mu.Lock()
	s := t.findLocked(subject)
	path, transcript := s.reading.path, s.reading.transcript
	t.mu.Unlock()

	var page model.Conversation
	var err error
	switch {
	case path == "":
		err = errors.New("the agent has named no transcript")
	case transcript == nil:
		err = fmt.Errorf("agenttui cannot read this transcript of %s", subject.Key.Agent)
	default:
		page, err = transcript.Page(query)
	}
	if err == nil {
		return page, nil
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if query.Subagent != "" && len(s.heard.log.Page(model.ConversationQuery{Subagent: query.Subagent}).Items) == 0 {
		return model.Conversation{}, err
	}
	page = s.heard.log.Page(query)
	page.Note = strings.TrimSpace(sentence(err.Error()) + " " + page.Note)
	return page, nil
}

func (t *Tracker) findLocked(subject Subject) *session {
	s := t.sessionLocked(subject.Key)
	if !s.listed { // a row says more recently where the work lies
		t.locateLocked(s, subject.Cwd, subject.Transcript)
	}
	return s
}
