package feed

import (
	"maps"
	"time"

	"github.com/agenttui/agenttui/model"
)

const (
	// interval merges a flood of routine changes. The first after a lull goes out
	// at once, and so does anything about a request.
	interval = 25 * time.Millisecond
	// A row lists all of its open requests, so sending it for each of a burst would
	// take quadratic space. One with many is delayed for a time in proportion to them.
	manyRequests    = 8
	delayPerRequest = 2 * time.Millisecond

	// These bound what a watcher that has stopped reading costs.
	maxRecords = 10_000
	maxRows    = 2 * model.MaxSessions
	maxAlerts  = 4
)

// unsent is what one watcher has yet to be told.
type unsent struct {
	// rows has nil for a row that was removed.
	rows    map[model.SessionKey]*model.Session
	records []*model.Record
	missed  int
	alerts  []*model.Alert
	status  bool

	urgent, overflowed bool
	// nextSend is when routine changes may next go out, and delayedUntil the same for rows with many requests.
	nextSend         time.Time
	waitsForInterval bool
	delayedUntil     map[model.SessionKey]time.Time
}

func newUnsent() unsent {
	return unsent{rows: map[model.SessionKey]*model.Session{}, delayedUntil: map[model.SessionKey]time.Time{}}
}

func (u *unsent) add(change Change) {
	if u.overflowed {
		return
	}
	for i, row := range change.Rows {
		u.rows[row.Key()] = &change.Rows[i]
		u.urgent = u.urgent || len(row.Requests) > 0
	}
	for _, key := range change.Removed {
		u.rows[key] = nil
	}
	for i := range change.Records {
		u.records, u.urgent = append(u.records, &change.Records[i]), true
	}
	if excess := len(u.records) - maxRecords; excess > 0 {
		u.records, u.missed = u.records[excess:], u.missed+excess
	}
	if change.Alert != nil {
		u.alerts, u.urgent = append(u.alerts[max(0, len(u.alerts)-maxAlerts+1):], change.Alert), true
	}
	if len(u.rows) > maxRows {
		*u = unsent{overflowed: true}
	}
}

// take returns what is due, or else when something will be.
func (u *unsent) take(now time.Time) (*model.Update, time.Time) {
	hasNews := len(u.rows) > 0 || u.status
	if u.waitsForInterval = hasNews && !u.urgent && now.Before(u.nextSend); u.waitsForInterval {
		return nil, u.nextSend
	}
	update := &model.Update{Missed: u.missed}
	due := u.takeRows(update, now)
	for _, record := range u.records {
		update.Records = append(update.Records, *record)
	}
	if len(u.alerts) > 0 {
		update.Alert, u.alerts = u.alerts[0], u.alerts[1:]
	}
	isEmpty := len(update.Sessions)+len(update.Removed)+len(update.Records) == 0 && update.Alert == nil && !u.status
	u.records, u.missed, u.status, u.urgent = nil, 0, false, len(u.alerts) > 0
	if isEmpty {
		return nil, due
	}
	u.nextSend = now.Add(interval)
	return update, time.Time{}
}

// takeRows moves the rows to an update, and returns when the first of those that are delayed is due.
func (u *unsent) takeRows(update *model.Update, now time.Time) (due time.Time) {
	maps.DeleteFunc(u.delayedUntil, func(_ model.SessionKey, until time.Time) bool { return !now.Before(until) })
	for key, row := range u.rows {
		until, delayed := u.delayedUntil[key]
		switch {
		case row == nil:
			update.Removed = append(update.Removed, key)
		case len(row.Requests) < manyRequests:
			update.Sessions = append(update.Sessions, *row)
		case !delayed:
			update.Sessions = append(update.Sessions, *row)
			u.delayedUntil[key] = now.Add(time.Duration(len(row.Requests)) * delayPerRequest)
		default:
			if due.IsZero() || until.Before(due) {
				due = until
			}
			continue
		}
		delete(u.rows, key)
	}
	return due
}
