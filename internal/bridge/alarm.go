package bridge

import "time"

// alarm runs a job under the bridge's lock, at the earliest time asked for.
// An idle bridge has none set, and so never wakes. Its methods need the lock.
type alarm struct {
	timer *time.Timer
	at    *time.Time
}

func (b *bridge) newAlarm(job func(now time.Time)) alarm {
	at := new(time.Time)
	timer := time.AfterFunc(time.Hour, func() {
		b.update(func(now time.Time) {
			*at = time.Time{}
			job(now)
		})
	})
	timer.Stop()
	return alarm{timer: timer, at: at}
}

// set does nothing for the zero time.
func (a alarm) set(at, now time.Time) {
	if at.IsZero() {
		return
	}
	if a.at.IsZero() || at.Before(*a.at) {
		*a.at = at
	}
	// Times that were loaded from the journal are by the wall clock, which can
	// jump, so even an unchanged timer is set again.
	a.timer.Reset(a.at.Sub(now))
}

func (a alarm) stop() { a.timer.Stop() }
