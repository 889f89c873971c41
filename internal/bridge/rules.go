package bridge

import (
	"context"
	"errors"

	"github.com/agenttui/agenttui/model"
)

// Rules returns the rules and their hits.
func (s *Service) Rules(context.Context) (model.RuleList, error) {
	return model.RuleList{}, errors.ErrUnsupported
}

// ChangeRules edits the rules file, and returns the records of the waiting requests that the rules then decided.
func (s *Service) ChangeRules(context.Context, model.RuleChange) ([]model.Record, error) {
	return nil, errors.ErrUnsupported
}
