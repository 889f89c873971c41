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
	// Presence returns until when the person counts as being at a session's pane, which
	// is zero if they are not there, and when they last pressed a key in that tmux.
	Presence func(context.Context, model.SessionKey) (until, lastKey time.Time)
	// Status returns what the agent's registry says of a session now, or "" if nothing.
	Status func(model.SessionKey) model.Status
	// Publish hands an alert to the dashboards.
	Publish func(model.Alert)
	Log     *slog.Logger
}

// Alerter follows rows and raises one alert for each thing that needs the person.
type Alerter struct {
	options  Options
	started  time.Time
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
		started: time.Now(),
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
	a.seen[session.Key()] = a.seen[session.Key()].update(session).toldOf(session)
}

// SetLead says which session of the same agent this one is a teammate of, if any.
func (a *Alerter) SetLead(key model.SessionKey, lead model.SessionID) {
	a.mu.Lock()
	defer a.mu.Unlock()
	state := a.seen[key]
	if state.lead = (model.SessionKey{}); lead != "" && lead != key.ID {
		state.lead = model.SessionKey{Agent: key.Agent, ID: lead}
	}
	a.seen[key] = state
}

// Prompted says that the user has typed to a session. It comes before the row that shows so.
func (a *Alerter) Prompted(key model.SessionKey) {
	a.mu.Lock()
	defer a.mu.Unlock()
	state := a.seen[key]
	state.finished, state.wasVetoed = time.Time{}, false
	a.seen[key] = state
}

// Observe takes a row that is new or has changed. It never blocks.
func (a *Alerter) Observe(session model.Session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := session.Key()
	next, wanted := a.pending[key].update(a.seen[key], session, time.Now())
	a.seen[key] = a.seen[key].update(session)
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
	for ctx.Err() == nil {
		due, next := a.due(time.Now())
		if len(due) > 0 {
			a.raise(ctx, a.sift(ctx, due))
			continue
		}
		var timer <-chan time.Time
		if !next.IsZero() {
			timer = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
		case <-a.wake:
		case <-timer:
		}
	}
}

// due returns the alerts of a burst that is over, and those that have been put
// off for long enough. next is when there will be more, or zero if never.
func (a *Alerter) due(now time.Time) (due []pendingAlert, next time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	burstEnd := a.burstEndLocked(now)
	for _, p := range a.pending {
		when := p.putOffUntil
		if when.IsZero() {
			when = slices.MaxFunc([]time.Time{burstEnd, p.at.Add(mergeWindow)}, time.Time.Compare)
		}
		if !when.After(now) {
			due = append(due, p)
		} else if next.IsZero() || when.Before(next) {
			next = when
		}
	}
	return due, next
}

// burstEndLocked returns when the alerts that have yet to be looked at will have waited for each other long enough.
func (a *Alerter) burstEndLocked(now time.Time) time.Time {
	youngest, oldest := longestMerge, time.Duration(0)
	for _, p := range a.pending {
		if p.putOffUntil.IsZero() {
			youngest, oldest = min(youngest, now.Sub(p.at)), max(oldest, now.Sub(p.at))
		}
	}
	return now.Add(min(mergeWindow-youngest, longestMerge-oldest))
}

// sift returns the due alerts that are to be raised now, and drops or puts off the rest.
func (a *Alerter) sift(ctx context.Context, due []pendingAlert) (ready []pendingAlert) {
	ctx, cancel := context.WithTimeout(ctx, frontTimeout)
	defer cancel()
	now := time.Now()
	for _, p := range due {
		if current, isReady := a.apply(p, a.judge(ctx, p, now)); isReady {
			ready = append(ready, current)
		}
	}
	return ready
}

// apply acts on a verdict, unless the row has moved on while it was being reached.
func (a *Alerter) apply(judged pendingAlert, v verdict) (current pendingAlert, isReady bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := judged.session.Key()
	current = a.pending[key]
	switch {
	case !current.at.Equal(judged.at) || current.session.State != judged.session.State:
		return current, false
	case v.until.IsZero():
		delete(a.pending, key)
		a.seen[key] = a.seen[key].toldOf(current.session)
		return current, !v.drop
	default:
		// Alerts that are put off come due on a common beat, so that they still merge.
		current.putOffUntil = a.started.Add(v.until.Sub(a.started).Truncate(mergeWindow) + mergeWindow)
		current.wasInFront = v.inFront
		a.pending[key] = current
		return current, false
	}
}

func (a *Alerter) raise(ctx context.Context, alerts []pendingAlert) {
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
