package worktree

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
	"github.com/agenttui/agenttui/model"
)

const (
	inspectTime = time.Minute
	maxIgnored  = 20
)

// Inspect says how the linked worktree that contains a folder stands. It only looks: it takes
// no lock, changes no tree, index or ref, and runs none of the repository's configured programs.
func Inspect(ctx context.Context, dir string) (model.Landing, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, inspectTime, errors.New("git took too long, and was stopped"))
	defer cancel()
	tree, err := openWorktree(ctx, dir, looking)
	if err != nil {
		return model.Landing{}, err
	}
	defer tree.close()
	if stopped, err := gitrecord.Read[removal](tree.gitPath(removalFile)); err != nil {
		return model.Landing{}, err
	} else if stopped != nil {
		return model.Landing{Worktree: tree.root, Branch: stopped.Branch, Base: stopped.Base, CannotLand: stopped.unfinished(), Digest: string(stopped.Tree)}, nil
	}
	s, err := tree.readState(ctx)
	if err != nil {
		return model.Landing{}, err
	}
	ignored, err := tree.ignored(ctx)
	if err != nil {
		return model.Landing{}, err
	}
	ignored = slices.Concat(s.nested, ignored)
	landing := model.Landing{
		Worktree: tree.root, Branch: s.branch, Base: s.base.name,
		Commits: s.commits, Loose: len(s.loose), Message: s.message(ctx), Ignored: ignored[:min(len(ignored), maxIgnored)], Digest: s.digest(),
	}
	if err := s.checkRemovable(); err != nil {
		landing.CannotRemove = err.Error()
	}
	if err = s.checkLandable(); err == nil {
		if landing.Landed = s.landed(); !landing.Landed {
			err = s.tryLanding(ctx)
		}
	}
	if err != nil {
		landing.CannotLand = err.Error()
		if conflict, ok := errors.AsType[*ConflictError](err); ok {
			landing.Conflicts = conflict.Files
		}
	}
	return landing, context.Cause(ctx)
}
