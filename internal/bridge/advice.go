package bridge

import (
	"context"
	"time"

	"github.com/agenttui/agenttui/internal/bridge/recent"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/model"
)

// PreviewRules says what a change to the rules would do.
func (s *Service) PreviewRules(ctx context.Context, edit model.RuleChange) (model.RulePreview, error) {
	present, _ := s.rulesInForce()
	change, err := advice.NewChange(present, s.env(""), edit)
	if err != nil {
		return model.RulePreview{}, err
	}
	ended, err := s.recentRequests(ctx)
	if err != nil {
		return model.RulePreview{}, err
	}
	open, err := s.answerableRequests()
	if err != nil {
		return model.RulePreview{}, err
	}
	return change.Preview(open, ended, s.clock()), nil
}

// SuggestRules returns the allow rules that would have saved the most questions.
func (s *Service) SuggestRules(ctx context.Context, top int) ([]model.RuleSuggestion, error) {
	ended, err := s.recentRequests(ctx)
	if err != nil {
		return nil, err
	}
	present, _ := s.rulesInForce()
	return advice.Suggest(present, s.env(""), advice.AsOf(ended, s.clock()), top), nil
}

// OfferRules returns the ways to make a rule from a request, open or ended.
func (s *Service) OfferRules(_ context.Context, id model.RequestID) (model.RuleOffer, error) {
	request, err := s.requestForAdvice(id)
	if err != nil {
		return model.RuleOffer{}, err
	}
	request.Asker.Now = s.clock()
	present, _ := s.rulesInForce()
	return advice.Offer(present, s.env(""), request), nil
}

func (s *Service) recentRequests(ctx context.Context) ([]advice.Past, error) {
	return new(recent.Requests).Read(ctx, recent.Source{Journal: s.journal, Env: s.env})
}

func (s *Service) requestForAdvice(id model.RequestID) (advice.Past, error) {
	var where setting
	var open bool
	if err := s.try(func(time.Time) error { where, open = s.settingLocked(id); return nil }); err != nil {
		return advice.Past{}, err
	}
	if open {
		return s.analyseOpen(where)
	}
	record, err := s.journal.Record(id)
	if err != nil {
		return advice.Past{}, err
	}
	return recent.Source{Journal: s.journal, Env: s.env}.Request(record)
}

// answerableRequests returns the open requests that a rule could decide, oldest first in each session.
func (s *Service) answerableRequests() (requests []advice.Past, err error) {
	var settings []setting
	err = s.try(func(time.Time) error {
		for _, row := range s.rowsLocked() {
			for _, request := range row.Requests {
				if where, open := s.settingLocked(request.ID); open && request.Answerable {
					settings = append(settings, where)
				}
			}
		}
		return nil
	})
	for _, where := range settings {
		// No rule decides a request whose content cannot be read.
		if request, err := s.analyseOpen(where); err == nil {
			requests = append(requests, request)
		}
	}
	return requests, err
}

// analyseOpen reads the journal and the disk.
func (s *Service) analyseOpen(where setting) (advice.Past, error) {
	detail, err := s.journal.Detail(where.id)
	if err != nil {
		return advice.Past{}, err
	}
	call := policy.Analyse(where.place(detail.Content).content, s.env(where.sessionCwd))
	return advice.Past{Call: call, Asker: review.Asker(where.session, s.clock()), Summary: where.summary}, nil
}
