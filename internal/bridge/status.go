package bridge

import (
	"time"

	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/model"
)

// Status is what the service itself has to tell watchers. The journal, the mutes and the rules keep their own problems.
type Status struct {
	service *Service
	drift   health.Drift

	// The service's lock guards the rest.
	// refused counts the calls that lacked the secret or a known session.
	refused       int
	configMistake *model.Problem
}

func (st *Status) setConfigMistake(mistake error, now time.Time) {
	if st.configMistake = nil; mistake != nil {
		st.configMistake = &model.Problem{Kind: model.ProblemConfig, Text: "The last good settings stay in use: " + mistake.Error(), Since: now}
	}
}

// problemsLocked returns all that is wrong now. It is never nil.
func (st *Status) problemsLocked() []model.Problem {
	s := st.service
	problems := append([]model.Problem{}, s.journal.Problems()...)
	for _, problem := range [...]*model.Problem{st.configMistake, s.mutes.Problem(), s.Rules.book.Problem(), s.Messages.problem} {
		if problem != nil {
			problems = append(problems, *problem)
		}
	}
	return problems
}

func (st *Status) publishLocked() {
	s := st.service
	rules := s.Rules.summaryLocked(s.clock())
	s.feed.SetStatus(feed.Status{
		Refused: st.refused, Problems: st.problemsLocked(), Mutes: s.mutes.All(), Rules: rules,
		Limits: s.Work.published, Timeline: s.Timeline.log.Summary(), Pages: s.audience.Pages(),
	})
}

// CountRefusal counts a call that was turned away, in what rows and updates give as Refused.
func (st *Status) CountRefusal() {
	st.service.update(func(time.Time) {
		st.refused++
		st.publishLocked()
	})
}

// Health returns what is wrong now, what has been dropped, and what the adapters did not know.
func (st *Status) Health() (found model.Health, err error) {
	s := st.service
	s.spool.Drain()
	err = s.try(func(time.Time) error {
		found = model.Health{Problems: st.problemsLocked(), Dropped: s.drops.List(), Drift: st.drift.List()}
		return nil
	})
	return found, err
}
