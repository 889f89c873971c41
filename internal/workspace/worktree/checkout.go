package worktree

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/git"
)

const maxGitFileBytes = 1 << 20

// access says what git may do in a checkout.
type access int

const (
	// looking runs no configured program, and writes objects to a temporary folder.
	looking access = iota
	changing
)

// checkout is one working tree, for the time of one operation.
type checkout struct {
	root, gitDir string
	repo         repository
	access       access
	// git runs hooks if the checkout is open for changing. plumbing never does, and is for a temporary index.
	git, plumbing runner
	// skippedFilters are configured, but turned off for looking.
	skippedFilters []string
	scratch        string
}

// openWorktree opens the linked worktree that contains a folder. The caller must close it.
func openWorktree(ctx context.Context, folder string, how access) (*checkout, error) {
	folder, err := existingFolder(folder)
	if err != nil {
		return nil, err
	}
	root, gitDir := workspace.Repository(folder)
	if gitDir == "" {
		return nil, fmt.Errorf("%s is not in a git repository", folder)
	}
	repo, err := findRepository(ctx, root)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(ctx, repo.git); err != nil {
		return nil, err
	}
	if !repo.isLinked(gitDir) {
		return nil, fmt.Errorf("%s is a repository's main checkout, not a linked worktree", root)
	}
	return repo.open(ctx, root, how)
}

// open opens the checkout whose top is root. The caller must close it.
func (r repository) open(ctx context.Context, root string, how access) (*checkout, error) {
	top, gitDir := workspace.Repository(root)
	if gitDir = workspace.FollowLinks(gitDir); top != root || gitDir != r.dir && !r.isLinked(gitDir) {
		return nil, fmt.Errorf("the checkout at %s is missing; run `git worktree prune` if it is gone for good", root)
	}
	scratch, err := os.MkdirTemp("", "agenttui-git-")
	if err != nil {
		return nil, fmt.Errorf("make a temporary folder: %w", err)
	}
	c := &checkout{root: root, gitDir: gitDir, repo: r, access: how, git: newRunner(root)}
	c.plumbing = c.git.withOptions("--work-tree="+root, "-c", "core.hooksPath="+os.DevNull, "-c", "core.fsmonitor=",
		"-c", "core.splitIndex=false", "-c", "core.ignoreStat=false", "-c", "core.safecrlf=false")
	if c.scratch, err = filepath.Abs(scratch); err == nil && how == looking {
		err = c.onlyLook(ctx)
	}
	if err != nil {
		os.RemoveAll(scratch)
		return nil, err
	}
	return c, nil
}

func (c *checkout) onlyLook(ctx context.Context) error {
	invocation, err := git.Looking(ctx, c.root)
	if err != nil {
		return err
	}
	objects := filepath.Join(c.scratch, "objects")
	err = cmp.Or(os.MkdirAll(filepath.Join(objects, "info"), 0o700),
		os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(filepath.Join(c.repo.dir, "objects")+"\n"), 0o600))
	if err != nil {
		return fmt.Errorf("make a temporary folder: %w", err)
	}
	c.git = runner{dir: c.root, options: invocation.Options, env: invocation.Env}.withEnv("GIT_OBJECT_DIRECTORY=" + objects)
	c.plumbing, c.skippedFilters = c.git, invocation.Filters
	return nil
}

func (c *checkout) close() { os.RemoveAll(c.scratch) }

func (c *checkout) path(name string) string { return filepath.Join(c.root, name) }

func (c *checkout) gitPath(name string) string { return filepath.Join(c.gitDir, name) }

// newIndex returns the path of a temporary index that does not exist yet.
func (c *checkout) newIndex() (string, error) {
	dir, err := os.MkdirTemp(c.scratch, "")
	if err != nil {
		return "", fmt.Errorf("make a temporary folder: %w", err)
	}
	return filepath.Join(dir, "index"), nil
}

// copyIndex returns the path of a copy of the index. Git reads any file that is as new as
// the index to be sure of it, so a copy that is dated later makes git go by sizes and times alone.
func (c *checkout) copyIndex(later time.Duration) (string, error) {
	path, err := c.newIndex()
	if err != nil {
		return "", err
	}
	source, info, err := safefile.Open(c.gitPath("index"))
	if err != nil {
		return "", fmt.Errorf("read the index of %s: %w", c.root, err)
	}
	defer source.Close()
	target, err := os.Create(path)
	if err == nil {
		_, err = io.Copy(target, source)
		err = cmp.Or(err, target.Close(), os.Chtimes(path, time.Time{}, info.ModTime().Add(later)))
	}
	if err != nil {
		return "", fmt.Errorf("copy the index: %w", err)
	}
	return path, nil
}

// unfinished names the git command that has stopped part of the way in the checkout, if any.
func (c *checkout) unfinished() string {
	for _, sign := range []struct{ file, command string }{
		{"rebase-merge", "rebase"}, {"rebase-apply/applying", "git am"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"sequencer", "cherry-pick or revert"}, {"BISECT_LOG", "bisect"},
	} {
		if workspace.Exists(c.gitPath(sign.file)) {
			return sign.command
		}
	}
	return ""
}
