// Package git asks git what has changed in a working tree.
package git

import (
	"context"
	"errors"

	"github.com/agenttui/agenttui/model"
)

// Stat returns the work in the tree that contains a folder, with no patches. An error says, in words for a person, why git tells nothing.
func Stat(context.Context, string) (model.Diff, error) {
	return model.Diff{}, errors.New("PLACEHOLDER")
}
