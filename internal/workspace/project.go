// Package workspace reads the folders that agents work in: the project and the
// branch that a folder belongs to, where a path leads, and what a change would
// do to a file. It starts no process; that is left to package git below it.
package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	maxGitFileBytes = 8 << 10
	shortHashLength = 7
)

// Describe returns a folder's Project, Branch and Worktree. Outside a
// repository the project is the folder's own name. With no branch checked out,
// Branch is the start of the commit's hash.
func Describe(cwd string) model.Facts {
	if cwd == "" {
		return model.Facts{}
	}
	root, gitDir := find(cwd)
	facts := model.Facts{Project: filepath.Base(root)}
	if gitDir == "" {
		return facts
	}
	facts.Branch = branch(firstLine(filepath.Join(gitDir, "HEAD")))
	if common := firstLine(filepath.Join(gitDir, "commondir")); common != "" {
		facts.Project, facts.Worktree = repositoryName(resolve(gitDir, common)), filepath.Base(root)
	}
	return facts
}

// Root returns the top of the working tree that contains cwd, or else cwd itself.
func Root(cwd string) string {
	root, _ := find(cwd)
	return root
}

// Repository returns the top of the working tree that contains cwd, and git's
// folder for that tree. Outside a repository the second is empty.
func Repository(cwd string) (root, gitDir string) { return find(cwd) }

// MainRoot returns the top of the main checkout, with links followed, if root is
// the top of one of its worktrees. For a bare repository that is its own folder.
func MainRoot(root string) string {
	_, gitDir := find(root)
	if gitDir == "" {
		return ""
	}
	common := firstLine(filepath.Join(gitDir, "commondir"))
	if common == "" {
		return ""
	}
	main := FollowLinks(resolve(gitDir, common))
	if name := filepath.Base(main); name == ".git" || name == ".bare" {
		return filepath.Dir(main)
	}
	return main
}

// Branch returns the branch that is checked out in the tree that has this git folder, if any is.
func Branch(gitDir string) string {
	if head := firstLine(filepath.Join(gitDir, "HEAD")); strings.HasPrefix(head, "ref: ") {
		return branch(head)
	}
	return ""
}

func find(cwd string) (root, gitDir string) {
	cwd = filepath.Clean(cwd)
	// A relative one would be taken from our own folder, which is unrelated.
	if !filepath.IsAbs(cwd) || sealed.Load() {
		return cwd, ""
	}
	for dir := cwd; ; dir = filepath.Dir(dir) {
		if gitDir = gitDirIn(dir); gitDir != "" {
			return dir, gitDir
		}
		if dir == filepath.Dir(dir) {
			return cwd, ""
		}
	}
}

// gitDirIn returns git's folder for a tree whose top is dir, or "" if dir is no such top.
func gitDirIn(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	switch info, err := os.Stat(gitDir); {
	case err != nil:
	case !info.IsDir():
		if target, isLink := strings.CutPrefix(firstLine(gitDir), "gitdir: "); isLink {
			return resolve(dir, target)
		}
	case Exists(filepath.Join(gitDir, "HEAD")):
		return gitDir
	}
	return ""
}

func branch(head string) string {
	if ref, isRef := strings.CutPrefix(head, "ref: "); isRef {
		if ref == "refs/heads/.invalid" {
			return "" // a reftable repository keeps its real HEAD in a binary table
		}
		return strings.TrimPrefix(ref, "refs/heads/")
	}
	if len(head) < shortHashLength || strings.Trim(head, "0123456789abcdef") != "" {
		return ""
	}
	return head[:shortHashLength]
}

// repositoryName names billing/.git, billing/.bare and billing.git alike.
func repositoryName(gitDir string) string {
	name := strings.TrimSuffix(filepath.Base(gitDir), ".git")
	return cmp.Or(strings.TrimSuffix(name, ".bare"), filepath.Base(filepath.Dir(gitDir)))
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// firstLine is empty for a file that cannot be read.
func firstLine(path string) string {
	data, _ := safefile.ReadFile(path, maxGitFileBytes)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}
