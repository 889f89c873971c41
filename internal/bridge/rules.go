package bridge

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/bridge/rulebook"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/internal/setup/tomlfile"
	"github.com/agenttui/agenttui/internal/sys/filewatch"
	"github.com/agenttui/agenttui/model"
)

// changeWait is how long a change to the rules waits to say what they decided. Whatever takes longer is still decided.
const changeWait = 5 * time.Second

// Rules keeps a service's rules in step with their file, and counts their hits. It is safe for concurrent use.
type Rules struct {
	service *Service
	book    *rulebook.Book
	// hitsCounted is closed once the book has its hits from the journal.
	hitsCounted chan struct{}
	// changing lets a change say what it decided, before the watch on the file can come upon it.
	changing sync.Mutex
	// midnight tells watchers that today's count starts again. The service's lock guards it.
	midnight *alarm
}

func newRules(service *Service, book *rulebook.Book) *Rules {
	midnight := newAlarm(service.update, func(time.Time) { service.Status.publishLocked() })
	return &Rules{service: service, book: book, hitsCounted: make(chan struct{}), midnight: midnight}
}

// List returns the rules and their hits.
func (r *Rules) List(ctx context.Context) (model.RuleList, error) {
	select {
	case <-r.hitsCounted:
	case <-ctx.Done():
		return model.RuleList{}, ctx.Err()
	}
	r.reload() // whoever has just edited the file expects to see that
	return r.book.List(), nil
}

// Change edits the rules file, and returns the records of the waiting requests that the rules then decided.
func (r *Rules) Change(ctx context.Context, change model.RuleChange) ([]model.Record, error) {
	r.service.spool.Drain() // an agent may have moved on while the bridge was not listening
	started, err := r.write(change)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, changeWait)
	defer cancel()
	return started.decided(ctx), nil
}

func (r *Rules) write(change model.RuleChange) (pendingVerdicts, error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	if err := rulefile.Change(r.book.Path(), change); err != nil {
		return nil, err
	}
	r.book.Reload()
	return r.apply(), nil
}

func (r *Rules) followFile(ctx context.Context) {
	// What the watch has read may be older than a change that has been applied since.
	for range filewatch.Readings(ctx, r.book.Path(), tomlfile.Read) { //nolint:errcheck // the reload meets the same mistake
		r.reload()
	}
}

func (r *Rules) reload() {
	r.changing.Lock()
	defer r.changing.Unlock()
	if r.book.Reload() {
		r.apply()
	}
}

// apply tells watchers of new rules, and has every open request judged by them.
func (r *Rules) apply() (started pendingVerdicts) {
	s := r.service
	s.update(func(time.Time) {
		s.Status.publishLocked()
		started = s.Requests.judge.startAllLocked()
	})
	return started
}

// countPastHits counts what rules decided under earlier bridges, whose records go up to end.
func (r *Rules) countPastHits(ctx context.Context, end journal.Position) {
	defer close(r.hitsCounted)
	s := r.service
	err := s.journal.EachRuleDecision(ctx, end, func(past journal.RuleDecision) { r.book.Count(past.Rules, past.Outcome, past.Time) })
	if err != nil && !errors.Is(err, context.Canceled) {
		s.drops.Count(health.Journal, err.Error())
	}
	s.update(func(time.Time) { s.Status.publishLocked() })
}

// countHitLocked takes in a record if it is of a rule's decision.
func (r *Rules) countHitLocked(record model.Record) {
	if record.Actor == model.ActorRule {
		r.book.Count(record.RuleIDs, record.Outcome, record.Time)
		r.service.Status.publishLocked()
	}
}

// summaryLocked returns what watchers are told of the rules, and sees that they are told again when the day ends.
func (r *Rules) summaryLocked(now time.Time) model.RuleSummary {
	summary := r.book.Summary(now)
	if summary.AllowedToday > 0 {
		r.midnight.set(rulebook.NextMidnight(now), now)
	}
	return summary
}
