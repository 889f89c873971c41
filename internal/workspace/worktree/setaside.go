package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/workspace"
)

// reserveFolder makes a new private folder in the first of some parents that files can be renamed into from a folder.
// Only a rename tells whether one will work, so the new folder is itself made there and moved.
func reserveFolder(from, name string, parents ...string) (string, error) {
	made, err := os.MkdirTemp(from, ".agenttui-")
	if err != nil {
		return "", fmt.Errorf("make a folder for the ignored files: %w", err)
	}
	for _, parent := range parents {
		// One inside the worktree would go with it.
		if !filepath.IsAbs(parent) || strings.HasPrefix(workspace.FollowLinks(parent)+"/", from+"/") {
			continue
		}
		path := unusedPath(filepath.Join(parent, name))
		if err = cmp.Or(os.MkdirAll(parent, 0o700), os.Rename(made, path)); err == nil {
			return path, nil
		}
	}
	os.Remove(made)
	return "", fmt.Errorf("make a folder for the ignored files: %w", err)
}

func unusedPath(wanted string) string {
	path := wanted
	for n := 2; workspace.Exists(path); n++ {
		path = fmt.Sprint(wanted, "-", n)
	}
	return path
}

// moveContents moves all that is in a folder, but for some names, into another. It replaces nothing.
func moveContents(from, to string, except ...string) error {
	entries, err := os.ReadDir(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err = cmp.Or(err, os.MkdirAll(to, 0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		if !slices.Contains(except, entry.Name()) {
			err = errors.Join(err, rename(filepath.Join(from, entry.Name()), unusedPath(filepath.Join(to, entry.Name()))))
		}
	}
	return err
}

// moveBack moves what was set aside into a new checkout, in place of any file that is there.
func moveBack(from, to string) error {
	source, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if target, err := os.Lstat(to); err != nil || !target.IsDir() || !source.IsDir() {
		return rename(from, to)
	}
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		err = errors.Join(err, moveBack(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
	}
	if err != nil {
		return err
	}
	return os.Remove(from)
}

// rename can also move a read-only folder, such as Go's module cache has.
func rename(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil || !info.IsDir() || info.Mode()&0o200 != 0 {
		return os.Rename(from, to)
	}
	if err := cmp.Or(os.Chmod(from, info.Mode()|0o200), os.Rename(from, to)); err != nil {
		return err
	}
	return os.Chmod(to, info.Mode())
}
