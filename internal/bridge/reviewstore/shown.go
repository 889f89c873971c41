package reviewstore

import (
	"slices"
	"sync"

	"github.com/agenttui/agenttui/internal/workspace/git"
	"github.com/agenttui/agenttui/model"
)

const (
	maxShown      = 32
	maxShownBytes = 24 << 20
)

// Shown holds the latest diffs that clients were given, in memory, so that one can become
// the last look although the files have changed since. The zero value is ready for use.
type Shown struct {
	mu    sync.Mutex
	diffs []shownDiff // newest first
}

type shownDiff struct {
	key     model.SessionKey
	look    model.LookID
	changes git.Changes
}

// Add returns the id by which to find the changes.
func (s *Shown) Add(key model.SessionKey, changes git.Changes) model.LookID {
	look := changes.Look()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.diffs = slices.DeleteFunc(s.diffs, func(d shownDiff) bool { return d.key == key && d.look == look })
	s.diffs = slices.Insert(s.diffs, 0, shownDiff{key, look, changes})
	size := 0
	for i, diff := range s.diffs {
		if size += diff.changes.Size(); i == maxShown || i > 0 && size > maxShownBytes {
			s.diffs = slices.Delete(s.diffs, i, len(s.diffs))
			break
		}
	}
	return look
}

// Find returns nil for a diff that is no longer held.
func (s *Shown) Find(key model.SessionKey, look model.LookID) *git.Changes {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, diff := range s.diffs {
		if diff.key == key && diff.look == look {
			return &diff.changes
		}
	}
	return nil
}
