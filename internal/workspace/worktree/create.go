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

	"github.com/agenttui/agenttui/internal/workspace"
)

// Plan asks for a new branch in a new worktree.
type Plan struct {
	// Dir is any folder of the checkout to start from.
	Dir    string
	Branch string
	// Parent holds a folder of worktrees for each project. Without it they go beside the main checkout, in PROJECT.worktrees.
	Parent string
}

// Created is a new worktree.
type Created struct {
	// Root is its top, and Dir the same folder of it that [Plan.Dir] was of the old checkout.
	Root, Dir string
	// Base is the branch that it was made from, which is empty if none was checked out.
	Base string
}

// Create makes a branch and a worktree from what the plan's folder has checked out, and copies in
// the ignored files that .worktreeinclude lists. If it fails or is cancelled, it leaves neither.
func Create(ctx context.Context, plan Plan, progress Progress) (Created, error) {
	repo, err := findRepository(ctx, plan.Dir)
	if err != nil {
		return Created{}, err
	}
	if err := checkBranchName(ctx, repo.git, plan.Branch); err != nil {
		return Created{}, err
	}
	unlock, err := repo.lock(ctx, progress)
	if err != nil {
		return Created{}, err
	}
	defer unlock()
	fresh, err := repo.plan(ctx, plan)
	if err != nil {
		return Created{}, err
	}
	made := Created{Root: fresh.root, Dir: fresh.root, Base: fresh.base}
	report(progress, "making the worktree "+fresh.root)
	err = repo.add(ctx, fresh, func() error {
		source, gitDir := workspace.Repository(repo.git.dir)
		if gitDir == "" { // a bare repository has no files
			return nil
		}
		made.Dir = filepath.Join(fresh.root, strings.TrimPrefix(repo.git.dir, source))
		// The folder may hold nothing that is tracked.
		return cmp.Or(copyIncluded(ctx, source, fresh.root, progress), os.MkdirAll(made.Dir, 0o777))
	})
	if err != nil {
		return Created{}, err
	}
	return made, nil
}

func checkBranchName(ctx context.Context, git runner, name string) error {
	switch {
	case name == "":
		return errors.New("a worktree needs a branch name")
	case strings.HasPrefix(name, "-"):
		return fmt.Errorf("%q is not a valid branch name: it starts with -", name)
	case name == "HEAD", name == "@", strings.ContainsRune(name, 0):
		return fmt.Errorf("%q is not a valid branch name", name)
	}
	err := git.run(ctx, "check-ref-format", branchPrefix+name)
	if isNo(err) {
		return fmt.Errorf("%q is not a valid branch name: git allows no spaces, no .. and none of ~^:?*[\\", name)
	}
	return err
}

// addition is a worktree that is yet to be made. With no branch, its HEAD is detached.
type addition struct {
	root, branch, commit, base string
	// branchExists says that the branch is at the commit already, and stays whatever happens.
	branchExists bool
	// lock, if set, is the reason with which the worktree is locked from the start.
	lock string
}

func (r repository) plan(ctx context.Context, plan Plan) (fresh addition, err error) {
	parent := filepath.Join(filepath.Dir(r.home()), r.name()+".worktrees")
	if plan.Parent != "" {
		parent = filepath.Join(plan.Parent, r.name())
	}
	if !filepath.IsAbs(parent) {
		return fresh, fmt.Errorf("the folder for worktrees, %q, is not an absolute path", plan.Parent)
	}
	fresh = addition{root: filepath.Join(workspace.FollowLinks(parent), folderName(plan.Branch)), branch: plan.Branch}
	if tip, err := r.git.resolve(ctx, branchPrefix+plan.Branch); err != nil || tip != "" {
		return fresh, cmp.Or(err, fmt.Errorf("the branch %s already exists; choose another name", plan.Branch))
	}
	if fresh.commit, err = r.git.resolve(ctx, "HEAD"); fresh.commit == "" {
		return fresh, cmp.Or(err, fmt.Errorf("%s has no commit yet, and a worktree needs one to start from", r.name()))
	}
	fresh.base, err = r.git.branch(ctx)
	return fresh, err
}

// add makes a worktree and then calls fill. If either fails, it takes back all that it made.
func (r repository) add(ctx context.Context, fresh addition, fill func() error) error {
	parent := filepath.Dir(fresh.root)
	if !workspace.Exists(parent) {
		defer os.Remove(parent) // only if it is empty
	}
	err := cmp.Or(os.MkdirAll(parent, 0o777), os.Mkdir(fresh.root, 0o777))
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("the folder %s already exists", fresh.root)
	} else if err != nil {
		return fmt.Errorf("make the worktree's folder: %w", err)
	}
	if err = r.checkOut(ctx, &fresh); err == nil {
		err = cmp.Or(fill(), context.Cause(ctx))
	}
	if err != nil {
		return errors.Join(err, r.takeBack(ctx, fresh))
	}
	return nil
}

func (r repository) checkOut(ctx context.Context, fresh *addition) error {
	add := func(args ...string) error {
		if fresh.lock != "" {
			args = append([]string{"--lock", "--reason=" + fresh.lock}, args...)
		}
		return r.git.run(ctx, append([]string{"worktree", "add", "--quiet"}, args...)...)
	}
	if fresh.branch == "" {
		return add("--detach", "--", fresh.root, fresh.commit)
	}
	if !fresh.branchExists {
		err := r.git.run(ctx, "update-ref", "-m", "agenttui: new worktree", branchPrefix+fresh.branch, fresh.commit, "")
		// If git refused, any branch of that name is somebody else's.
		if _, fresh.branchExists = errors.AsType[*exitError](err); err != nil {
			return err
		}
	}
	if fresh.base != "" {
		if err := r.git.run(ctx, "config", "--local", "--replace-all", baseSetting(fresh.branch), fresh.base); err != nil {
			return err
		}
	}
	if !strings.HasPrefix(fresh.branch, "-") {
		return add("--", fresh.root, fresh.branch)
	}
	// Only git's plumbing takes such a name, which discarded work can have.
	if err := add("--detach", "--", fresh.root, fresh.commit); err != nil {
		return err
	}
	return newRunner(fresh.root).run(ctx, "symbolic-ref", "HEAD", branchPrefix+fresh.branch)
}

func (r repository) takeBack(ctx context.Context, fresh addition) error {
	ctx, cancel := undoing(ctx)
	defer cancel()
	var err error
	if root, gitDir := workspace.Repository(fresh.root); root == fresh.root && r.isLinked(gitDir) {
		err = os.RemoveAll(gitDir)
	}
	err = errors.Join(err, os.RemoveAll(fresh.root))
	if fresh.branch != "" && !fresh.branchExists {
		err = errors.Join(err, r.deleteBranch(ctx, fresh.branch, fresh.commit))
	}
	if err != nil {
		return fmt.Errorf("the unfinished worktree %s, or its branch, is still there: %w", fresh.root, err)
	}
	return nil
}

// isLinked reports whether a folder is git's own for one of the repository's linked worktrees.
func (r repository) isLinked(gitDir string) bool {
	return gitDir != "" && filepath.Dir(workspace.FollowLinks(gitDir)) == workspace.FollowLinks(filepath.Join(r.dir, "worktrees"))
}
