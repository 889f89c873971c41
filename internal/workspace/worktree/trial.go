package worktree

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
)

// ConflictError says that work does not merge into its base. Nothing was merged.
type ConflictError struct {
	Base  string
	Files []string
}

func (e *ConflictError) Error() string {
	if len(e.Files) == 0 {
		return "the work conflicts with " + e.Base
	}
	return "the work conflicts with " + e.Base + " in " + named(e.Files)
}

// trial merges work into one commit of a base without touching any tree.
type trial struct {
	git  runner
	base base
	// ours stands for the base. After a squash it has the squashed commits as parents too, so that they are not merged again.
	ours string
}

func (c *checkout) newTrial(ctx context.Context, into base) (trial, error) {
	t := trial{git: c.plumbing, base: into, ours: into.tip}
	squash, err := gitrecord.LastSquash(c.gitDir, func(s gitrecord.Squash) bool {
		return isAncestor(ctx, t.git, string(s.Commit), into.tip) && isAncestor(ctx, t.git, string(s.Head), "HEAD")
	})
	if squash != nil {
		t.ours, err = commitTree(ctx, t.git, into.tip+"^{tree}", "squashed", into.tip, string(squash.Head))
	}
	return t, err
}

// withDrivers stands a shell's true or false in for each of the configured merge drivers.
func (t trial) withDrivers(ctx context.Context, succeed bool) (trial, error) {
	keys, err := t.git.list(ctx, "config", "-z", "--name-only", "--get-regexp", `^merge\..*\.driver$`)
	if isNo(err) {
		return t, nil
	}
	t.git = t.git.withEnv("AGENTTUI_DRIVER=" + strconv.FormatBool(succeed))
	for _, key := range keys {
		t.git = t.git.withOptions("--config-env=" + key + "=AGENTTUI_DRIVER")
	}
	return t, err
}

// merge returns the tree that merging a commit gives, or a [ConflictError].
func (t trial) merge(ctx context.Context, commit string) (tree string, err error) {
	out, err := t.git.list(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", t.ours, commit)
	switch {
	case len(out) > 0 && err == nil:
		return out[0], nil
	case len(out) > 0 && isNo(err):
		return "", &ConflictError{t.base.name, out[1:]}
	case err == nil:
		err = errors.New("git printed nothing")
	}
	return "", fmt.Errorf("the merge into %s cannot be worked out: %w", t.base.name, err)
}

// lacking counts the commits whose work the base does not have. It is 0 after a squash, by anyone.
func (t trial) lacking(ctx context.Context, head string) (int, error) {
	out, err := t.git.text(ctx, "rev-list", "--count", head, "^"+t.ours, "--")
	commits, _ := strconv.Atoi(out)
	if err != nil || commits == 0 {
		return 0, err
	}
	// A driver may settle a conflict by dropping the branch's side.
	if t, err = t.withDrivers(ctx, false); err != nil {
		return 0, err
	}
	tree, err := t.git.resolve(ctx, t.base.tip+"^{tree}")
	if merged, _ := t.merge(ctx, head); merged != "" && merged == tree {
		return 0, nil
	}
	return commits, err
}

// isAncestor is false, too, for a commit that no longer exists.
func isAncestor(ctx context.Context, git runner, older, newer string) bool {
	return git.run(ctx, "merge-base", "--is-ancestor", older, newer) == nil
}

// commitTree makes a commit of agenttui's own, which needs no identity or key and never joins a branch.
func commitTree(ctx context.Context, git runner, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	git = git.withEnv("GIT_AUTHOR_NAME=agenttui", "GIT_AUTHOR_EMAIL=agenttui@localhost", "GIT_COMMITTER_NAME=agenttui", "GIT_COMMITTER_EMAIL=agenttui@localhost")
	return git.withInput(message).text(ctx, args...)
}

// checkVersion refuses a git that has no `merge-tree --write-tree`.
func checkVersion(ctx context.Context, git runner) error {
	out, err := git.text(ctx, "version")
	version := strings.TrimPrefix(out, "git version ")
	var major, minor int
	if n, _ := fmt.Sscanf(version, "%d.%d", &major, &minor); n == 2 && (major < 2 || major == 2 && minor < 38) {
		return fmt.Errorf("landing needs git 2.38 or later, and this is %s", version)
	}
	return err
}
