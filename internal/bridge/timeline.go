package bridge

import (
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/feed"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// Timeline keeps what has happened lately, for someone who was away.
type Timeline struct{ service *Service }

func newTimeline(s *Service, _ home.Home) *Timeline { return &Timeline{service: s} }

// Timeline returns the part of the service that keeps the timeline.
func (s *Service) Timeline() *Timeline { return s.timeline }

// List returns the timeline.
func (t *Timeline) List() (model.Timeline, error) {
	return model.Timeline{}, Refuse(bridgeclient.CodeConflict, "PLACEHOLDER")
}

func (t *Timeline) changedLocked(feed.Change, time.Time) {}

func (t *Timeline) summaryLocked() model.TimelineSummary { return model.TimelineSummary{} }

// findPast returns a session that has no row any more, or else notFound.
func (t *Timeline) findPast(_ model.SessionKey, notFound error) (subject, error) {
	return subject{}, notFound
}

func (t *Timeline) close() {}
