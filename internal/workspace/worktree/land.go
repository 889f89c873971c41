package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
	"github.com/agenttui/agenttui/model"
)

// maxTries is how often a landing starts again on a base that has moved meanwhile.
const maxTries = 3

// lander merges or squashes one worktree's work into its base.
type lander struct {
	*state
	squash bool
	// given is the order's message, and fallback the one for when it has none.
	given, fallback string
	progress        Progress
	notes           []string
}

func land(ctx context.Context, tree *checkout, order model.LandingOrder, progress Progress) (model.LandingResult, error) {
	s, err := tree.readShown(ctx, order.Digest)
	if err != nil {
		return model.LandingResult{}, err
	}
	if err := s.checkLandable(); err != nil {
		return model.LandingResult{}, err
	}
	l := &lander{state: s, squash: order.Action == model.LandingSquash, given: strings.TrimSpace(order.Message), fallback: s.message(ctx), progress: progress}
	tip, err := l.land(ctx)
	if err != nil {
		return model.LandingResult{}, fmt.Errorf("%w\nThe work is still in %s, on %s.", err, tree.root, s.name()) //nolint:revive,staticcheck // it follows lines of a hook's output
	}
	if len(s.nested) > 0 {
		l.note("Left out %s: a repository inside another is not committed.", named(s.nested))
	}
	return model.LandingResult{Commit: tip, Notes: l.notes}, nil
}

