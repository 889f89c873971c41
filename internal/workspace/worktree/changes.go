package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// maxNamed is how many files a sentence names.
const maxNamed = 5

// change is a path with git's letter for what happened to it, such as A, D or M.
type change struct{ status, path string }

type changes []change

// diff runs one of git's plumbing commands for diffs.
func diff(ctx context.Context, git runner, command string, args ...string) (found changes, err error) {
	fields, err := git.list(ctx, append([]string{command, "-r", "-z", "--name-status", "--no-renames", "--ignore-submodules=dirty"}, args...)...)
	for i := 0; i+1 < len(fields); i += 2 {
		found = append(found, change{fields[i], fields[i+1]})
	}
	return found, err
}

// with returns the paths whose status is one of some letters, in order and once each.
func (c changes) with(letters string) (paths []string) {
	for _, changed := range c {
		if strings.Contains(letters, changed.status) {
			paths = append(paths, changed.path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (c changes) paths() []string { return c.with("ADMTUX") }

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

func without(paths, unwanted []string) []string {
	set := setOf(unwanted)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return set[path] })
}

// named lists the first of some files for a sentence.
func named(files []string) string {
	if len(files) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(files[:maxNamed], ", "), len(files)-maxNamed)
	}
	return strings.Join(files, ", ")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func short(commit string) string { return commit[:min(len(commit), 10)] }
