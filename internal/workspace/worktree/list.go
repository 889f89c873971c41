package worktree

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/internal/workspace"
)

// listed is a checkout as git lists it.
type listed struct {
	// branch is also the one that a rebase or a bisect will return to.
	root, branch string
}

// listCheckouts returns a repository's checkouts, whether or not their folders are still there.
func listCheckouts(ctx context.Context, git runner) ([]listed, error) {
	lines, err := git.list(ctx, "worktree", "list", "--porcelain", "-z")
	var all []listed
	for _, line := range lines {
		switch key, value, _ := strings.Cut(line, " "); {
		case key == "worktree":
			all = append(all, listed{root: workspace.FollowLinks(value)})
		case len(all) == 0:
		case key == "bare":
			all = all[:len(all)-1]
		case key == "branch":
			all[len(all)-1].branch = strings.TrimPrefix(value, branchPrefix)
		case key == "detached":
			all[len(all)-1].branch = branchLeft(all[len(all)-1].root)
		}
	}
	// For a submodule, git lists its own folder in place of the main checkout.
	if len(all) > 0 && workspace.Exists(filepath.Join(all[0].root, "objects")) && !workspace.Exists(filepath.Join(all[0].root, ".git")) {
		if top, err := newRunner(all[0].root).text(ctx, "rev-parse", "--show-toplevel"); err == nil {
			all[0].root = top
		}
	}
	return all, err
}

// branchLeft returns the branch that a checkout is rebasing or bisecting, if any.
func branchLeft(root string) string {
	top, gitDir := workspace.Repository(root)
	if top != root || gitDir == "" {
		return ""
	}
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name"} {
		if branch, ok := strings.CutPrefix(readGitFile(filepath.Join(gitDir, file)), branchPrefix); ok {
			return branch
		}
	}
	return readGitFile(filepath.Join(gitDir, "BISECT_START"))
}

// readGitFile is empty for a file that cannot be read.
func readGitFile(path string) string {
	data, _ := safefile.ReadFile(path, maxGitFileBytes)
	return strings.TrimSpace(string(data))
}
