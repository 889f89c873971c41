// Package worktree makes git worktrees, lands their work, removes them and brings them back.
//
// Whatever stops an operation, no commit or file is lost. A merge is worked out before any
// tree is touched, a branch moves only from the commit that was tested, and a file is deleted
// only if git holds the same one. A step that cannot be made in one move first leaves a record
// in git's folder, from which the next operation finishes it or takes it back.
//
// Errors and notes quote file names and what hooks print, so they must be sanitised for a terminal.
package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/sys/flock"
	"github.com/agenttui/agenttui/internal/workspace"
)

const (
	branchPrefix = "refs/heads/"
	// undoTime limits the clearing up after a failure, which a cancel does not stop.
	undoTime = time.Minute
)

// Progress is told of each step as it starts. It may be nil.
type Progress = func(step string)

func report(progress Progress, step string) {
	if progress != nil {
		progress(step)
	}
}

// repository is what all of a project's checkouts share.
type repository struct {
	// dir is git's common folder.
	dir string
	// git runs in the folder that the repository was found from.
	git runner
}

func findRepository(ctx context.Context, folder string) (repository, error) {
	folder, err := existingFolder(folder)
	if err != nil {
		return repository{}, err
	}
	git := newRunner(folder)
	dir, err := git.withEnv("LC_ALL=C").text(ctx, "rev-parse", "--git-common-dir")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return repository{}, fmt.Errorf("%s is not in a git repository", folder)
	} else if err != nil {
		return repository{}, err
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(folder, dir)
	}
	return repository{workspace.FollowLinks(dir), git}, nil
}

// existingFolder returns a folder's path with links followed.
func existingFolder(folder string) (string, error) {
	if workspace.Sealed() {
		return "", errors.New("a replay reads no folder")
	}
	if !filepath.IsAbs(folder) {
		return "", fmt.Errorf("the folder %q is not an absolute path", folder)
	}
	info, err := os.Stat(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the folder %s does not exist", folder)
	case err != nil:
		return "", fmt.Errorf("the folder cannot be read: %w", err)
	case !info.IsDir():
		return "", fmt.Errorf("%s is not a folder", folder)
	}
	return workspace.FollowLinks(folder), nil
}

// home returns the main checkout, or a bare repository's own folder.
func (r repository) home() string {
	if name := filepath.Base(r.dir); name == ".git" || name == ".bare" {
		return filepath.Dir(r.dir)
	}
	// A submodule keeps its git folder inside that of the project above it.
	if root, gitDir := workspace.Repository(r.git.dir); workspace.FollowLinks(gitDir) == r.dir {
		return root
	}
	return r.dir
}

func (r repository) name() string { return strings.TrimSuffix(filepath.Base(r.home()), ".git") }

// lock waits until no other operation, in any process, is changing the repository.
// It locks the folder itself, so a killed process leaves nothing behind.
func (r repository) lock(ctx context.Context, progress Progress) (unlock func(), err error) {
	folder, err := os.Open(r.dir)
	if err != nil {
		return nil, fmt.Errorf("lock the repository: %w", err)
	}
	// Where the file system has no such locks, git's own still keep each step whole.
	if err := flock.Wait(ctx, folder, func() { report(progress, "waiting for other work in "+r.name()) }); err != nil && ctx.Err() != nil {
		folder.Close()
		return nil, context.Cause(ctx)
	}
	return func() { flock.Release(folder) }, nil
}

// deleteBranch deletes a branch and its settings, unless it has moved from a commit.
func (r repository) deleteBranch(ctx context.Context, branch, commit string) error {
	tip, err := r.git.resolve(ctx, branchPrefix+branch)
	if tip != "" {
		err = r.git.run(ctx, "update-ref", "-d", branchPrefix+branch, commit)
	}
	if err == nil {
		_ = r.git.run(ctx, "config", "--local", "--remove-section", "branch."+branch) // it may have none
	}
	return err
}

// undoing returns a context for clearing up, which outlasts a cancel.
func undoing(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), undoTime)
}

// folderName turns a branch's name into one part of a path.
func folderName(branch string) string {
	return cmp.Or(strings.ReplaceAll(branch, "/", "-"), "detached")
}

// baseSetting names the setting that holds the branch which another was made from.
func baseSetting(branch string) string { return "branch." + branch + ".agenttui-base" }
