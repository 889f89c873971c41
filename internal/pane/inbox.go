package pane

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/agenttui/agenttui/model"
)

// inbox keeps what other goroutines have for the tracker's. Its methods never wait.
type inbox struct {
	wake chan struct{}
	// inheritable says that some binding exists for a fork to inherit.
	inheritable atomic.Bool

	mu      sync.Mutex
	reports map[model.SessionKey]*report
	changed map[model.SessionKey]struct{}
	tasks   []func()
}

func newInbox() *inbox {
	return &inbox{wake: make(chan struct{}, 1), reports: map[model.SessionKey]*report{}, changed: map[model.SessionKey]struct{}{}}
}

// report is the latest that the bridge has said of a session.
type report struct {
	Session
	// prompted is the time of a prompt that the tracker has not handled yet.
	prompted time.Time
	// awaits counts the waits for a visit. awaited is the number of the current
	// one, or zero if there is none.
	awaited, awaits int
	urgent          bool
	// placeIsFinal says that an ordinary event cannot change the session's pane.
	placeIsFinal bool
}

// update is a report as it stood when the inbox was read.
type update struct {
	key    model.SessionKey
	report report
	// source is the report in the inbox, or nil for a forgotten session.
	source *report
}

// Observe notes an event or a listing of a session. prompted marks the
// submission of a prompt.
func (in *inbox) Observe(s Session, prompted bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	r := in.reports[s.Key]
	if r == nil {
		r = &report{}
		in.reports[s.Key] = r
	}
	if s.Process == r.Process {
		s = s.completedBy(r.Session)
	}
	same := s.sameFacts(r.Session)
	r.Session = s
	if prompted {
		r.prompted = time.Now()
	}
	if prompted || !same || !r.placeIsFinal && s.Ancestors != nil && in.inheritable.Load() {
		in.markLocked(s.Key)
	}
}

// Forget stops following a session. Its binding stays, for its forks to inherit.
func (in *inbox) Forget(key model.SessionKey) {
	in.mu.Lock()
	defer in.mu.Unlock()
	delete(in.reports, key)
	in.markLocked(key)
}

// Visit says whether a session waits for the person to come to its pane.
type Visit struct {
	Wanted bool
	// Urgent says that noticing it at once is worth a tmux call each second.
	Urgent bool
}

// Await starts or stops waiting for a visit. Visited is told when one is made.
func (in *inbox) Await(key model.SessionKey, visit Visit) {
	in.mu.Lock()
	defer in.mu.Unlock()
	r := in.reports[key]
	if r == nil || visit == (Visit{Wanted: r.awaited != 0, Urgent: r.urgent}) {
		return
	}
	r.urgent = visit.Urgent
	if !visit.Wanted {
		r.awaited = 0
	} else if r.awaited == 0 {
		r.awaits++
		r.awaited = r.awaits
	}
	in.markLocked(key)
}

func (in *inbox) markLocked(key model.SessionKey) {
	in.changed[key] = struct{}{}
	in.wakeUp()
}

func (in *inbox) wakeUp() {
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

// schedule has the tracker's goroutine run a task.
func (in *inbox) schedule(task func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.tasks = append(in.tasks, task)
	in.wakeUp()
}

// take returns what has come since it was last called.
func (in *inbox) take() ([]update, []func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	tasks := in.tasks
	in.tasks = nil
	updates := make([]update, 0, len(in.changed))
	for key := range in.changed {
		r := in.reports[key]
		u := update{key: key, source: r}
		if r != nil {
			u.report = *r
			r.prompted = time.Time{}
		}
		updates = append(updates, u)
	}
	clear(in.changed)
	return updates, tasks
}

// setPlaceIsFinal notes in a report whether an ordinary event can change its session's pane.
func (in *inbox) setPlaceIsFinal(r *report, final bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	r.placeIsFinal = final
}
