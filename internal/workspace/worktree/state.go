package worktree

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/git"
	"github.com/agenttui/agenttui/model"
)

// state is how a worktree stands at one moment.
type state struct {
	snapshot
	tree *checkout
	// branch is empty for a detached HEAD.
	branch        string
	defaultBranch string
	base          base
	// others are the repository's other checkouts.
	others []listed
	// commits counts those whose work the base lacks.
	commits int
}

// readPlace fills in only the branch and the other checkouts, which a half-removed worktree still has.
func (c *checkout) readPlace(ctx context.Context) (*state, error) {
	all, err := listCheckouts(ctx, c.git)
	if err != nil {
		return nil, err
	}
	own := slices.IndexFunc(all, func(entry listed) bool { return entry.root == c.root })
	if own < 0 {
		return nil, fmt.Errorf("git does not list %s as a worktree; if it was moved, run `git worktree repair` in it", c.root)
	}
	s := &state{tree: c, branch: all[own].branch}
	s.others = slices.Delete(all, own, own+1)
	s.defaultBranch, err = git.DefaultBranch(ctx, c.root)
	return s, err
}

func (c *checkout) readState(ctx context.Context) (*state, error) {
	s, err := c.readPlace(ctx)
	if err != nil {
		return nil, err
	}
	if s.snapshot, err = c.snapshot(ctx); err != nil {
		return nil, err
	}
	if s.base, err = c.findBase(ctx, s.branch, s.defaultBranch); err != nil || s.base.name == "" {
		return s, err
	}
	trial, err := c.newTrial(ctx, s.base)
	if err != nil {
		return nil, err
	}
	s.commits, err = trial.lacking(ctx, s.head)
	return s, err
}

func (s *state) digest() string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{s.branch, s.head, s.staged, s.work, s.base.name, s.base.tip})))
}

// name is what a sentence calls the work.
func (s *state) name() string { return model.Landing{Branch: s.branch}.Name() }

func (s *state) isDefault() bool { return s.branch != "" && s.branch == s.defaultBranch }

func (s *state) landed() bool { return s.base.name != "" && s.commits == 0 && len(s.loose) == 0 }

// checkedOut returns the top of another checkout that has a branch, or "".
func checkedOut(checkouts []listed, branch string) string {
	for _, other := range checkouts {
		if branch != "" && other.branch == branch {
			return other.root
		}
	}
	return ""
}

// message returns the commit message to use if none is given: that of the only commit, if there is nothing else.
func (s *state) message(ctx context.Context) string {
	if s.commits == 1 && len(s.loose) == 0 {
		if own, _ := s.tree.git.text(ctx, "rev-list", "-1", "--no-commit-header", "--format=%B", s.head, "--"); strings.TrimSpace(own) != "" {
			return strings.TrimSpace(own)
		}
	}
	return "Add the work from " + s.name()
}

// checkLandable returns what, in the worktree itself, keeps its work from being landed.
func (s *state) checkLandable() error {
	switch command := s.tree.unfinished(); {
	case s.isDefault():
		return fmt.Errorf("the worktree is on %s, the default branch, so there is no branch to land it in", s.branch)
	case s.base.name == "" && s.branch == "":
		return errors.New("the worktree has no branch checked out, and there is no default branch to land it in")
	case s.base.name == "":
		return fmt.Errorf("%s has no base to land in; name one with `git config %s BRANCH`", s.branch, baseSetting(s.branch))
	case command != "":
		return fmt.Errorf("a %s is under way in the worktree; finish or abort it first", command)
	case len(s.unmerged) > 0:
		return fmt.Errorf("the worktree has unresolved conflicts in %s", named(s.unmerged))
	case len(s.onlyStaged) > 0:
		return fmt.Errorf("%s has staged changes that are no longer in its files (%s); `git restore` a file to land its change, or `git add` it to drop it",
			s.tree.root, named(s.onlyStaged))
	}
	return nil
}

// tryLanding returns what would stop the work, loose files included, from reaching the base now.
func (s *state) tryLanding(ctx context.Context) error {
	trial, err := s.tree.newTrial(ctx, s.base)
	if err == nil && s.tree.access == looking {
		// What a driver makes of a file is known only when the work is landed.
		trial, err = trial.withDrivers(ctx, true)
	}
	if err != nil {
		return err
	}
	work, err := commitTree(ctx, s.tree.plumbing, s.work, "loose work", s.head)
	if err != nil {
		return err
	}
	merged, err := trial.merge(ctx, work)
	root := checkedOut(s.others, s.base.name)
	if err != nil || root == "" {
		return err
	}
	changed, err := diff(ctx, s.tree.plumbing, "diff-tree", s.base.tip, merged)
	if err != nil {
		return err
	}
	target, err := s.tree.repo.open(ctx, root, s.tree.access)
	if err != nil {
		return err
	}
	defer target.close()
	return target.checkTarget(ctx, s.base, changed)
}

// checkRemovable returns what keeps the worktree from being removed or discarded.
func (s *state) checkRemovable() error {
	if err := s.tree.checkUnlocked(); err != nil {
		return err
	}
	if s.isDefault() {
		return fmt.Errorf("the worktree is on %s, the default branch", s.branch)
	}
	if other := checkedOut(s.others, s.branch); other != "" {
		return fmt.Errorf("%s is also checked out at %s", s.branch, other)
	}
	for _, other := range s.others {
		if strings.HasPrefix(other.root, s.tree.root+"/") && workspace.Exists(other.root) {
			return fmt.Errorf("another worktree, %s, lies inside this one", other.root)
		}
	}
	return nil
}

func (c *checkout) checkUnlocked() error {
	if lock := c.gitPath("locked"); workspace.Exists(lock) {
		reason := readGitFile(lock)
		if reason != "" {
			reason = " (" + reason + ")"
		}
		return fmt.Errorf("the worktree is locked%s; run `git worktree unlock .` in %s to allow this", reason, c.root)
	}
	return nil
}
