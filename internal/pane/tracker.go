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
	*inbox
	options Options
	ctx     context.Context //nolint:containedctx // the tracker's lifetime
	stop    context.CancelFunc

	// The rest belongs to the tracker's goroutine.
	sessions map[model.SessionKey]*tracked
	servers  *servers
	visits   visits
	bindings bindings
	watches  map[model.Process]func()
	waiters  []waiter
	// stale are the sessions whose pane has to be worked out again.
	stale map[*tracked]struct{}
}

// NewTracker starts a tracker, which must be closed.
func NewTracker(options Options) *Tracker {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	t := &Tracker{
		options:  options,
		inbox:    newInbox(),
		sessions: map[model.SessionKey]*tracked{},
		watches:  map[model.Process]func(){},
		stale:    map[*tracked]struct{}{},
	}
	t.ctx, t.stop = context.WithCancel(context.Background())
	t.servers = &servers{ctx: t.ctx, log: options.Log, schedule: t.schedule, setView: t.setView, bySocket: map[tmux.Server]*server{}}
	t.visits = visits{servers: t.servers, visited: options.Visited}
	if err := t.bindings.load(options.Saved); err != nil {
		options.Log.Warn("pane bindings are lost", "error", err)
	}
	for _, b := range t.bindings.list {
		t.servers.at(b.Socket)
	}
	go t.loop()
	return t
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

// Refresh looks every pane up again. It returns once Placed has been told of
// each change, leaving out servers that do not answer, or when ctx ends.
func (t *Tracker) Refresh(ctx context.Context) {
	_ = t.await(ctx, func() queries { // an ended ctx leaves the panes as last known
		for _, s := range t.sessions {
			s.lineageRead = false
		}
		t.markAllStale()
		return t.servers.askAll()
	}, func() {})
}

// Close stops the tracker, and ends the tmux calls that it has under way.
func (t *Tracker) Close() {
	t.stop()
	t.servers.wait()
}