func (l *lander) note(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

func (l *lander) land(ctx context.Context) (tip string, err error) {
	if !l.landed() {
		if err := l.tryLanding(ctx); err != nil {
			return "", err
		}
		if err := l.commitLoose(ctx); err != nil {
			return "", err
		}
	}
	for range maxTries {
		if tip, err = l.mergeOnce(ctx); !errors.Is(err, errBaseMoved) {
			return tip, err
		}
	}
	return "", fmt.Errorf("%s keeps moving, so nothing was merged; try again", l.base.name)
}

// commitLoose commits from a temporary index, so that a hook which refuses leaves staged what was staged, and no more.
func (l *lander) commitLoose(ctx context.Context) error {
	if len(l.loose) == 0 {
		return nil
	}
	git := l.tree.git
	changed, err := diff(ctx, l.tree.plumbing, "diff-tree", l.head, l.work)
	if err != nil {
		return err
	}
	if len(changed) > 0 {
		report(l.progress, "committing "+count(len(changed), "file"))
		err = git.withIndex(l.index).withInput(cmp.Or(l.given, l.fallback)).run(ctx, "commit", "--quiet", "--file=-")
		l.note("Committed %s on %s.", count(len(changed), "file"), l.name())
	}
	ctx, cancel := undoing(ctx)
	defer cancel()
	// Git may have been stopped after it made the commit, and the index must then follow all the same.
	if head, headErr := l.tree.head(ctx); err != nil && (headErr != nil || head == l.head) {
		return err
	}
	return errors.Join(err, git.run(ctx, "reset", "--quiet", "--", "."))
}

// mergeOnce reads both sides afresh, since a hook may have changed the work, and anyone the base.
func (l *lander) mergeOnce(ctx context.Context) (string, error) {
	report(l.progress, "merging into "+l.base.name)
	head, headErr := l.tree.head(ctx)
	tip, tipErr := l.tree.tipOf(ctx, l.base.name)
	others, listErr := listCheckouts(ctx, l.tree.git)
	if err := cmp.Or(headErr, tipErr, listErr); err != nil || tip == "" {
		return "", cmp.Or(err, fmt.Errorf("the branch %s no longer exists", l.base.name))
	}
	l.head, l.base.tip = head, tip
	trial, err := l.tree.newTrial(ctx, l.base)
	if err != nil {
		return "", err
	}
	if l.commits, err = trial.lacking(ctx, head); err != nil || l.commits == 0 {
		l.note("%s already has all the work of %s.", l.base.name, l.name())
		return tip, err
	}
	// Hooks run where `git merge` would have been typed.
	at := l.tree
	if root := checkedOut(others, l.base.name); root != "" {
		if at, err = l.tree.repo.open(ctx, root, changing); err != nil {
			return "", err
		}
		defer at.close()
	}
	commit, err := l.result(ctx, trial, at)
	if err != nil {
		return "", err
	}
	return commit, l.moveBase(ctx, commit, at)
}

// result returns the commit that the base is to move to.
func (l *lander) result(ctx context.Context, trial trial, at *checkout) (string, error) {
	if !l.squash && isAncestor(ctx, l.tree.git, l.base.tip, l.head) {
		return l.head, nil
	}
	tree, err := trial.merge(ctx, l.head)
	if err != nil {
		return "", err
	}
	if l.squash {
		commit, err := at.commitAsUser(ctx, tree, cmp.Or(l.given, l.fallback), "-p", l.base.tip)
		if err != nil {
			return "", err
		}
		return commit, gitrecord.AddSquash(l.tree.gitDir, gitrecord.Squash{Head: gitrecord.Hash(l.head), Commit: gitrecord.Hash(commit)})
	}
	if err := at.runHook(ctx, "pre-merge-commit"); err != nil {
		return "", err
	}
	return at.commitAsUser(ctx, tree, cmp.Or(l.given, "Merge "+l.name()+" into "+l.base.name), "-p", l.base.tip, "-p", l.head)
}

func (l *lander) moveBase(ctx context.Context, commit string, at *checkout) error {
	m := move{Branch: l.base.name, From: gitrecord.Hash(l.base.tip), To: gitrecord.Hash(commit)}
	reason, where := "agenttui: land "+l.name(), ""
	var err error
	if at == l.tree {
		err = at.git.run(ctx, "update-ref", "-m", reason, branchPrefix+m.Branch, commit, l.base.tip)
	} else {
		report(l.progress, "updating "+at.root)
		err, where = at.moveWithFiles(ctx, m, reason), " in "+at.root
	}
	if err = m.outcome(ctx, at.git, err); err != nil {
		return err
	}
	verb, squashed := "Merged", "0"
	if l.squash {
		verb, squashed = "Squashed", "1"
	}
	l.note("%s %s of %s into %s, which is now at %s%s.", verb, count(l.commits, "commit"), l.name(), l.base.name, short(commit), where)
	if at != l.tree {
		if err := at.runHook(ctx, "post-merge", squashed); err != nil {
			l.note("The work is landed, but %v.", err)
		}
	}
	return nil
}

// commitAsUser makes a commit that is on no branch yet, with the user's identity, signing and commit-msg hook.
func (c *checkout) commitAsUser(ctx context.Context, tree, message string, options ...string) (string, error) {
	file := filepath.Join(c.scratch, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(message+"\n"), 0o600); err != nil {
		return "", fmt.Errorf("write the commit message: %w", err)
	}
	if err := c.runHook(ctx, "commit-msg", file); err != nil {
		return "", err
	}
	// Unlike `git commit`, commit-tree does not read this setting.
	sign, err := c.git.find(ctx, "config", "--type=bool", "--get", "commit.gpgSign")
	if err != nil {
		return "", err
	}
	if sign == "true" {
		options = append(options, "--gpg-sign")
	}
	return c.git.text(ctx, append([]string{"commit-tree", tree, "-F", file}, options...)...)
}

func (c *checkout) runHook(ctx context.Context, name string, args ...string) error {
	err := c.git.run(ctx, append([]string{"hook", "run", "--ignore-missing", name, "--"}, args...)...)
	if exit, ok := errors.AsType[*exitError](err); ok {
		return fmt.Errorf("the %s hook failed: %s", name, exit.reason)
	} else if err != nil {
		return fmt.Errorf("the %s hook was stopped: %w", name, err)
	}
	return nil
}
