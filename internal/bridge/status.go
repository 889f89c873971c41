package bridge

import (
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/model"
)

// status is what the service itself has to tell watchers. The journal, the mutes and the rules keep their own problems.
type status struct {
	// refused counts the calls that lacked the secret or a known session.
	refused       int
	configMistake *model.Problem
}

func (s *status) setConfigMistake(mistake error, now time.Time) {
	if s.configMistake = nil; mistake != nil {
		s.configMistake = &model.Problem{Kind: model.ProblemConfig, Text: "The last good settings stay in use: " + mistake.Error(), Since: now}
	}
}

// problemsLocked returns all that is wrong now. It is never nil.
func (s *Service) problemsLocked() []model.Problem {
	problems := append([]model.Problem{}, s.journal.Problems()...)
	for _, problem := range [...]*model.Problem{s.status.configMistake, s.mutes.Problem(), s.rules.book.Problem(), s.messages.problem} {
		if problem != nil {
			problems = append(problems, *problem)
		}
	}
	return problems
}

func (s *Service) publishStatusLocked() {
	rules := s.rules.summaryLocked(s.clock())
	s.feed.SetStatus(feed.Status{
		Refused: s.status.refused, Problems: s.problemsLocked(), Mutes: s.mutes.All(), Rules: rules,
		Limits: s.work.published, Timeline: s.timeline.log.Summary(), Pages: s.audience.Pages(),
	})
}

// CountRefusal counts a call that was turned away, in what rows and updates give as Refused.
func (s *Service) CountRefusal() {
	s.update(func(time.Time) {
		s.status.refused++
		s.publishStatusLocked()
	})
}

// Health returns what is wrong now, what has been dropped, and what the adapters did not know.
func (s *Service) Health() (health model.Health, err error) {
	s.spool.Drain()
	err = s.try(func(time.Time) error {
		health = model.Health{Problems: s.problemsLocked(), Dropped: s.drops.List(), Drift: s.drift.List()}
		return nil
	})
	return health, err
}
