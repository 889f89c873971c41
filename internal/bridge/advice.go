package bridge

import (
	"context"
	"errors"

	"github.com/agenttui/agenttui/model"
)

// PreviewRules says what a change to the rules would do.
func (s *Service) PreviewRules(context.Context, model.RuleChange) (model.RulePreview, error) {
	return model.RulePreview{}, errors.ErrUnsupported
}

// SuggestRules returns the allow rules that would have saved the most questions.
func (s *Service) SuggestRules(context.Context, int) ([]model.RuleSuggestion, error) {
	return nil, errors.ErrUnsupported
}

// OfferRules returns the ways to make a rule from a request.
func (s *Service) OfferRules(context.Context, model.RequestID) (model.RuleOffer, error) {
	return model.RuleOffer{}, errors.ErrUnsupported
}
