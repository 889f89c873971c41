package worktree

import (
	"context"
	"errors"
	"fmt"

	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
	"github.com/agenttui/agenttui/model"
)

// ErrChanged refuses an order whose digest is no longer that of the worktree.
var ErrChanged = errors.New("the work or its base has changed since it was shown, so nothing was done; look at it again")

// Options are for removing and discarding.
type Options struct {
	// SetAside is where a private folder is made for the files that git does not hold. It need not exist.
	// If it is empty or on another file system, the folder is made beside the worktree.
	SetAside string
	// BeforeRemoval, if set, is called once the checks have passed, and stops the removal if it fails.
	// The worktree is read again after it.
	BeforeRemoval func(context.Context) error
}

// Do carries out an order on the linked worktree that contains a folder. A conflict is a [ConflictError].
func Do(ctx context.Context, dir string, order model.LandingOrder, options Options, progress Progress) (model.LandingResult, error) {
	tree, err := openWorktree(ctx, dir, changing)
	if err != nil {
		return model.LandingResult{}, err
	}
	defer tree.close()
	unlock, err := tree.repo.lock(ctx, progress)
	if err != nil {
		return model.LandingResult{}, err
	}
	defer unlock()
	report(progress, "looking at the work")
	stopped, err := gitrecord.Read[removal](tree.gitPath(removalFile))
	if err != nil {
		return model.LandingResult{}, err
	}
	switch order.Action {
	case model.LandingMerge, model.LandingSquash:
		if stopped != nil {
			return model.LandingResult{}, errors.New(stopped.unfinished())
		}
		return land(ctx, tree, order, progress)
	case model.LandingRemove, model.LandingDiscard:
		r := remover{tree, order, options, progress}
		if stopped != nil {
			return r.resume(ctx, *stopped)
		}
		return r.remove(ctx)
	default:
		return model.LandingResult{}, fmt.Errorf("%q is not merge, squash, remove or discard", order.Action)
	}
}

// readShown reads a worktree's state, and refuses it unless it is what was shown with a digest.
func (c *checkout) readShown(ctx context.Context, digest string) (*state, error) {
	s, err := c.readState(ctx)
	if err != nil || digest == "" || digest == s.digest() {
		return s, err
	}
	// What was shown was read with the filters off, which can give other trees for the same files.
	looked, err := c.repo.open(ctx, c.root, looking)
	if err != nil {
		return nil, err
	}
	defer looked.close()
	shown, err := looked.readState(ctx)
	if err == nil && shown.digest() != digest {
		err = ErrChanged
	}
	return s, err
}
