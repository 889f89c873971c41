// Package gitrecord keeps what agenttui must remember about a checkout, as
// small files in git's folder for it, so that they go when the checkout does.
package gitrecord

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/agenttui/agenttui/internal/sys/safefile"
)

const maxBytes = 1 << 20

// Write replaces a record in one step.
func Write[T any](path string, record T) error {
	data, err := json.Marshal(record)
	if err == nil {
		err = safefile.Replace(path, data)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// Read returns nil if there is none.
func Read[T any](path string) (*T, error) {
	data, err := safefile.ReadFile(path, maxBytes)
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

// Hash names a commit or a tree. An agent can write a record, so reading one
// checks that what will be given to git as a hash could not be taken for an option.
type Hash string

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *Hash) UnmarshalText(text []byte) error {
	for _, digit := range text {
		if (digit < '0' || digit > '9') && (digit < 'a' || digit > 'f') {
			return fmt.Errorf("%q is not a hash", text)
		}
	}
	*h = Hash(text)
	return nil
}
