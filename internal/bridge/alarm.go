package bridge

import "time"

// alarm runs a job under the service's lock, at the earliest time asked for.
// An idle bridge has none set, and so never wakes. Its methods need the lock.
type alarm struct {
	timer *time.Timer
	at    time.Time
}

// locker runs a change under the service's lock.
type locker func(change func(now time.Time))

func newAlarm(locked locker, job func(now time.Time)) *alarm {
	a := &alarm{}
	a.timer = time.AfterFunc(time.Hour, func() {
		locked(func(now time.Time) {
			a.at = time.Time{}
			job(now)
		})
	})
	a.timer.Stop()
	return a
}

// set does nothing for the zero time.
func (a *alarm) set(at, now time.Time) {
	if at.IsZero() {
		return
	}
	if a.at.IsZero() || at.Before(a.at) {
		a.at = at
	}
	// Times that were loaded from the journal are by the wall clock, which can
	// jump, so even an unchanged timer is set again.
	a.timer.Reset(a.at.Sub(now))
}

func (a *alarm) stop() { a.timer.Stop() }
