package gitrecord

import (
	"path/filepath"
	"slices"
)

const squashFile = "agenttui-squash.json"

// Squash says that Commit has all the work of a branch up to Head, which git itself does not remember.
type Squash struct {
	Head   Hash `json:"head"`
	Commit Hash `json:"commit"`
}

// AddSquash keeps a checkout's earlier squashes, since its base may never take this commit.
func AddSquash(gitDir string, squash Squash) error {
	earlier, err := squashes(gitDir)
	if err != nil {
		return err
	}
	return Write(filepath.Join(gitDir, squashFile), append(earlier, squash))
}

// LastSquash returns the newest of a checkout's squashes that still holds, or nil.
func LastSquash(gitDir string, holds func(Squash) bool) (*Squash, error) {
	all, err := squashes(gitDir)
	for _, squash := range slices.Backward(all) {
		if holds(squash) {
			return &squash, nil
		}
	}
	return nil, err
}

func squashes(gitDir string) ([]Squash, error) {
	all, err := Read[[]Squash](filepath.Join(gitDir, squashFile))
	if all == nil {
		return nil, err
	}
	return *all, nil
}
