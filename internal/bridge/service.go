// Package bridge is the service at agenttui's centre. It owns the [model.Board],
// and orders the steps around it: who is calling, what changes, what is written,
// and who is told. It knows no HTTP; that is package api's.
//
// One lock guards the board. Nothing waits under it for a disk, a parser, tmux
// or a client, so one session's load never costs another its request.
package bridge

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge/audience"
	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/bridge/mute"
	"github.com/agenttui/agenttui/internal/bridge/observe"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/bridge/rulebook"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// ErrClosed is returned for a call that came as the bridge was stopping.
var ErrClosed = errors.New("the bridge is shutting down")

// Options say where a service runs and by what settings. All are required.
type Options struct {
	Home   home.Home
	Config config.Config
	// Secret is this launch's, which a late event must carry.
	Secret string
	Drops  *health.Drops
	Log    *slog.Logger
	Now    func() time.Time
	Getenv agent.Getenv
}

// Service is one launch of a bridge: the board, its lock, and the parts that share them. It is safe for concurrent use.
type Service struct {
	// Each of these has one job, and the state that only that job needs.
	Reports  *Reports
	Requests *Requests
	Rows     *Rows
	Panes    *Panes
	Status   *Status
	Rules    *Rules
	Work     *Work
	Reviews  *Reviews
	Timeline *Timeline
	Messages *Messages
	Steering *Steering
	Names    *Names
	Landings *Landings

	log   *slog.Logger
	clock func() time.Time
	// done is closed when the service freezes, and jobs are the goroutines that must end with it.
	done <-chan struct{}
	stop context.CancelFunc
	jobs sync.WaitGroup

	// These have locks of their own.
	journal    *journal.Journal
	spool      *spool.Reader
	mutes      *mute.List
	recognizer *identity.Recognizer
	feed       *feed.Feed
	audience   audience.Audience
	drops      *health.Drops

	mu        sync.Mutex
	closed    bool
	board     *model.Board
	owners    *identity.Owners
	exits     *exits
	followers *followers
	saver     *saver
	deadline  *alarm
}

// New opens the journal and takes up where the last bridge left off. The caller must close the service.
func New(ctx context.Context, options Options) (*Service, error) {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &Service{
		log: options.Log, clock: options.Now, done: running.Done(), stop: stop,
		feed: &feed.Feed{}, drops: options.Drops,
		mutes: mute.Open(filepath.Join(options.Home.Dir, "mutes.json")),
	}
	s.mutes.Configure(options.Config.Mutes)
	s.Reports, s.Requests = newReports(s), &Requests{service: s, holds: holds{}}
	s.Rows, s.Panes, s.Status = &Rows{service: s}, &Panes{service: s}, &Status{service: s}
	s.Rules = newRules(s, rulebook.Open(options.Home.Rules(), review.Env(options.Home, ""), options.Now))
	restored, err := s.start(ctx, running, options)
	if err != nil {
		stop()
		return nil, err
	}
	restored.await(judgeWait) // the rules or the disk may have changed while no bridge ran
	return s, nil
}

// start sets the parts going until running ends, and starts to judge the requests that it has restored.
func (s *Service) start(ctx, running context.Context, options Options) (pendingVerdicts, error) {
	// The parts call back from goroutines of their own, which must wait until all of them are there.
	s.mu.Lock()
	defer s.mu.Unlock()
	saved, err := s.openFilesLocked(ctx, options)
	if err != nil {
		s.closed = true
		return nil, err
	}
	s.board = model.NewBoard(model.Rules{})
	observer := observe.New(fileSink{s}, s.log)
	s.recognizer = identity.NewRecognizer(observer.Listing)
	s.followers = newFollowers(s, observer, options.Config, saved.Bindings)
	s.Work, s.Reviews, s.Timeline = newWork(s), newReviews(s, options.Home), newTimeline(s, options.Home)
	s.Messages, s.Steering, s.Names = newMessages(s, options.Home), newSteering(s), newNames(s, options.Home)
	s.Landings = newLandings(s, options.Home)
	s.exits = newExits(s)
	s.saver = newSaver(s.board, s.journal, s.log, s.update)
	s.owners = identity.NewOwners(s.board, s.recognizer, identity.Callbacks{Adopted: s.exits.watch, Assigned: s.saver.saveNow, HandedOver: s.followers.refollowLocked})
	s.deadline = newAlarm(s.update, func(now time.Time) { s.deadline.set(s.board.Advance(now), now) })
	env := func(sessionCwd string) policy.Env { return review.Env(options.Home, sessionCwd) }
	s.Requests.judge = newJudge(s, &examiner{journal: s.journal, book: s.Rules.book, env: env, clock: s.clock})

	now := s.clock()
	s.configureLocked(options.Config, now)
	s.followers.watchRegistries(options.Getenv) // first, as they tell the entry points of the restored sessions
	s.restoreLocked(saved.Sessions, now)
	for _, row := range s.board.Rows() {
		s.mutes.FollowLinks(row.Cwd)
	}
	s.passOnLocked(now)
	s.Messages.followAllLocked(now)
	s.jobs.Go(func() { s.spool.Follow(running) })
	s.jobs.Go(s.Reviews.store.Prune)
	s.jobs.Go(func() { s.Rules.followFile(running) })
	s.jobs.Go(func() { s.Rules.countPastHits(running, saved.End) })
	return s.Requests.judge.startAllLocked(), nil
}

