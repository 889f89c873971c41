// Package pane works out which tmux pane shows each session, and reads and
// types in that pane.
//
// A [Tracker] has one goroutine that owns all of its state. Its methods only
// queue work for that goroutine, and tmux is called from other goroutines, so a
// hung tmux server delays neither a hook nor the other servers.
package pane

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// Session is what the bridge knows about a session that helps to find its pane.
type Session struct {
	Key     model.SessionKey
	Process model.Process
	Claim   model.PaneClaim
	// Worker marks a session that a daemon runs, Headless one with no input line,
	// and Nested one that runs beneath another agent.
	Worker, Headless, Nested bool
	// Ancestors returns the sessions that this one was forked from, nearest
	// first. It may be nil, and it may read files.
	Ancestors func() []model.SessionID
}

// Options connect a tracker to the bridge. The functions are called one at a
// time, with no lock held.
type Options struct {
	// Saved is what Save was last given.
	Saved []byte
	Save  func([]byte)
	// Placed is told of each change. pane is nil when none is known.
	Placed func(key model.SessionKey, pane *model.Pane, detached bool)
	// Visited is told when the person comes to a pane; see [Tracker.Await].
	Visited  func(model.SessionKey)
	Identify func(proc.Info) (model.Agent, agent.Traits, bool)
	Log      *slog.Logger
}

// Tracker follows sessions to their panes. It is safe for concurrent use, and
// methods that take no context never wait for tmux, the disk or a callback,
// except for Close.
type Tracker struct {
	options Options
	ctx     context.Context //nolint:containedctx // the tracker's lifetime
	stop    context.CancelFunc
	wake    chan struct{}
	calls   sync.WaitGroup

	mu      sync.Mutex
	reports map[model.SessionKey]*report
	changed map[model.SessionKey]struct{}
	tasks   []func()

	// inheritable says that some binding exists for a fork to inherit.
	inheritable atomic.Bool

	// The rest belongs to the tracker's goroutine.
	sessions map[model.SessionKey]*tracked
	servers  map[tmux.Server]*server
	bindings bindings
	watches  map[model.Process]func()
	waiters  []waiter
	// stale are the sessions whose pane has to be worked out again.
	stale    map[*tracked]struct{}
	nextPoll time.Time
}

// report is the latest that the bridge has said of a session.
type report struct {
	Session
	// prompted is the time of a prompt that the tracker has not handled yet.
	prompted time.Time
	// awaits counts the waits for a visit. awaited is the number of the current
	// one, or zero if there is none.
	awaited, awaits int
	urgent          bool
	// placeIsFinal says that an ordinary event cannot change the session's pane.
	placeIsFinal bool
}

// NewTracker starts a tracker, which must be closed.
func NewTracker(options Options) *Tracker {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	t := &Tracker{
		options:  options,
		wake:     make(chan struct{}, 1),
		reports:  map[model.SessionKey]*report{},
		changed:  map[model.SessionKey]struct{}{},
		sessions: map[model.SessionKey]*tracked{},
		servers:  map[tmux.Server]*server{},
		watches:  map[model.Process]func(){},
		stale:    map[*tracked]struct{}{},
	}
	t.ctx, t.stop = context.WithCancel(context.Background())
	if err := t.bindings.load(options.Saved); err != nil {
		options.Log.Warn("pane bindings are lost", "error", err)
	}
	for _, b := range t.bindings.list {
		t.serverAt(b.Socket)
	}
	go t.loop()
	return t
}

// Observe notes an event or a listing of a session. prompted marks the
// submission of a prompt.
func (t *Tracker) Observe(s Session, prompted bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.reports[s.Key]
	if r == nil {
		r = &report{}
		t.reports[s.Key] = r
	}
	if s.Process == r.Process {
		s = s.completedBy(r.Session)
	}
	same := s.sameFacts(r.Session)
	r.Session = s
	if prompted {
		r.prompted = time.Now()
	}
	if prompted || !same || !r.placeIsFinal && s.Ancestors != nil && t.inheritable.Load() {
		t.markLocked(s.Key)
	}
}

// completedBy fills in what an earlier report of the same process knew: a
// listing has no claim, and a hook may not know what the registry does.
func (s Session) completedBy(earlier Session) Session {
	s.Claim = cmp.Or(s.Claim, earlier.Claim)
	s.Worker = s.Worker || earlier.Worker
	s.Headless = s.Headless || earlier.Headless
	s.Nested = s.Nested || earlier.Nested
	if s.Ancestors == nil {
		s.Ancestors = earlier.Ancestors
	}
	return s
}

func (s Session) sameFacts(other Session) bool {
	return s.Key == other.Key && s.Process == other.Process && s.Claim == other.Claim &&
		s.Worker == other.Worker && s.Headless == other.Headless && s.Nested == other.Nested
}

// Forget stops following a session. Its binding stays, for its forks to inherit.
func (t *Tracker) Forget(key model.SessionKey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.reports, key)
	t.markLocked(key)
}

// Visit says whether a session waits for the person to come to its pane.
type Visit struct {
	Wanted bool
	// Urgent says that noticing it at once is worth a tmux call each second.
	Urgent bool
}

// Await starts or stops waiting for a visit. Visited is told when one is made.
func (t *Tracker) Await(key model.SessionKey, visit Visit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.reports[key]
	if r == nil || visit == (Visit{Wanted: r.awaited != 0, Urgent: r.urgent}) {
		return
	}
	r.urgent = visit.Urgent
	if !visit.Wanted {
		r.awaited = 0
	} else if r.awaited == 0 {
		r.awaits++
		r.awaited = r.awaits
	}
	t.markLocked(key)
}

// Refresh looks every pane up again. It returns once Placed has been told of
// each change, leaving out servers that do not answer, or when ctx ends.
func (t *Tracker) Refresh(ctx context.Context) {
	_ = t.await(ctx, func() queries { // an ended ctx leaves the panes as last known
		for _, s := range t.sessions {
			s.lineageRead = false
		}
		t.markAllStale()
		return t.askAll()
	}, func() {})
}

// Close stops the tracker, and ends the tmux calls that it has under way.
func (t *Tracker) Close() {
	t.mu.Lock()
	t.stop()
	t.mu.Unlock()
	t.calls.Wait()
}

func (t *Tracker) markLocked(key model.SessionKey) {
	t.changed[key] = struct{}{}
	t.wakeUp()
}
