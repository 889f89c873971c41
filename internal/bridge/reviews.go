package bridge

import (
	"context"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Reviews gives sessions' diffs, and keeps what a person has made of them.
type Reviews struct{ service *Service }

func newReviews(s *Service, _ home.Home) *Reviews { return &Reviews{service: s} }

// Reviews returns the part of the service that gives diffs.
func (s *Service) Reviews() *Reviews { return s.reviews }

// Diff returns what has changed in a session's folder.
func (r *Reviews) Diff(context.Context, model.SessionKey, model.DiffQuery) (model.Diff, error) {
	return model.Diff{}, Refuse(bridgeclient.CodeConflict, "PLACEHOLDER")
}

// Of returns a session's review.
func (r *Reviews) Of(model.SessionKey) (model.Review, error) {
	return model.Review{}, Refuse(bridgeclient.CodeConflict, "PLACEHOLDER")
}

// Change returns a session's review once the change is on disk.
func (r *Reviews) Change(context.Context, model.SessionKey, model.ReviewChange) (model.Review, error) {
	return model.Review{}, Refuse(bridgeclient.CodeConflict, "PLACEHOLDER")
}
