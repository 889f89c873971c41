package bridge

import (
	"context"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/recent"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/model"
)

// Advisor helps to write rules, from a service's journal and its open requests. It changes nothing.
type Advisor struct {
	service  *Service
	examiner *examiner
	recent   recent.Requests
}

// NewAdvisor returns an advisor, which should be kept, as it remembers what it has analysed.
func NewAdvisor(service *Service) *Advisor {
	return &Advisor{service: service, examiner: service.Requests.judge.examiner}
}

// PreviewRules says what a change to the rules would do.
func (a *Advisor) PreviewRules(ctx context.Context, edit model.RuleChange) (model.RulePreview, error) {
	present, _ := a.examiner.book.InForce()
	change, err := advice.NewChange(present, a.examiner.env(""), edit)
	if err != nil {
		return model.RulePreview{}, err
	}
	ended, err := a.recent.Read(ctx, a.source())
	if err != nil {
		return model.RulePreview{}, err
	}
	open, err := a.answerableRequests()
	if err != nil {
		return model.RulePreview{}, err
	}
	return change.Preview(open, ended, a.examiner.clock()), nil
}

// SuggestRules returns the allow rules that would have saved the most questions.
func (a *Advisor) SuggestRules(ctx context.Context, top int) ([]model.RuleSuggestion, error) {
	ended, err := a.recent.Read(ctx, a.source())
	if err != nil {
		return nil, err
	}
	present, _ := a.examiner.book.InForce()
	return advice.Suggest(present, a.examiner.env(""), advice.AsOf(ended, a.examiner.clock()), top), nil
}

// OfferRules returns the ways to make a rule from a request, open or ended.
func (a *Advisor) OfferRules(_ context.Context, id model.RequestID) (model.RuleOffer, error) {
	request, err := a.request(id)
	if err != nil {
		return model.RuleOffer{}, err
	}
	request.Asker.Now = a.examiner.clock()
	present, _ := a.examiner.book.InForce()
	return advice.Offer(present, a.examiner.env(""), request), nil
}

func (a *Advisor) source() recent.Source {
	return recent.Source{Journal: a.examiner.journal, Env: a.examiner.env}
}

func (a *Advisor) request(id model.RequestID) (advice.Past, error) {
	facts, open, err := a.service.Requests.judge.facts(id)
	if err != nil {
		return advice.Past{}, err
	}
	if open {
		return a.analyseOpen(facts)
	}
	record, err := a.examiner.journal.Record(id)
	if err != nil {
		return advice.Past{}, err
	}
	return a.source().Request(record)
}

// answerableRequests returns the open requests that a rule could decide, oldest first in each session.
func (a *Advisor) answerableRequests() (requests []advice.Past, err error) {
	s := a.service
	var answerable []requestFacts
	err = s.try(func(time.Time) error {
		for _, row := range s.Rows.allLocked() {
			for _, request := range row.Requests {
				if facts, open := factsOf(s.board, request.ID); open && request.Answerable {
					answerable = append(answerable, facts)
				}
			}
		}
		return nil
	})
	for _, facts := range answerable {
		// No rule decides a request whose content cannot be read.
		if request, err := a.analyseOpen(facts); err == nil {
			requests = append(requests, request)
		}
	}
	return requests, err
}

// analyseOpen reads the journal and the disk.
func (a *Advisor) analyseOpen(facts requestFacts) (advice.Past, error) {
	call, err := a.examiner.read(facts)
	if err != nil {
		return advice.Past{}, err
	}
	return advice.Past{Call: a.examiner.analyse(call), Asker: review.Asker(facts.session, a.examiner.clock()), Summary: facts.summary}, nil
}
