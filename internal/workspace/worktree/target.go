package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
)

// checkTarget returns what keeps the checkout that has the base from taking some changes.
// If it is open for changing, it first takes back what a killed landing left there.
func (c *checkout) checkTarget(ctx context.Context, into base, incoming changes) error {
	if command := c.unfinished(); command != "" {
		return fmt.Errorf("a %s is under way in %s, which has %s; finish or abort it first", command, c.root, into.name)
	}
	if c.access == changing {
		if err := c.settleMove(ctx); err != nil {
			return err
		}
	}
	leftOver, leftErr := c.leftByMove(ctx)
	dirty, dirtyErr := c.uncommitted(ctx)
	inTheWay, err := c.inTheWay(ctx, incoming)
	if err = cmp.Or(leftErr, dirtyErr, err); err != nil {
		return err
	}
	if dirty = without(dirty, leftOver.paths()); len(dirty) > 0 {
		return fmt.Errorf("%s has uncommitted changes in %s (%s); commit or stash them first", into.name, c.root, named(dirty))
	}
	if inTheWay = without(inTheWay, leftOver.paths()); len(inTheWay) > 0 {
		return fmt.Errorf("landing would overwrite untracked or ignored files in %s (%s); move them first", c.root, named(inTheWay))
	}
	return nil
}

// inTheWay returns the files that are not tracked, and lie where changes would add one. Git would overwrite those that it ignores.
func (c *checkout) inTheWay(ctx context.Context, incoming changes) (found []string, err error) {
	deleted := setOf(incoming.with("D"))
	for _, name := range incoming.with("AT") {
		at, isDir := c.firstObstacle(name)
		switch {
		case at == "", deleted[at]:
		case isDir:
			inside, listErr := c.plumbing.withEnv("GIT_LITERAL_PATHSPECS=1").list(ctx, "ls-files", "-z", "--others", "--", at)
			found, err = append(found, inside...), errors.Join(err, listErr)
		case !slices.Contains(incoming, change{"T", at}):
			found = append(found, at)
		}
	}
	return slices.Compact(found), err
}

// firstObstacle returns what is at a path already, or else the file or link that stands where one of its folders should.
func (c *checkout) firstObstacle(name string) (at string, isDir bool) {
	for part := range strings.SplitSeq(name, "/") {
		at = path.Join(at, part)
		if info, err := os.Lstat(c.path(at)); err != nil {
			return "", false
		} else if !info.IsDir() {
			return at, false
		}
	}
	return at, true
}
