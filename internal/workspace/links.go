package workspace

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks ends a loop of links.
const maxLinks = 8

// Exists reports whether there is anything at a path, even a dangling link.
func Exists(path string) bool {
	if sealed.Load() {
		return false
	}
	_, err := os.Lstat(path)
	return err == nil
}

// List returns the names in a folder, in order, or as many as can be read.
func List(folder string) (names []string) {
	if sealed.Load() {
		return nil
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Walk yields the path of all that lies below a folder, and whether it is a link.
// It follows no link, and stays out of git's own folder.
func Walk(folder string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		if sealed.Load() {
			return
		}
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // what cannot be read is left out
			switch {
			case err != nil || entry.Name() == ".git" && entry.IsDir():
				return fs.SkipDir
			case !yield(path, entry.Type() == fs.ModeSymlink):
				return fs.SkipAll
			default:
				return nil
			}
		})
	}
}

// FollowLinks resolves an absolute path, the end of which need not exist. A
// dangling link is followed too, since a write through it creates its target.
func FollowLinks(path string) string {
	if sealed.Load() {
		return filepath.Clean(path)
	}
	for range maxLinks {
		resolved, rest := resolveExisting(path)
		if rest == "" {
			return resolved
		}
		next, rest, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/")
		target, err := os.Readlink(filepath.Join(resolved, next))
		if err != nil {
			return filepath.Join(resolved, next, rest)
		}
		if path = target + "/" + rest; !filepath.IsAbs(target) {
			path = resolved + "/" + path
		}
	}
	return filepath.Clean(path)
}

// resolveExisting resolves as much of an absolute path as exists, and returns the rest.
func resolveExisting(path string) (resolved, rest string) {
	end := existingLength(path)
	resolved, err := filepath.EvalSymlinks(strings.TrimSuffix(path[:end], "/"))
	if err != nil || end == 1 {
		return "/", path
	}
	return resolved, path[end:]
}

// existingLength returns how long the start of a path is that leads to something.
func existingLength(path string) (end int) {
	// Most paths exist, or lack only their last part.
	for _, start := range []string{path, path[:strings.LastIndexByte(path, '/')+1]} {
		if _, err := os.Stat(start); err == nil {
			return len(start)
		}
	}
	for part := range strings.SplitAfterSeq(path, "/") {
		if part != "/" && part != "./" {
			if _, err := os.Stat(path[:end] + strings.TrimSuffix(part, "/")); err != nil {
				break
			}
		}
		end += len(part)
	}
	return end
}
