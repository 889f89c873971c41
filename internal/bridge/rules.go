package bridge

import (
	"context"
	"errors"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/internal/setup/rulefile"
	"github.com/agenttui/agenttui/model"
)

// changeWait is how long a change to the rules waits to say what they decided. Whatever takes longer is still decided.
const changeWait = 5 * time.Second

// Rules returns the rules and their hits.
func (s *Service) Rules(ctx context.Context) (model.RuleList, error) {
	select {
	case <-s.hitsCounted:
	case <-ctx.Done():
		return model.RuleList{}, ctx.Err()
	}
	s.reloadRules() // whoever has just edited the file expects to see that
	return s.rules.List(), nil
}

// ChangeRules edits the rules file, and returns the records of the waiting requests that the rules then decided.
func (s *Service) ChangeRules(ctx context.Context, change model.RuleChange) ([]model.Record, error) {
	s.spool.Drain() // an agent may have moved on while the bridge was not listening
	started, err := s.changeRules(change)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, changeWait)
	defer cancel()
	return started.decided(ctx), nil
}

func (s *Service) changeRules(change model.RuleChange) (judgings, error) {
	s.changingRules.Lock()
	defer s.changingRules.Unlock()
	if err := rulefile.Change(s.folder.Rules(), change); err != nil {
		return nil, err
	}
	s.rules.Reload()
	return s.applyRules(), nil
}

// rulesInForce returns the rules, which the caller must not change.
func (s *Service) rulesInForce() ([]model.Rule, *rules.Set) { return s.rules.InForce() }

func (s *Service) followRules(ctx context.Context) {
	// What the watch has read may be older than a change that has been applied since.
	for range rulefile.Watch(ctx, s.folder.Rules()) { //nolint:errcheck // the reload meets the same mistake
		s.reloadRules()
	}
}

func (s *Service) reloadRules() {
	s.changingRules.Lock()
	defer s.changingRules.Unlock()
	if s.rules.Reload() {
		s.applyRules()
	}
}

// applyRules tells watchers of new rules, and has every open request judged by them.
func (s *Service) applyRules() (started judgings) {
	s.update(func(time.Time) {
		s.publishStatusLocked()
		started = s.judgeAllLocked()
	})
	return started
}

// countPastHits counts what rules decided under earlier bridges, whose records go up to end.
func (s *Service) countPastHits(ctx context.Context, end journal.Position) {
	defer close(s.hitsCounted)
	err := s.journal.EachRuleDecision(ctx, end, func(past journal.RuleDecision) { s.rules.Count(past.Rules, past.Outcome, past.Time) })
	if err != nil && !errors.Is(err, context.Canceled) {
		s.drops.Count(health.Journal, err.Error())
	}
	s.update(func(time.Time) { s.publishStatusLocked() })
}

// countHitLocked takes in a record if it is of a rule's decision. The request must still have its hold.
func (s *Service) countHitLocked(record model.Record, now time.Time) {
	if record.Actor == model.ActorRule {
		s.rules.Count(record.RuleIDs, record.Outcome, record.Time)
		s.ruled.note(record, s.holds.of(record.Request).action, now)
		s.publishStatusLocked()
	}
}
