// Package feed passes the bridge's changes on to watchers.
//
// Each watcher has its own list of what it has yet to be told, in which changes
// to one row merge. So a slow watcher slows nobody else, and still ends up with
// the right rows.
package feed

import (
	"slices"
	"sync"

	"github.com/agenttui/agenttui/model"
)

// Change is what one step of the bridge did.
type Change struct {
	Rows    []model.Session
	Removed []model.SessionKey
	Records []model.Record
	Alert   *model.Alert
}

// Status is what every update carries, whatever else has changed.
type Status struct {
	Refused  int
	Problems []model.Problem
	Mutes    []model.Mute
	Rules    model.RuleSummary
	Limits   []model.PlanLimit
	Timeline model.TimelineSummary
	Pages    []model.Page
}

func (s Status) equal(other Status) bool {
	return s.Refused == other.Refused && s.Rules == other.Rules && s.Timeline == other.Timeline &&
		slices.Equal(s.Problems, other.Problems) && slices.Equal(s.Mutes, other.Mutes) && slices.Equal(s.Limits, other.Limits) &&
		slices.EqualFunc(s.Pages, other.Pages, model.Page.Equal)
}

// Feed is the set of watchers. The zero value is ready. It is safe for
// concurrent use, and never waits for a watcher.
type Feed struct {
	mu       sync.Mutex
	watchers map[*Watcher]struct{}
	status   Status
}

// Publish tells every watcher of a change, which the caller must not modify afterwards.
func (f *Feed) Publish(change Change) {
	if len(change.Rows)+len(change.Removed)+len(change.Records) == 0 && change.Alert == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for w := range f.watchers {
		w.unsent.add(change)
		w.wake()
	}
}

// SetStatus tells every watcher of a status, if it is new.
func (f *Feed) SetStatus(status Status) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if status.equal(f.status) {
		return
	}
	f.status = status
	for w := range f.watchers {
		w.unsent.status = true
		w.wake()
	}
}

// Subscribe adds a watcher whose first update is a snapshot of these rows. So
// that nothing falls between the two, no change may be published meanwhile.
func (f *Feed) Subscribe(rows []model.Session) *Watcher {
	w := &Watcher{feed: f, woken: make(chan struct{}, 1), snapshot: &model.Update{Reset: true, Sessions: rows}, unsent: newUnsent()}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.watchers == nil {
		f.watchers = map[*Watcher]struct{}{}
	}
	f.watchers[w] = struct{}{}
	return w
}
