// Package work follows what each session does: its conversation, its tokens and
// what it has changed. It reads a transcript when that has grown, and asks git
// when a turn has ended, so it does nothing while nothing happens.
package work

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/agenttui/agenttui/model"
)

// maxGone is how many sessions are kept after their rows have gone.
const maxGone = 200

// Options connect a tracker to its sources and to its user. All are required.
type Options struct {
	// Open returns a transcript without touching the disk, or false if the agent's cannot be read.
	Open func(agent model.Agent, path string) (Transcript, bool)
	// Stat counts the work in the tree that contains a folder.
	Stat func(ctx context.Context, folder string) (model.Diff, error)
	// Changed is told, with no lock held, whose figures have changed. The plan limits may have too.
	Changed func([]model.SessionKey)
}

// Subject is a session, and where its work lies.
type Subject struct {
	Key             model.SessionKey
	Cwd, Transcript string
}

// Tracker is safe for concurrent use. Its lock is never kept across I/O or a call
// of Changed, so the methods that say that they never wait may be called under another lock.
type Tracker struct {
	options Options
	queue   *queue[*session]
	counter *counter
	stop    context.CancelFunc

	mu       sync.Mutex
	sessions map[model.SessionKey]*session
	// gone are the sessions with no row, oldest first.
	gone   []*session
	limits limits
	// revision is the last one given out. It starts from the clock, so that the next bridge repeats none.
	revision int
}

// New starts a tracker, which runs until it is closed.
func New(options Options) *Tracker {
	running, stop := context.WithCancel(context.Background())
	t := &Tracker{
		options: options, queue: newQueue[*session](), counter: newCounter(options.Stat), stop: stop,
		sessions: map[model.SessionKey]*session{}, revision: int(time.Now().UnixMilli()),
	}
	go t.queue.run(running, t.read)
	return t
}

// Close stops the reading of transcripts, and waits until no git is running.
func (t *Tracker) Close() {
	t.stop()
	t.counter.close()
}

// Observe takes a row that has changed, and the path of its transcript. It never waits.
func (t *Tracker) Observe(row model.Session, transcript string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.sessionLocked(row.Key())
	if !s.listed {
		s.listed, t.gone = true, slices.DeleteFunc(t.gone, func(other *session) bool { return other == s })
		s.inTurn = s.inTurn || row.State != model.StateIdle // it may have finished under an earlier bridge
	}
	t.locateLocked(s, row.Cwd, transcript)
	switch row.State {
	case model.StateWorking:
		s.inTurn = true
	case model.StateDone, model.StateFailed, model.StateOrphan, model.StateIdle:
		t.endTurnLocked(s)
	default:
		if row.Message != "" { // a request has outlived the turn
			t.endTurnLocked(s)
		}
	}
}

// Remove says that a session's row has gone. Its work can still be asked for. It never waits.
func (t *Tracker) Remove(key model.SessionKey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.sessions[key]; s != nil && s.listed {
		t.endTurnLocked(s)
		t.readSoonLocked(s)
		t.retireLocked(s)
	}
}

// Grew says that a session's transcript has more in it. isOld says that it was there before the bridge looked. It never waits.
func (t *Tracker) Grew(key model.SessionKey, isOld bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.sessions[key]; s != nil && isOld {
		t.readLaterLocked(s)
	} else if s != nil {
		t.readSoonLocked(s)
	}
}

// Complete adds a session's figures to its row. It never waits.
func (t *Tracker) Complete(row model.Session) model.Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.sessions[row.Key()]; s != nil {
		return s.complete(row)
	}
	return row
}

// Limits returns the newest report of each agent's each window. It never waits.
func (t *Tracker) Limits() []model.PlanLimit {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.limits
}

// NoteUsage takes what a session's agent says of its cost so far, and of the plan's limits.
func (t *Tracker) NoteUsage(key model.SessionKey, costUSD float64, reported []model.PlanLimit) {
	t.mu.Lock()
	s := t.sessionLocked(key)
	// A session at rest repeats what it was last told, which must not replace another's newer figures.
	for _, limit := range reported {
		if !s.limits.has(limit) {
			s.limits, t.limits = s.limits.with(limit), t.limits.with(limit)
		}
	}
	var changed []model.SessionKey
	if costUSD > 0 && costUSD != s.costUSD {
		s.costUSD, changed = costUSD, []model.SessionKey{key}
	}
	t.mu.Unlock()
	t.options.Changed(changed)
}

// sessionLocked returns a session. A new one counts as gone until its row is observed.
func (t *Tracker) sessionLocked(key model.SessionKey) *session {
	s := t.sessions[key]
	if s == nil {
		s = &session{key: key}
		t.sessions[key] = s
		t.retireLocked(s)
	}
	return s
}

func (t *Tracker) retireLocked(s *session) {
	if s.listed, t.gone = false, append(t.gone, s); len(t.gone) > maxGone {
		delete(t.sessions, t.gone[0].key)
		t.gone = slices.Delete(t.gone, 0, 1)
	}
}

// locateLocked notes where a session's work lies.
func (t *Tracker) locateLocked(s *session, cwd, transcript string) {
	if cwd != "" && cwd != s.cwd {
		s.cwd, s.changes.current = cwd, false
	}
	if transcript != "" && transcript != s.reading.path {
		s.reading = reading{path: transcript}
		if opened, ok := t.options.Open(s.key.Agent, transcript); ok {
			s.reading.transcript = opened
			t.readLaterLocked(s)
		}
	}
}

func (t *Tracker) reviseLocked(s *session) {
	t.revision++
	s.revision = t.revision
}
