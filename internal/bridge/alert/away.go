package alert

import (
	"context"
	"time"
)

// SawKey says that the person pressed a key at the desk at this time. It never blocks.
func (a *Alerter) SawKey(at time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	// A clock that is set back must not keep them at the desk. So a time ahead
	// of ours does not count, and any other is moved to the monotonic clock.
	if now := time.Now(); at.After(a.lastKey) && !at.After(now) {
		a.lastKey = now.Add(at.Sub(now))
	}
}

// nextCommand returns when the command may get the alerts that it has yet to, if no
// key is pressed before then. That is zero if there are none.
func (a *Alerter) nextCommand() time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.unsent) == 0 {
		return time.Time{}
	}
	return a.awayAtLocked()
}

// awayAtLocked returns when the person counts as away. With no key seen, they always have.
func (a *Alerter) awayAtLocked() time.Time {
	if a.lastKey.IsZero() {
		return a.started
	}
	return a.lastKey.Add(a.settings.Load().awayAfter)
}

// takeIfAway returns the alerts that the command has yet to get, unless the person is at the desk.
func (a *Alerter) takeIfAway(ctx context.Context) (ready []pendingAlert) {
	if settings := a.settings.Load(); settings.awayAfter > 0 && len(settings.command) > 0 {
		ctx, cancel := context.WithTimeout(ctx, tmuxTimeout)
		defer cancel()
		a.SawKey(a.options.LastKey(ctx))
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	if a.awayAtLocked().After(now) {
		return nil
	}
	for key, raised := range a.unsent {
		ready = append(ready, raised.pendingAlert)
		a.blocked.noteTold(key, now) // or a reminder could come right behind it
	}
	clear(a.unsent)
	return ready
}
