// Package bridge admits senders, owns the state, holds requests and publishes
// changes. The rules themselves are [model.Board]'s; this package gives them a
// socket, a clock, a journal and the facts about processes.
package bridge

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/bridge/alert"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/bridge/observe"
	"github.com/agenttui/agenttui/internal/pane"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Options say where a bridge runs and by what settings.
type Options struct {
	Home   home.Home
	Config config.Config
	Log    *slog.Logger
	// Ready, if set, is called once clients can connect.
	Ready func()
	// Now and Getenv default to the real clock and environment.
	Now    func() time.Time
	Getenv agent.Getenv
}

// bridge is one launch: one secret, one open journal.
type bridge struct {
	Options
	secret   string
	journal  *journal.Journal
	observer *observe.Observer
	panes    *pane.Tracker
	alerts   *alert.Alerter
	// stop ends the launch, for the reason given.
	stop context.CancelCauseFunc
	done <-chan struct{}
	// largeBodies and secondLooks bound the memory and the goroutines that senders can take.
	largeBodies chan struct{}
	secondLooks chan struct{}

	mu     sync.Mutex
	closed bool
	board  *model.Board
	// processes are the live agent processes that have been seen.
	processes map[model.Process]*agentProcess
	exits     map[model.Process]func()
	holds     map[model.RequestID]*hold
	// subagents are the transcripts followed for a session besides its own.
	subagents map[model.SessionKey][]model.SessionKey
	feed      feed
	unsaved   map[model.SessionKey]struct{}
	refused   int

	advanceAlarm, saveAlarm, publishAlarm alarm
}

func newBridge(ctx context.Context, options Options, stop context.CancelCauseFunc) (*bridge, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	store, saved, err := openJournal(ctx, options)
	if err != nil {
		return nil, err
	}
	b := &bridge{
		Options:     options,
		secret:      newSecret(),
		journal:     store,
		stop:        stop,
		done:        ctx.Done(),
		largeBodies: make(chan struct{}, maxLargeBodies),
		secondLooks: make(chan struct{}, maxSecondLooks),
		processes:   map[model.Process]*agentProcess{},
		exits:       map[model.Process]func(){},
		holds:       map[model.RequestID]*hold{},
		subagents:   map[model.SessionKey][]model.SessionKey{},
		feed:        newFeed(),
		unsaved:     map[model.SessionKey]struct{}{},
	}
	b.board = model.NewBoard(model.Rules{
		OrphanAfter:         options.Config.OrphanAfter,
		DenyOrphans:         options.Config.OrphanAction == config.OrphanDeny,
		RequestTimeout:      options.Config.RequestTimeout,
		HiddenPromptTimeout: options.Config.HiddenPromptTimeout,
		Commit:              b.commitLocked,
		Mint:                journal.MintID,
	})
	b.advanceAlarm = b.newAlarm(b.advanceLocked)
	b.saveAlarm = b.newAlarm(b.saveLocked)
	b.publishAlarm = b.newAlarm(b.publishLocked)

	// The helpers call back from goroutines of their own, which must wait for the state.
	b.update(func(now time.Time) {
		b.observer = observe.New(fileSink{b}, b.Log)
		b.panes = b.newTracker(saved.Bindings)
		b.alerts = alert.New(b.Config, alert.Options{InFront: b.panes.InFront, Publish: b.publishAlert, Log: b.Log})
		b.restoreLocked(saved.Sessions, now)
	})
	for _, adapter := range agents.All() {
		if observable, ok := adapter.(agent.Lister); ok {
			b.observer.WatchConfig(observable, observable.ConfigDir(b.Getenv))
		}
	}
	return b, nil
}

// freeze saves the state and refuses any further change, so that the
// connections dropped by a shutdown do not look like senders vanishing.
func (b *bridge) freeze() {
	b.update(func(now time.Time) {
		b.saveLocked(now)
		b.closed = true
		for _, stop := range b.exits {
			stop()
		}
		b.advanceAlarm.stop()
		b.saveAlarm.stop()
		b.publishAlarm.stop()
	})
}

func (b *bridge) close() {
	b.freeze()
	b.alerts.Close()
	b.observer.Close()
	b.panes.Close()
	if err := b.journal.Close(); err != nil {
		b.Log.Error("the journal did not close cleanly", "error", err)
	}
}
