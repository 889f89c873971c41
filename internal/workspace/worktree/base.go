package worktree

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
)

// base is the local branch that work goes into, with its tip. It is zero if there is none.
type base struct{ name, tip string }

// findBase tries the base that was recorded, the branch that the reflog names, and then the default one.
func (c *checkout) findBase(ctx context.Context, branch, defaultBranch string) (base, error) {
	if branch == defaultBranch {
		return base{}, nil
	}
	for _, candidate := range []func() (string, error){
		func() (string, error) { return c.git.find(ctx, "config", "--get", baseSetting(branch)) },
		func() (string, error) { return c.madeFrom(ctx, branch), nil },
		func() (string, error) { return defaultBranch, nil },
	} {
		name, err := candidate()
		if err != nil {
			return base{}, err
		}
		if name == "" || name == branch {
			continue
		}
		if tip, err := c.tipOf(ctx, name); err != nil || tip != "" {
			return base{name, tip}, err
		}
	}
	return base{}, nil
}

// tipOf returns "" for anything but the exact name of a local branch, such as main~2.
func (c *checkout) tipOf(ctx context.Context, branch string) (string, error) {
	if c.git.run(ctx, "check-ref-format", branchPrefix+branch) != nil {
		return "", context.Cause(ctx)
	}
	return c.git.resolve(ctx, branchPrefix+branch)
}

func (c *checkout) head(ctx context.Context) (string, error) {
	commit, err := c.git.resolve(ctx, "HEAD")
	if commit == "" {
		return "", cmp.Or(err, fmt.Errorf("%s has no commit yet", c.root))
	}
	return commit, nil
}

// madeFrom returns the branch that the reflog says another was made from, or "".
func (c *checkout) madeFrom(ctx context.Context, branch string) string {
	entries := c.reflog(ctx, branchPrefix+branch)
	if len(entries) == 0 {
		return ""
	}
	first := entries[len(entries)-1]
	from, ok := strings.CutPrefix(first.subject, "branch: Created from ")
	if !ok {
		return ""
	}
	if from == "HEAD" {
		return c.mainBranchAt(ctx, first)
	}
	ref, _ := c.git.text(ctx, "rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", from)
	if onRemote, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
		_, name, _ := strings.Cut(onRemote, "/")
		return name
	}
	return strings.TrimPrefix(ref, branchPrefix)
}

// mainBranchAt returns the branch that the main checkout was on when a branch was made from its commit, or "".
// That is all there is to go on after a plain `git worktree add -b`.
func (c *checkout) mainBranchAt(ctx context.Context, made reflogEntry) string {
	ref, _ := c.git.text(ctx, "rev-parse", "--quiet", "--verify", "--symbolic-full-name", "main-worktree/HEAD")
	branch := strings.TrimPrefix(ref, branchPrefix)
	for _, entry := range c.reflog(ctx, "main-worktree/HEAD") {
		if entry.time <= made.time && entry.commit == made.commit {
			return branch
		}
		if entry.time < made.time {
			break
		}
		if moved, ok := strings.CutPrefix(entry.subject, "checkout: moving from "); ok {
			branch, _, _ = strings.Cut(moved, " ")
		}
	}
	return ""
}

type reflogEntry struct {
	commit, subject string
	time            int64
}

// reflog returns a ref's entries from the newest back, or none if they cannot be read.
func (c *checkout) reflog(ctx context.Context, ref string) (entries []reflogEntry) {
	lines, _ := c.git.list(ctx, "log", "--walk-reflogs", "-z", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", ref, "--")
	for _, line := range lines {
		if fields := strings.SplitN(line, " ", 3); len(fields) == 3 {
			_, date, _ := strings.Cut(fields[1], "@{")
			time, _ := strconv.ParseInt(strings.TrimSuffix(date, "}"), 10, 64)
			entries = append(entries, reflogEntry{fields[0], fields[2], time})
		}
	}
	return entries
}
