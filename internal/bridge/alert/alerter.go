// Package alert decides which changes to a row need the person's attention, and
// sends an alert for them.
package alert

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/model"
)

const (
	// mergeWindow is how long an alert waits, so that it can be merged with
	// others, or dropped if the request is answered meanwhile.
	mergeWindow = 500 * time.Millisecond
	// longestMerge keeps a steady stream of changes from putting off every alert.
	longestMerge = 2 * time.Second
	frontTimeout = time.Second
)

// Options connect an [Alerter] to the bridge. The functions are called with no lock held.
type Options struct {
	// InFront reports whether the person is looking at a session's pane.
	InFront func(context.Context, model.SessionKey) bool
	// Publish hands an alert to the dashboards.
	Publish func(model.Alert)
	Log     *slog.Logger
}

// Alerter follows rows and raises one alert for each thing that needs the person.
type Alerter struct {
	options  Options
	notifier atomic.Pointer[notifier]
	wake     chan struct{}
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu      sync.Mutex
	seen    map[model.SessionKey]rowState
	pending map[model.SessionKey]pendingAlert
}

// New starts an Alerter, which the caller must close.
func New(settings config.Config, options Options) *Alerter {
	ctx, stop := context.WithCancel(context.Background())
	a := &Alerter{
		options: options,
		wake:    make(chan struct{}, 1),
		stop:    stop,
		seen:    map[model.SessionKey]rowState{},
		pending: map[model.SessionKey]pendingAlert{},
	}
	a.Configure(settings)
	a.running.Go(func() { a.run(ctx) })
	return a
}

// Configure applies new settings to the alerts that have yet to be raised. It
// may be called at any time, and never blocks.
func (a *Alerter) Configure(settings config.Config) {
	a.notifier.Store(&notifier{desktop: settings.NotifyDesktop, command: slices.Clone(settings.NotifyCommand)})
}

// Prime records a row without raising an alert, as when it is restored after a restart.
func (a *Alerter) Prime(session model.Session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.seen[session.Key()] = stateOf(session)
}

// Observe takes a row that is new or has changed. It never blocks.
func (a *Alerter) Observe(session model.Session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := session.Key()
	next, wanted := a.pending[key].update(a.seen[key], session, time.Now())
	a.seen[key] = stateOf(session)
	if !wanted {
		delete(a.pending, key)
		return
	}
	a.pending[key] = next
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

// Forget drops a row that has left.
func (a *Alerter) Forget(key model.SessionKey) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.seen, key)
	delete(a.pending, key)
}

// Close drops what has not been raised, and ends any notifier that still runs.
func (a *Alerter) Close() {
	a.stop()
	a.running.Wait()
}

func (a *Alerter) run(ctx context.Context) {
	for {
		due, wait := a.takeDue(time.Now())
		if len(due) > 0 {
			a.raise(ctx, due)
			continue
		}
		wake, timer := a.wake, (<-chan time.Time)(nil)
		if wait > 0 {
			wake, timer = nil, time.After(wait)
		}
		select {
		case <-ctx.Done():
			return
		case <-wake:
		case <-timer:
		}
	}
}

// takeDue returns the alerts of a burst that is over, or else how long to wait
// for that. With nothing pending, it returns neither.
func (a *Alerter) takeDue(now time.Time) (due []pendingAlert, wait time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.pending) == 0 {
		return nil, 0
	}
	youngest, oldest := longestMerge, time.Duration(0)
	for _, p := range a.pending {
		youngest, oldest = min(youngest, now.Sub(p.at)), max(oldest, now.Sub(p.at))
	}
	if wait = min(mergeWindow-youngest, longestMerge-oldest); wait > 0 {
		return nil, wait
	}
	for key, p := range a.pending {
		if now.Sub(p.at) >= mergeWindow {
			due = append(due, p)
			delete(a.pending, key)
		}
	}
	return due, 0
}

func (a *Alerter) raise(ctx context.Context, alerts []pendingAlert) {
	look, cancel := context.WithTimeout(ctx, frontTimeout)
	defer cancel()
	alerts = slices.DeleteFunc(alerts, func(p pendingAlert) bool {
		return p.session.Pane != nil && look.Err() == nil && a.options.InFront(look, p.session.Key())
	})
	for _, n := range compose(alerts) {
		a.options.Publish(n.Alert)
		for _, deliver := range a.notifier.Load().deliveries() {
			a.running.Go(func() {
				if err := deliver(ctx, n); err != nil && ctx.Err() == nil {
					a.options.Log.Warn("send an alert", "error", err)
				}
			})
		}
	}
}
