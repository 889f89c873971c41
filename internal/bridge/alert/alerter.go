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
	tmuxTimeout  = time.Second
)

// Options connect an [Alerter] to the bridge. The functions are called with no lock held.
type Options struct {
	// Presence returns until when the person counts as being at a session's pane, which
	// is zero if they are not there, and when they last pressed a key in that tmux.
	Presence func(context.Context, model.SessionKey) (until, lastKey time.Time)
	// LastKey returns when the person last pressed a key in any tmux, or zero if that is not known.
	LastKey func(context.Context) time.Time
	// Status returns what the agent's registry says of a session now, or "" if nothing.
	Status func(model.SessionKey) model.Status
	// Page returns the URL of the phone page, or "" if none is served.
	Page func() string
	// Publish hands an alert to the dashboards.
	Publish func(model.Alert)
	Log     *slog.Logger
}

// settings are what an [Alerter] uses of the config.
type settings struct {
	desktop                bool
	command                notifyCommand
	remindAfter, awayAfter time.Duration
}

// Alerter follows rows and raises one alert for each thing that needs the person, and reminders if it is set to.
type Alerter struct {
	options  Options
	started  time.Time
	settings atomic.Pointer[settings]
	wake     chan struct{}
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu      sync.Mutex
	seen    map[model.SessionKey]rowState
	pending map[model.SessionKey]pendingAlert
	// blocked are the alerts to remind the person of, and unsent those that the command has yet to get.
	blocked, unsent backlog
	// lastKey is the latest that the person is known to have been at the desk.
	lastKey time.Time
}

// New starts an Alerter, which the caller must close.
func New(conf config.Config, options Options) *Alerter {
	ctx, stop := context.WithCancel(context.Background())
	a := &Alerter{
		options: options,
		started: time.Now(),
		wake:    make(chan struct{}, 1),
		stop:    stop,
		seen:    map[model.SessionKey]rowState{},
		pending: map[model.SessionKey]pendingAlert{},
		blocked: backlog{},
		unsent:  backlog{},
	}
	a.Configure(conf)
	a.running.Go(func() { a.run(ctx) })
	return a
}

// Configure applies new settings to the alerts that have yet to go out. It
// may be called at any time, and never blocks.
func (a *Alerter) Configure(conf config.Config) {
	a.settings.Store(&settings{
		desktop: conf.NotifyDesktop, command: slices.Clone(conf.NotifyCommand), remindAfter: conf.RemindAfter, awayAfter: conf.AwayAfter,
	})
	a.wakeUp()
}

// Prime records a row without raising an alert, as when it is restored after a restart. Reminders of it go on.
func (a *Alerter) Prime(session model.Session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.seen[session.Key()] = a.seen[session.Key()].update(session).toldOf(session)
	now := time.Now()
	if p, wanted := (pendingAlert{}).update(rowState{}, session, now); wanted && p.kind() == model.AlertBlocked {
		a.blocked.add(p, now)
		a.wakeUp()
	}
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
	a.unsent.follow(session)
	if a.blocked.follow(session) || wanted {
		a.wakeUp()
	}
	if wanted {
		a.pending[key] = next
	} else {
		delete(a.pending, key)
	}
}

func (a *Alerter) wakeUp() {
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
	delete(a.blocked, key)
	delete(a.unsent, key)
}

// Close drops what has not been raised, and ends any notifier that still runs.
func (a *Alerter) Close() {
	a.stop()
	a.running.Wait()
}

func (a *Alerter) run(ctx context.Context) {
	for ctx.Err() == nil {
		now := time.Now()
		due, next := a.due(now)
		switch command, reminder := a.nextCommand(), a.nextReminder(); {
		case hasCome(command, now):
			a.sendToCommand(ctx, a.takeIfAway(ctx))
		case len(due) > 0:
			a.raise(ctx, a.sift(ctx, due))
		case hasCome(reminder, now):
			a.raise(ctx, a.remind(ctx))
		default:
			a.sleep(ctx, earliest(next, earliest(command, reminder)))
		}
	}
}

// sleep returns at a time, unless that is zero, or as soon as something has changed.
func (a *Alerter) sleep(ctx context.Context, until time.Time) {
	var timer <-chan time.Time
	if !until.IsZero() {
		timer = time.After(time.Until(until))
	}
	select {
	case <-ctx.Done():
	case <-a.wake:
	case <-timer:
	}
}

// hasCome and earliest take the zero time for never.
func hasCome(at, now time.Time) bool { return !at.IsZero() && !at.After(now) }

func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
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
		} else {
			next = earliest(next, when)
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
	ctx, cancel := context.WithTimeout(ctx, tmuxTimeout)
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
		if !v.drop {
			a.keepLocked(current)
		}
		return current, !v.drop
	default:
		// Alerts that are put off come due on a common beat, so that they still merge.
		current.putOffUntil = a.started.Add(v.until.Sub(a.started).Truncate(mergeWindow) + mergeWindow)
		current.wasInFront = v.inFront
		a.pending[key] = current
		return current, false
	}
}

// keepLocked keeps an alert that is being raised, for the command and for reminders.
func (a *Alerter) keepLocked(p pendingAlert) {
	now := time.Now()
	a.unsent.add(p, now)
	if p.kind() == model.AlertBlocked {
		a.blocked.add(p, now)
	}
}

// raise sends alerts by the routes that end at the desk.
func (a *Alerter) raise(ctx context.Context, alerts []pendingAlert) {
	for _, m := range a.messages(alerts) {
		a.options.Publish(m.Alert)
		if a.settings.Load().desktop {
			a.deliver(ctx, m, notifyDesktop)
		}
	}
}

func (a *Alerter) sendToCommand(ctx context.Context, alerts []pendingAlert) {
	if command := a.settings.Load().command; len(command) > 0 {
		for _, m := range a.messages(alerts) {
			a.deliver(ctx, m, command.run)
		}
	}
}

func (a *Alerter) messages(alerts []pendingAlert) []message {
	messages := compose(alerts)
	for i, m := range messages {
		messages[i].Alert = linked(m.Alert, a.options.Page())
	}
	return messages
}

func (a *Alerter) deliver(ctx context.Context, m message, route func(context.Context, message) error) {
	a.running.Go(func() {
		if err := route(ctx, m); err != nil && ctx.Err() == nil {
			a.options.Log.Warn("send an alert", "error", err)
		}
	})
}
