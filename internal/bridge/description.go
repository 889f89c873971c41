package bridge

import (
	"strings"

	"github.com/agenttui/agenttui/model"
)

// extendDescription takes in what a second sender of a call adds to its
// description: guard is told why the agent asks, and a hook is not. It reads
// the journal, so it is called outside the lock.
func (s *Service) extendDescription(id model.RequestID, description string) {
	detail, err := s.journal.Detail(id)
	if first := detail.Content.Description; err == nil && description != first && strings.HasPrefix(description, first) {
		detail.Content.Description = description
		s.journal.StageDetail(detail)
		s.journal.Written() // no other change need follow
	}
}
