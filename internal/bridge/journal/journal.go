// Package journal keeps requests, outcomes, sessions and bindings in SQLite.
//
// A change is staged in a queue, which never waits. One goroutine, the writer,
// commits what is staged in groups, and repairs the files when they are damaged
// or deleted. docs/journal.md describes the format and what is promised.
//
// A write goes down through these types, each in the file of its name:
//
//   - Journal is what the bridge calls. Its reads are in lookup.go.
//   - queue keeps each change until it is written.
//   - writer decides when to write, and when to try a failing disk again.
//   - committer (commit.go) writes a group, and finds out what to blame if it fails.
//   - store keeps a sound file at the path. fault.go notices trouble, and
//     rebuild.go and salvage.go copy what can be read to a new file.
//   - connections are what is open on one file, and database is the one that writes.
//
// [Reader], [Check] and [Note] are for other processes, and need no bridge.
package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	// maxBacklogBytes bounds what is kept in memory while writes fail.
	maxBacklogBytes = 64 << 20
	closeTimeout    = 5 * time.Second
)

var errClosed = errors.New("the journal is closed")

// Options say whom a journal tells of trouble. Each may be left out.
type Options struct {
	Log *slog.Logger
	// Changed is called from the journal's own goroutine, with no lock held, when
	// [Journal.Problems] would give another result. It must not wait for a write.
	Changed func()
	// Dropped is called likewise for each thing that the journal gives up on writing.
	Dropped func(what string)
	// Progress is told, during [Open], how far a migration has come.
	Progress func(text string)
	// Now is the clock by which history grows old.
	Now func() time.Time
}

// Ticket ties a sender's token to its request, and to the content that it asked about.
type Ticket struct {
	Request model.RequestID
	Digest  string
}

// Journal is the bridge's own handle on the database. It is safe for concurrent use.
//
// The Stage methods, Written, IsBacklogged and Problems never wait for the disk, and
// may be called under a lock. What is passed to them, and what a look-up returns, must
// not be changed afterwards. Look-ups find what is staged, and otherwise read the disk.
type Journal struct {
	queue  *queue
	store  *store
	health *health
	lost   *lostDetails
	pruner *pruner
	close  func() error
	// amending makes each amendment start from the one before.
	amending sync.Mutex
}

// Open opens, creates or migrates the journal. It recovers a damaged one, which
// [Journal.Problems] then reports, and refuses a newer format untouched.
func Open(path string, options Options) (*Journal, error) {
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	if options.Now == nil {
		options.Now = time.Now
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("open the journal: %w", err)
	}
	j := &Journal{
		queue:  newQueue(),
		health: &health{log: options.Log, now: options.Now, changed: func() {}},
		lost:   &lostDetails{causes: map[model.RequestID]error{}},
		pruner: &pruner{log: options.Log, now: options.Now},
	}
	j.store = &store{path: path, folder: folder, rebuilt: func(text string) { j.health.set(model.ProblemJournalReplaced, text) }}
	j.store.progress = func(text string) {
		if options.Log.Info(text); options.Progress != nil {
			options.Progress(text)
		}
	}
	if err := j.store.open(context.Background()); err != nil {
		_ = j.store.close()
		return nil, err
	}
	j.start(options)
	return j, nil
}

func (j *Journal) start(options Options) {
	if options.Changed != nil {
		j.health.changed = options.Changed
	}
	dropped := func(what string) {
		options.Log.Error("a write was given up", "what", what)
		if options.Dropped != nil {
			options.Dropped(what)
		}
	}
	w := &writer{queue: j.queue, health: j.health, pruner: j.pruner, commits: &committer{queue: j.queue, store: j.store, lost: j.lost, dropped: dropped}}

	repairs, abandon := context.WithCancel(context.Background())
	open, closing := context.WithCancel(repairs)
	var checker sync.WaitGroup
	opened, result := j.store.current, make(chan error, 1)
	checker.Go(func() {
		if checkLater(open, j.store.path, opened, options.Log) {
			j.queue.wakeWriter() // it repairs the journal in its next round
		}
	})
	go func() {
		err := w.run(repairs, open.Done())
		checker.Wait()
		result <- errors.Join(err, j.store.close())
	}()
	j.close = sync.OnceValue(func() error {
		closing()
		defer abandon()
		select {
		case err := <-result:
			return err
		case <-time.After(closeTimeout):
			return fmt.Errorf("the journal was still being written after %s", closeTimeout)
		}
	})
}

// Close writes what is staged and releases the database. It waits five seconds at most.
func (j *Journal) Close() error { return j.close() }

// Problems returns what the person should be told about the journal.
func (j *Journal) Problems() []model.Problem { return j.health.list() }

// SetRetention says how long history is kept. Zero, as at first, keeps all of it.
func (j *Journal) SetRetention(retention time.Duration) {
	j.pruner.retention.Store(int64(retention))
	j.queue.wakeWriter()
}

// StageSession stages a saved session, or with nil its removal.
func (j *Journal) StageSession(key model.SessionKey, saved []byte) {
	j.queue.add(sessionChange{session: key, saved: saved})
}

// StageBindings stages the pane bindings.
func (j *Journal) StageBindings(saved []byte) {
	if saved != nil {
		j.queue.add(bindingsChange(saved))
	}
}

// StageDetail stages a request's content and payload. Like a ticket, it is written
// along with the next change of another kind, or when [Journal.Written] is called.
func (j *Journal) StageDetail(detail model.Detail) { j.queue.add(detailChange(detail)) }

// StageReview stages what was shown beside a request's content, in place of its last review.
func (j *Journal) StageReview(id model.RequestID, diff, diffNote string, warnings []string) {
	j.queue.add(reviewChange{request: id, diff: diff, diffNote: diffNote, warnings: warnings})
}

// StageTicket stages what lets a sender come back for its request.
func (j *Journal) StageTicket(token string, ticket Ticket) {
	j.queue.add(ticketChange{token: token, ticket: ticket})
}

// StageRecord stages an ending that is not a decision. A request's first record stands.
func (j *Journal) StageRecord(record model.Record) { j.queue.add(recordChange(record)) }

// StageDecision stages a decision. The channel gets nil once it is synced, and
// look-ups do not find it before. Otherwise it gets an error, and the decision is never
// written: a [model.EndedError] if the request has a record already. The request's
// detail must have been staged before, and a decision is refused if that was lost.
func (j *Journal) StageDecision(record model.Record) <-chan error {
	result := make(chan error, 1)
	if !j.queue.add(&decision{record: record, result: result}) {
		result <- errClosed
	}
	return result
}

// Amend changes a record in all but its ending. It returns the result, and stages its write.
func (j *Journal) Amend(id model.RequestID, amend func(model.Record) model.Record) (model.Record, error) {
	j.amending.Lock()
	defer j.amending.Unlock()
	record, err := j.Record(id)
	if err != nil {
		return model.Record{}, err
	}
	if record = amend(record); !j.queue.add(amendment(record)) {
		return model.Record{}, errClosed
	}
	return record, nil
}

// Written returns a channel that is closed once the writer has tried all that is
// staged now. While the disk is failing, that does not wait for the next retry.
// What is written survives a crash of the bridge, though not always a power cut.
func (j *Journal) Written() <-chan struct{} { return j.queue.nextRound() }

// IsBacklogged reports whether too much is waiting to be written to take on more.
func (j *Journal) IsBacklogged() bool { return j.queue.size() > maxBacklogBytes }