func (s *Service) openFilesLocked(ctx context.Context, options Options) (saved journal.Saved, err error) {
	defer options.Home.ClearProgress()
	s.journal, err = journal.Open(options.Home.Journal(), journal.Options{
		Log:      s.log,
		Now:      s.clock,
		Changed:  func() { go s.update(func(time.Time) { s.Status.publishLocked() }) },
		Dropped:  func(what string) { s.drops.Count(health.Journal, what) },
		Progress: options.Home.SetProgress,
	})
	if err != nil {
		return saved, err
	}
	s.Requests.history = &history{journal: s.journal, feed: s.feed}
	if saved, err = s.journal.Saved(ctx); err == nil {
		s.spool, err = spool.Open(options.Home.Spool(), options.Secret, s.Reports.lateSink())
	}
	if err != nil {
		s.journal.Close()
	}
	return saved, err
}

// Configure applies new settings. With a mistake it keeps the present ones, and tells watchers why.
func (s *Service) Configure(settings config.Config, mistake error) {
	before := s.mutes.All()
	if mistake == nil {
		s.mutes.Configure(settings.Mutes)
	}
	s.update(func(now time.Time) {
		if !slices.Equal(before, s.mutes.All()) {
			s.Rows.followMutesLocked()
		}
		if s.Status.setConfigMistake(mistake, now); mistake == nil {
			s.configureLocked(settings, now)
		}
		s.Status.publishLocked()
	})
}

func (s *Service) configureLocked(settings config.Config, now time.Time) {
	s.board.SetRules(model.Rules{
		OrphanAfter:         settings.OrphanAfter,
		DenyOrphans:         settings.OrphanAction == config.OrphanDeny,
		RequestTimeout:      settings.RequestTimeout,
		HiddenPromptTimeout: settings.HiddenPromptTimeout,
		Reserve:             s.Requests.commitLocked,
		Withhold:            true,
		Mint:                journal.MintID,
	})
	if s.audience.Assume(settings.HoldUnwatched) {
		s.board.SetWatched(s.audience.CanAnswer(), now)
	}
	s.deadline.set(s.board.Advance(now), now)
	s.recognizer.SetWrappers(settings.AgentCommands)
	s.followers.alerts.Configure(settings)
	s.journal.SetRetention(settings.Retention)
	s.Timeline.expireLocked(now)
	s.Status.publishLocked()
}

// Freeze saves the state and takes no further change, so that the connections
// that a shutdown drops do not look like senders vanishing.
func (s *Service) Freeze() {
	s.spool.Drain()
	s.update(func(time.Time) {
		s.closed = true
		s.saver.stop()
		s.exits.stop()
		s.deadline.stop()
		s.Rules.midnight.stop()
	})
	s.stop()
}

// Close freezes the service, and releases its files.
func (s *Service) Close() {
	s.Freeze()
	s.followers.close()
	s.Work.tracker.Close()
	s.Timeline.close()
	if err := s.journal.Close(); err != nil {
		s.log.Error("the journal did not close cleanly", "error", err)
	}
	s.jobs.Wait()
	s.spool.Close()
}

// try runs a change under the lock, and then passes on all that came of it.
func (s *Service) try(change func(now time.Time) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return ErrClosed
	}
	now := s.clock()
	err := change(now)
	s.passOnLocked(now)
	return err
}

// update is try for a change that cannot fail.
func (s *Service) update(change func(now time.Time)) {
	_ = s.try(func(now time.Time) error {
		change(now)
		return nil
	})
}

// passOnLocked hands the board's changes to the journal, to waiting senders and to watchers.
func (s *Service) passOnLocked(now time.Time) {
	changes := s.board.Drain()
	s.Names.retitle(changes.Ended)
	s.Requests.history.stageInputs(changes.Ended)
	s.deadline.set(changes.Due, now)
	news := feed.Change{Records: changes.Ended}
	for _, record := range changes.Ended { // before the rows take their revisions
		s.Work.tracker.HearEnding(record)
	}
	for _, key := range changes.Touched {
		row, listed := s.board.Row(key)
		s.Messages.followLocked(key, now)
		if s.Work.changedLocked(key, row, listed); listed {
			row = s.Rows.completeLocked(row)
			news.Rows = append(news.Rows, row)
		} else {
			news.Removed = append(news.Removed, key)
		}
		_, alive := s.board.Owner(key)
		s.followers.sessionChanged(key, row, listed, alive)
		s.saver.saveSoon(key, now)
	}
	for _, record := range changes.Ended {
		if !record.Outcome.IsDecision() { // a decision is on disk already
			s.journal.StageRecord(record)
			s.saver.saveNow(sessionOf(record))
		}
	}
	s.saver.stageUrgent()
	for _, record := range changes.Ended {
		s.Rules.countHitLocked(record)
		s.Requests.judge.endedLocked(record, now)
		s.Requests.holds.release(record, s.journal)
	}
	s.feed.Publish(news)
	s.Timeline.changedLocked(news, now)
	s.Steering.changedLocked(news, now)
	for _, correction := range changes.Corrections {
		s.jobs.Go(func() {
			if err := s.Requests.history.correct(correction); err != nil {
				s.drops.Count(health.Journal, "a correction was not recorded: "+err.Error())
			}
		})
	}
}

func sessionOf(record model.Record) model.SessionKey {
	return model.SessionKey{Agent: record.Agent, ID: record.Session}
}

func (s *Service) ownerOf(key model.SessionKey) model.Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	owner, _ := s.board.Owner(key)
	return owner.Process
}
