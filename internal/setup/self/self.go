// Package self chooses the path by which this program is run again later: by a
// hook, as the bridge, or in a new window.
//
// A package manager keeps each version in a folder of its own, and deletes it
// after an upgrade. What it keeps is a link, or a shim: a small program that
// runs the current version.
package self

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agenttui/agenttui/internal/setup/settings"
)

// PrintFlag is the flag of `agenttui bridge` that prints the file which runs, to show where a shim leads.
const PrintFlag = "print-program"

const shimTimeout = 5 * time.Second

// paths is worked out once, since after an upgrade no link leads to this program any more.
var paths = sync.OnceValues(func() ([]string, error) {
	file, err := os.Executable()
	if err == nil {
		file, err = filepath.Abs(file)
	}
	if err != nil {
		return nil, fmt.Errorf("find this program: %w", err)
	}
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		file = resolved // macOS gives the link that was run
	}
	p := program{file: file, startedAs: os.Args[0], getenv: os.Getenv}
	return slices.Concat([]string{p.lastingPath(), file}, p.onPath()), nil
})

// Path returns the path that is likeliest to lead to agenttui after an upgrade.
// A program that runs for long should first call it as it starts.
func Path() (string, error) {
	known, err := paths()
	if err != nil {
		return "", err
	}
	// The first choice can go too, as when one package manager takes over from another.
	if at := slices.IndexFunc(known, isProgram); at >= 0 {
		return known[at], nil
	}
	return "", fmt.Errorf("%s has been removed, and no other agenttui is on the PATH", known[0])
}

// IsVersioned reports whether a path seems to name one version of the program.
func IsVersioned(path string) bool { return versionsIn(path, os.Getenv("HOME")) > 0 }

// lastingPath returns the path with the fewest versions in it, among those that
// lead to the program. Of equals it takes a link, since a shim slows every hook.
func (p program) lastingPath() string {
	versions := func(path string) int { return versionsIn(path, p.getenv("HOME")) }
	candidates := p.onPath()
	if path, found := p.startingLink(); found {
		candidates = slices.Insert(candidates, 0, path)
	}
	if versions(p.file) > 0 {
		candidates = append(candidates, p.offPath()...)
	}
	candidates = slices.DeleteFunc(candidates, func(path string) bool { return !isProgram(path) })
	slices.SortStableFunc(candidates, func(a, b string) int { return versions(a) - versions(b) })

	best := p.file
	if at := slices.IndexFunc(candidates, p.isReachedBy); at >= 0 {
		best = candidates[at]
	}
	for _, path := range candidates {
		if versions(path) < versions(best) && p.isRunBy(path) {
			return path
		}
	}
	return best
}

func (p program) isReachedBy(path string) bool { return settings.IsSameFile(path, p.file) }

// isRunBy reports whether a path is a shim for this very file, and not another
// copy. It asks outside any project, since a shim may know a version only in one.
func (p program) isRunBy(path string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), shimTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "bridge", "--"+PrintFlag)
	cmd.Dir, cmd.WaitDelay = "/", time.Second
	printed, err := cmd.Output()
	return err == nil && p.isReachedBy(strings.TrimSuffix(string(printed), "\n"))
}

func isProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

// versionMark matches a number that stands alone, as in 1.0.2, v3 and snap's x1, a commit, or Nix's hash.
var versionMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b([vx]?\d+|[0-9a-f]{7,}|[0-9a-z]{32})\b`)
})

// versionsIn counts the parts of a path that look like a version. The user's home is none, whatever it is called.
func versionsIn(path, home string) int {
	count := 0
	for part := range strings.SplitSeq(strings.TrimPrefix(path, filepath.Clean(home)+"/"), "/") {
		if versionMark().MatchString(part) {
			count++
		}
	}
	return count
}
