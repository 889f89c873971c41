package worktree

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// snapshot is all that a checkout holds at one moment, as git objects.
type snapshot struct {
	// head is a commit. staged is the tree of the index, and work that of the files, untracked ones included.
	head, staged, work string
	// index is a temporary one that holds work.
	index string
	// loose are the files that differ from head in either tree, and unmerged those with conflicts.
	loose, unmerged []string
	// onlyStaged are the files whose staged change has since been deleted or undone on disk.
	onlyStaged []string
	// nested are the untracked repositories, whose files no tree can hold.
	nested []string
}

// snapshot leaves the checkout's own index as it is.
func (c *checkout) snapshot(ctx context.Context) (s snapshot, err error) {
	if s.head, err = c.head(ctx); err != nil {
		return s, err
	}
	if s.index, err = c.workingIndex(ctx); err != nil {
		return s, err
	}
	git := c.plumbing.withIndex(s.index)
	changed, err := diff(ctx, git, "diff-files")
	if err != nil {
		return s, err
	}
	untracked, err := git.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return s, err
	}
	s.nested = slices.DeleteFunc(slices.Clone(untracked), func(name string) bool { return !isFolder(name) })
	// An index with conflicts makes no tree, and all that is new in it is in the files too.
	if s.unmerged = changed.with("U"); len(s.unmerged) > 0 {
		s.staged, err = git.resolve(ctx, s.head+"^{tree}")
	} else {
		s.staged, err = git.text(ctx, "write-tree")
	}
	if err != nil {
		return s, err
	}
	// `git add` would look into each submodule, and run that submodule's filters.
	if s.work, err = stage(ctx, git, changed.with("D"), slices.Concat(changed.with("AMTU"), slices.DeleteFunc(untracked, isFolder))); err != nil {
		return s, err
	}
	inIndex, indexErr := diff(ctx, git, "diff-tree", s.head, s.staged)
	inFiles, filesErr := diff(ctx, git, "diff-tree", s.head, s.work)
	s.loose = slices.Concat(inIndex, inFiles).paths()
	if err = cmp.Or(indexErr, filesErr); err != nil || len(inIndex) == 0 {
		return s, err
	}
	s.onlyStaged, err = s.findOnlyStaged(ctx, git, inIndex, inFiles)
	return s, err
}

func (s snapshot) findOnlyStaged(ctx context.Context, git runner, inIndex, inFiles changes) ([]string, error) {
	// A file that was edited further, or moved, carries its staged change on.
	deleted, err := diff(ctx, git, "diff-tree", "--find-renames", "--diff-filter=D", s.staged, s.work)
	gone, undone := setOf(deleted.paths()), setOf(without(inIndex.with("MT"), inFiles.paths()))
	found := slices.DeleteFunc(inIndex.with("AMT"), func(name string) bool { return !gone[name] && !undone[name] })
	if err != nil || len(found) == 0 {
		return nil, err
	}
	// A landing that is killed after its commit leaves the index one commit behind, and that commit has those files.
	parent, err := git.resolve(ctx, s.head+"^")
	if parent == "" {
		return found, err
	}
	sinceParent, err := diff(ctx, git, "diff-tree", parent, s.staged)
	unique := setOf(sinceParent.paths())
	return slices.DeleteFunc(found, func(name string) bool { return !unique[name] }), err
}

func stage(ctx context.Context, git runner, deleted, changed []string) (tree string, err error) {
	if len(deleted) > 0 {
		err = git.withPaths(deleted).run(ctx, "update-index", "--force-remove", "-z", "--stdin")
	}
	if err == nil && len(changed) > 0 {
		err = git.withPaths(changed).run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	if err != nil {
		return "", err
	}
	return git.text(ctx, "write-tree")
}

// isFolder reports whether git has listed a name as that of a folder.
func isFolder(name string) bool { return strings.HasSuffix(name, "/") }

// workingIndex returns a copy of the index to compare the files with. With its filter turned off, a file
// that LFS or the like rewrites never matches what is stored, so one that has not been touched is taken as unchanged.
func (c *checkout) workingIndex(ctx context.Context) (string, error) {
	index, err := c.copyIndex(0)
	if err != nil || len(c.skippedFilters) == 0 {
		return index, err
	}
	git := c.plumbing.withIndex(index)
	changed, err := diff(ctx, git, "diff-files")
	if err != nil || len(changed) == 0 {
		return index, err
	}
	later, err := c.copyIndex(time.Hour)
	if err != nil {
		return "", err
	}
	touched, touchedErr := diff(ctx, git.withIndex(later), "diff-files")
	skipped, err := filtered(ctx, git, changed.with("M"), func(filter string) bool { return slices.Contains(c.skippedFilters, filter) })
	if err = cmp.Or(touchedErr, err); err != nil {
		return "", err
	}
	return index, git.withPaths(without(skipped, touched.paths())).run(ctx, "update-index", "--assume-unchanged", "-z", "--stdin")
}

// filtered returns the paths whose filter attribute matches.
func filtered(ctx context.Context, git runner, paths []string, matches func(filter string) bool) (found []string, err error) {
	attributes, err := git.withPaths(paths).text(ctx, "check-attr", "-z", "--stdin", "filter")
	for fields := range slices.Chunk(strings.Split(attributes, "\x00"), 3) { // the path, the attribute and its value
		if len(fields) == 3 && matches(fields[2]) {
			found = append(found, fields[0])
		}
	}
	return found, err
}

// uncommitted returns the tracked files that differ from HEAD, in the index or on disk.
func (c *checkout) uncommitted(ctx context.Context) ([]string, error) {
	index, err := c.workingIndex(ctx)
	if err != nil {
		return nil, err
	}
	git := c.plumbing.withIndex(index)
	if err := refresh(ctx, git); err != nil {
		return nil, err
	}
	staged, stagedErr := diff(ctx, git, "diff-index", "--cached", "HEAD", "--")
	// A submodule that has yet to follow the last landing is no work of the user's, and the next one leaves it alone.
	unstaged, err := diff(ctx, git, "diff-files", "--ignore-submodules=all")
	return slices.Concat(staged, unstaged).paths(), cmp.Or(stagedErr, err)
}

// ignored returns the ignored files and folders.
func (c *checkout) ignored(ctx context.Context) ([]string, error) {
	return c.plumbing.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--no-empty-directory")
}

// sameAs returns the files on disk that a tree holds exactly. It reads each, and believes no index.
func (c *checkout) sameAs(ctx context.Context, tree string) ([]string, error) {
	index, err := c.newIndex()
	if err != nil {
		return nil, err
	}
	git := c.plumbing.withIndex(index)
	if err := git.run(ctx, "read-tree", tree); err != nil {
		return nil, err
	}
	if err := refresh(ctx, git); err != nil {
		return nil, err
	}
	different, diffErr := diff(ctx, git, "diff-files")
	all, err := git.list(ctx, "ls-files", "-z")
	if err = cmp.Or(diffErr, err); err != nil {
		return nil, err
	}
	return without(all, different.paths()), nil
}

// refresh brings the sizes and times in an index up to date, so that a file that was only touched is not listed as changed.
func refresh(ctx context.Context, git runner) error {
	_, err := git.find(ctx, "update-index", "--unmerged", "--ignore-submodules", "--refresh")
	return err
}
