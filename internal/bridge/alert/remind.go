package alert

import (
	"context"
	"maps"
	"slices"
	"time"
)

// nextReminder returns when a reminder is due, or zero if none will be. The pause
// is as long as the wait so far, so that a night brings a few and not dozens.
func (a *Alerter) nextReminder() (next time.Time) {
	after := a.settings.Load().remindAfter
	if after == 0 {
		return next
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, raised := range a.blocked {
		next = earliest(next, raised.told.Add(max(after, raised.told.Sub(raised.since))))
	}
	return next
}

// remind returns a reminder for every session that is still blocked, due or not, so that
// they do not each call on a beat of their own. It leaves out the one that the person is at.
func (a *Alerter) remind(ctx context.Context) (ready []pendingAlert) {
	ctx, cancel := context.WithTimeout(ctx, tmuxTimeout)
	defer cancel()
	a.mu.Lock()
	blocked := slices.Collect(maps.Values(a.blocked))
	a.mu.Unlock()
	now := time.Now()
	blocked = slices.DeleteFunc(blocked, func(raised raisedAlert) bool {
		until, _ := a.presence(ctx, raised.session)
		return until.After(now)
	})

	a.mu.Lock()
	defer a.mu.Unlock()
	for _, raised := range blocked {
		// It may have been answered while tmux was asked.
		if current, waits := a.blocked[raised.session.Key()]; waits {
			current.isReminder = true
			ready = append(ready, current.pendingAlert)
			a.unsent.add(current.pendingAlert, now)
		}
	}
	for key := range a.blocked {
		a.blocked.noteTold(key, now)
	}
	return ready
}
