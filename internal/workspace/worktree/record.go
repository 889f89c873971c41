package worktree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/agenttui/agenttui/internal/sys/safefile"
)

// The records, each in git's folder for the checkout that it is about.
const (
	moveFile    = "agenttui-move.json"
	squashFile  = "agenttui-squash.json"
	removalFile = "agenttui-removal.json"
)

func writeRecord[T any](path string, record T) error {
	data, err := json.Marshal(record)
	if err == nil {
		err = safefile.Replace(path, data)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// readRecord returns nil if there is none.
func readRecord[T any](path string) (*T, error) {
	data, err := safefile.ReadFile(path, maxGitFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	record := new(T)
	if err == nil {
		err = json.Unmarshal(data, record)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return record, nil
}

// objectID is the hash of a commit or a tree. An agent can write a record, so reading one
// checks that what will be given to git as a hash could not be taken for an option.
type objectID string

func (id *objectID) UnmarshalText(text []byte) error {
	for _, digit := range text {
		if (digit < '0' || digit > '9') && (digit < 'a' || digit > 'f') {
			return fmt.Errorf("%q is not a hash", text)
		}
	}
	*id = objectID(text)
	return nil
}
