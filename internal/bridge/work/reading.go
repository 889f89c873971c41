package work

import (
	"github.com/agenttui/agenttui/internal/conversation"
	"github.com/agenttui/agenttui/model"
)

// Transcript is what a tracker needs of a [conversation.Transcript].
type Transcript interface {
	Page(model.ConversationQuery) (model.Conversation, error)
	Update() (changed, more bool, err error)
	Summary() conversation.Summary
}

// reading is how far a session's transcript has been read.
type reading struct {
	path string
	// transcript is nil if the agent has none that can be read.
	transcript Transcript
	// summary is nil until the end has been reached, since half of a transcript gives an old prompt and too few tokens.
	summary *conversation.Summary
	failure string
	// due says that it is in the queue, and isBehind that the last read did not reach the end.
	due, running, isBehind bool
	// grew says that the summary lacks something that has been read.
	grew bool
	// wanted says that someone has asked for the work, so the rest goes before other long transcripts.
	wanted bool
}

func (t *Tracker) readSoonLocked(s *session) {
	if s.reading.transcript != nil {
		s.reading.due = true
		t.queue.addFresh(s)
	}
}

func (t *Tracker) readLaterLocked(s *session) {
	if s.reading.transcript != nil {
		s.reading.due = true
		t.queue.addBacklog(s, s.reading.wanted)
	}
}

// read reads one piece of a transcript. Only the queue's goroutine calls it.
func (t *Tracker) read(s *session, isFresh bool) {
	t.mu.Lock()
	transcript, isKept := s.reading.transcript, t.sessions[s.key] == s
	s.reading.due, s.reading.running = false, isKept && transcript != nil
	running := s.reading.running
	t.mu.Unlock()
	if !running {
		return
	}

	var got piece
	got.changed, got.more, got.err = transcript.Update()
	if !got.more && got.err == nil {
		got.summary = new(transcript.Summary())
	}

	t.mu.Lock()
	// A page needs no summary, so whoever follows a long conversation is told of new lines at once.
	isNews := s.reading.transcript == transcript && (t.takeLocked(s, got) || isFresh && got.more)
	if isNews {
		t.reviseLocked(s)
	}
	s.wakeWaiters()
	t.mu.Unlock()
	if isNews {
		t.options.Changed([]model.SessionKey{s.key})
	}
}

// piece is what came of one read. Its summary is set if that reached the end.
type piece struct {
	changed, more bool
	err           error
	summary       *conversation.Summary
}

// takeLocked reports whether a piece has changed the session's work.
func (t *Tracker) takeLocked(s *session, got piece) (changed bool) {
	r := &s.reading
	failedBefore := r.failure
	r.running, r.isBehind, r.grew, r.failure = false, got.more && got.err == nil, r.grew || got.changed, ""
	switch {
	case got.err != nil:
		r.summary, r.failure = nil, got.err.Error()
	case got.more:
		t.readLaterLocked(s)
	case r.grew || r.summary == nil:
		changed, r.summary, r.grew = true, got.summary, false
		s.heard.log.Shorten()
		for _, limit := range got.summary.Limits {
			t.limits = t.limits.with(limit)
		}
	}
	r.wanted = r.wanted && r.isBehind
	return changed || r.failure != failedBefore
}
