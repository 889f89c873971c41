// Package timeline keeps what has happened lately, and how much of it has been seen.
//
// The ends of turns are worked out from rows (turns.go) and stored in a file of
// their own (file.go). The ends of calls are the journal's records, of which it
// keeps the latest in memory (calls.go). docs/timeline.md says what is promised.
package timeline

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/model"
)

// Options say where a log is kept, and what it may ask. All are required.
type Options struct {
	Path string
	Now  func() time.Time
	// History reads the journal.
	History func(context.Context, model.HistoryFilter) iter.Seq2[model.Record, error]
	// IsMuted is called under the log's lock, with a row that has only an agent, a folder and an entry point.
	IsMuted func(model.Session) bool
	// Facts returns what the board knows of a session. Only [Log.Observe] calls it, and it must not wait.
	Facts func(model.SessionKey) model.Facts
	// Restored is called from the log's own goroutine, with no lock held, once the journal has been read.
	Restored func()
	// Dropped is told of what could not be read back.
	Dropped func(what string)
}

// Log is one bridge's timeline. It is safe for concurrent use. Only [Open],
// [Log.List], [Log.Save] and [Log.Close] wait for the disk.
type Log struct {
	options Options
	opened  time.Time
	file    *file
	// restored is closed once the journal has been read.
	restored, unsaved chan struct{}
	stop              context.CancelFunc
	jobs              sync.WaitGroup
	// saving orders the writes, so that mu need not be kept during one.
	saving sync.Mutex

	mu       sync.Mutex
	sessions map[model.SessionKey]*session
	entries  entries
	look     look
	latest   model.TimelineCursor
	summary  model.TimelineSummary
	backlog  backlog
	notes    []string
}

// look is the last look, and how far it reached.
type look struct {
	At      time.Time            `json:"at"`
	Through model.TimelineCursor `json:"through"`
}

// cursorAt counts in microseconds, which a reader of JSON can hold in a float.
func cursorAt(t time.Time) model.TimelineCursor { return model.TimelineCursor(t.UnixMicro()) }

// Open reads what it can of the file, and starts to read the journal. The caller must close the log.
func Open(options Options) *Log {
	ctx, stop := context.WithCancel(context.Background())
	l := &Log{
		options: options, opened: options.Now(), file: &file{path: options.Path}, stop: stop,
		restored: make(chan struct{}), unsaved: make(chan struct{}, 1), sessions: map[model.SessionKey]*session{},
	}
	l.load()
	l.jobs.Go(func() { l.restoreCalls(ctx) })
	l.jobs.Go(func() { l.keepSaved(ctx) })
	return l
}

// Close saves what is unsaved.
func (l *Log) Close() error {
	l.stop()
	l.jobs.Wait()
	return l.Save()
}

// Observe takes in one step of the bridge, and reports whether the entries have changed.
func (l *Log) Observe(change feed.Change, now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.summary.Revision
	for _, record := range change.Records { // first, as they come before the end of their turn
		l.observeRecordLocked(record, now)
	}
	for _, row := range change.Rows {
		l.observeRowLocked(row, l.options.Facts(row.Key()), now)
	}
	for _, key := range change.Removed {
		l.observeRemovalLocked(key, now)
	}
	return l.summary.Revision != before
}

// NoteFigures takes the changes and usage of a session that exited before
// those could be on its row, and reports whether the entries have changed.
func (l *Log) NoteFigures(gone model.Session, now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.summary.Revision
	if last := l.entries.lastTurn(gone.Key()); last != nil {
		l.amendTurnLocked(&session{row: gone, last: last}, last.Kind, last.Message, now)
	}
	return l.summary.Revision != before
}

// nextLocked returns a cursor after every other, even if the clock has been set back.
func (l *Log) nextLocked(now time.Time) model.TimelineCursor {
	l.latest = max(l.latest+1, cursorAt(now))
	return l.latest
}

// reviseLocked follows each change to the entries. It goes by the clock, so that no revision comes again after a restart.
func (l *Log) reviseLocked() {
	l.summary.Revision = max(l.summary.Revision+1, int(l.options.Now().UnixMilli()))
}

// recountLocked is reviseLocked for a change that may alter what is unseen.
func (l *Log) recountLocked() {
	l.reviseLocked()
	l.summary.Unseen = l.entries.countAfter(l.look.Through)
}

// Summary returns how the timeline stands.
func (l *Log) Summary() model.TimelineSummary {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.summary
}

// List returns the timeline. The entries after since are new, or with zero those after the last look.
func (l *Log) List(ctx context.Context, since model.TimelineCursor) (model.Timeline, error) {
	select {
	case <-l.restored:
	case <-ctx.Done():
		return model.Timeline{}, ctx.Err()
	}
	l.mu.Lock()
	listing := model.Timeline{Looked: l.look.At, Seen: l.look.Through, Latest: l.latest, Notes: slices.Clone(l.notes)}
	if err := l.backlog.failure; err != nil {
		listing.Notes = append(listing.Notes, "The latest entries will not outlast this bridge: "+err.Error())
	}
	all := slices.Concat(l.entries.turns, l.entries.notable, l.entries.allowed)
	l.mu.Unlock()
	if since == 0 {
		since = listing.Seen
	}
	listing.Entries = fold(all, since)
	return listing, nil
}

// Look marks the entries up to a cursor as seen. A look never takes back an earlier one.
func (l *Log) Look(through model.TimelineCursor) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if through <= 0 {
		return fmt.Errorf("%w: a look needs `through`, the `latest` of the listing that was shown", model.ErrInvalid)
	}
	if through >= l.look.Through {
		l.look = look{At: l.options.Now(), Through: min(through, l.latest)}
		l.summary.Unseen = l.entries.countAfter(l.look.Through)
		l.stageLocked(line{Look: new(l.look)})
	}
	return nil
}

// FollowMutes asks again which entries are muted.
func (l *Log) FollowMutes() {
	l.mu.Lock()
	defer l.mu.Unlock()
	changed := false
	for _, list := range l.entries.lists() {
		for i, it := range *list {
			if muted := l.isMuted(it); muted != it.Muted {
				remuted := *it
				remuted.Muted = muted
				(*list)[i], changed = &remuted, true
			}
		}
	}
	if changed {
		l.recountLocked()
	}
}

// isMuted is never so of a request that expired, as no mute hides an agent that waits for the person,
// nor of a message that did not arrive.
func (l *Log) isMuted(it *item) bool {
	return it.Kind != model.TimelineExpired && it.Kind != model.TimelineUndelivered &&
		l.options.IsMuted(model.Session{Agent: it.Agent, Cwd: it.Cwd, Entrypoint: it.Entrypoint})
}

// Expire drops what is older than retention, unless that is zero. It returns when the next entry will be, or zero.
func (l *Log) Expire(retention time.Duration, now time.Time) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if retention <= 0 {
		return time.Time{}
	}
	turns := len(l.entries.turns)
	oldest, dropped := l.entries.dropUpTo(now.Add(-retention))
	if dropped {
		l.recountLocked()
	}
	if len(l.entries.turns) < turns {
		l.rewriteLocked()
	}
	if oldest.IsZero() {
		return oldest
	}
	return oldest.Add(retention)
}
