// Package reviewstore keeps what a person has made of each session's diff: draft
// comments, viewed marks, and the files as they were at the last look.
package reviewstore

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/workspace/git"
	"github.com/agenttui/agenttui/model"
)

// ErrNoLook says that a session's diff has not been looked at, or not for so long that the look has been pruned.
var ErrNoLook = errors.New("there has been no look yet")

// Store has two files for each session, in a folder that it makes when first needed. It is safe for concurrent use.
type Store struct {
	mu     sync.Mutex
	folder folder
}

// Open touches no file.
func Open(dir string, now func() time.Time) *Store { return &Store{folder: folder{dir, now}} }

// Prune removes old files, as each change also does.
func (s *Store) Prune() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.folder.prune()
}

// Saved is a session's review, as its file has it.
type Saved struct {
	// Session is for a person who finds the file.
	Session string `json:"session"`
	model.Review
	// Damage tells of an earlier file that was set aside, until a comment is next saved.
	Damage string `json:"damage,omitempty"`
}

// Review returns a session's review, which is empty if it has none.
func (s *Store) Review(key model.SessionKey) (Saved, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reviewLocked(key)
}

func (s *Store) reviewLocked(key model.SessionKey) (Saved, error) {
	path := s.folder.path(key, reviewSuffix)
	saved, err := load[Saved](s.folder, path, maxReviewBytes)
	saved.Session = key.Qualified()
	if _, err := saved.Looked.MarshalJSON(); err != nil {
		saved.Looked = time.Time{} // or no change could be saved
	}
	if damaged, ok := errors.AsType[damagedError](err); ok {
		saved.Damage = "the draft comments and viewed marks could not be read: " + damaged.Error()
		_ = save(s.folder, path, saved, maxReviewBytes) // on a full disk the damage is told only this once
		return saved, nil
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Saved{}, fmt.Errorf("read the review: %w", err)
	}
	return saved, nil
}

// Change returns the review once the change is on disk. Look, if given, becomes the last look.
// A look is large, and if it cannot be saved, the rest of the change still is.
func (s *Store) Change(key model.SessionKey, change model.ReviewChange, look *git.Changes) (model.Review, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved, err := s.reviewLocked(key)
	if err != nil {
		return model.Review{}, err
	}
	if err := apply(&saved.Review, change); err != nil {
		return model.Review{}, err
	}
	if len(change.Save) > 0 {
		saved.Damage = ""
	}
	var lookErr error
	if look != nil {
		if lookErr = save(s.folder, s.folder.path(key, lookSuffix), look, maxLookBytes); lookErr == nil {
			saved.Looked = s.folder.now()
		}
	}
	if err := save(s.folder, s.folder.path(key, reviewSuffix), saved, maxReviewBytes); err != nil {
		return model.Review{}, fmt.Errorf("save the review: %w", err)
	}
	s.folder.prune()
	if lookErr != nil {
		return saved.Review, fmt.Errorf("save the look: %w", lookErr)
	}
	return saved.Review, nil
}

// Look returns the changes as they were at a session's last look.
func (s *Store) Look(key model.SessionKey) (git.Changes, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	look, err := load[git.Changes](s.folder, s.folder.path(key, lookSuffix), maxLookBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return look, ErrNoLook
	}
	return look, err
}
