package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agenttui/agenttui/internal/sys/safefile"
)

const includeFile = ".worktreeinclude"

// copyIncluded copies the files that git ignores and .worktreeinclude lists from one checkout to another.
func copyIncluded(ctx context.Context, from, to string, progress Progress) error {
	names, err := included(ctx, from)
	if err != nil || len(names) == 0 {
		return err
	}
	report(progress, "copying what "+includeFile+" lists")
	// No link that the new tree has checked out can lead a write outside it.
	root, err := os.OpenRoot(to)
	if err != nil {
		return fmt.Errorf("open the worktree: %w", err)
	}
	defer root.Close()
	for _, name := range names {
		// What is there already was checked out, or made by a hook.
		if err := copyFile(filepath.Join(from, name), root, name); err != nil && !errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("copy %s, which %s lists: %w", filepath.Clean(name), includeFile, err)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return nil
}

func included(ctx context.Context, root string) ([]string, error) {
	if info, err := os.Stat(filepath.Join(root, includeFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("read %s: %w", includeFile, cmp.Or(err, safefile.ErrSpecial))
	}
	git := newRunner(root)
	listed, err := git.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
	if err != nil {
		return nil, err
	}
	for i, name := range listed {
		listed[i] = "./" + name // a leading colon would be read as a pattern's options
	}
	ignored, err := git.withPaths(listed).list(ctx, "check-ignore", "-z", "--stdin")
	if isNo(err) {
		return nil, nil
	}
	return ignored, err
}

// copyFile copies a file with its permissions, or a link as a link. It passes over a repository, which git lists as a folder.
func copyFile(path string, root *os.Root, name string) error {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if target, err := os.Readlink(path); err == nil {
		return root.Symlink(target, name)
	}
	source, _, err := safefile.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
