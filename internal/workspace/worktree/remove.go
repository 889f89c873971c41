package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
	"github.com/agenttui/agenttui/model"
)

// removalFile is the record of a removal, in git's folder for the worktree.
const removalFile = "agenttui-removal.json"

// removal says what a worktree was, and where its parts go. It is recorded before
// the first file is deleted, and is also the message of a discarded worktree's commit.
type removal struct {
	Root   string `json:"root"`
	Branch string `json:"branch,omitempty"`
	Base   string `json:"base,omitempty"`
	// Tip is the branch's commit, or a detached HEAD's. Staged and Tree are the trees of the index and of the files.
	Tip    gitrecord.Hash `json:"tip"`
	Staged gitrecord.Hash `json:"staged"`
	Tree   gitrecord.Hash `json:"tree"`
	// Heads are what [checkout.heads] gave.
	Heads []gitrecord.Hash `json:"heads"`
	// Ref holds them, unless the base has all the work.
	Ref string `json:"ref,omitempty"`
	// Settings are the branch's own, such as its upstream.
	Settings []setting `json:"settings,omitempty"`
	// SetAside takes the files that Tree does not hold, and Submodules the repositories of the submodules.
	SetAside   string `json:"set_aside"`
	Submodules string `json:"submodules,omitempty"`
}

type setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// name is what the work is asked for by.
func (r removal) name() string { return cmp.Or(r.Branch, filepath.Base(r.Root)) }

func (r removal) unfinished() string {
	return fmt.Sprintf("the removal of %s did not finish: the work is in %s, and ignored files are in the worktree or in %s; discard it again to finish",
		r.Root, cmp.Or(r.Ref, r.Base), r.SetAside)
}

// remover removes or discards one worktree.
type remover struct {
	tree     *checkout
	order    model.LandingOrder
	options  Options
	progress Progress
}

func (r remover) remove(ctx context.Context) (model.LandingResult, error) {
	s, err := r.check(ctx, r.order.Digest)
	if err == nil && r.options.BeforeRemoval != nil {
		if err = r.options.BeforeRemoval(ctx); err == nil {
			s, err = r.check(ctx, "") // an agent may write as it ends
		}
	}
	if err != nil {
		return model.LandingResult{}, err
	}
	return r.start(ctx, s)
}

// start writes its record after the last step that a cancel can stop, so that only a removal which has begun to delete has one.
func (r remover) start(ctx context.Context, s *state) (model.LandingResult, error) {
	report(r.progress, "saving the work")
	record, err := r.prepare(ctx, s)
	var held []string
	if err == nil {
		report(r.progress, "removing "+r.tree.root)
		held, err = r.tree.heldBy(ctx, string(record.Tree))
	}
	if err == nil {
		err = gitrecord.Write(r.tree.gitPath(removalFile), record)
	}
	if err != nil {
		r.takeBack(ctx, record)
		return model.LandingResult{}, fmt.Errorf("%s was left as it is: %w", r.tree.root, err)
	}
	return r.finish(ctx, record, held)
}

// takeBack removes what prepare made.
func (r remover) takeBack(ctx context.Context, record removal) {
	os.Remove(record.SetAside)
	os.Remove(record.Submodules)
	if record.Ref != "" {
		ctx, cancel := undoing(ctx)
		defer cancel()
		_ = r.tree.plumbing.run(ctx, "update-ref", "-d", record.Ref) // one that stays is only a spare copy
	}
}

// resume finishes a removal that was stopped. If work has gone on since, it starts afresh, and leaves what the first one kept.
func (r remover) resume(ctx context.Context, record removal) (model.LandingResult, error) {
	current, err := r.tree.checkResumable(ctx, record)
	if err == nil && r.options.BeforeRemoval != nil {
		if err = r.options.BeforeRemoval(ctx); err == nil {
			current, err = r.tree.checkResumable(ctx, record)
		}
	}
	if err != nil {
		return model.LandingResult{}, err
	}
	if current {
		report(r.progress, "removing "+r.tree.root)
		held, err := r.tree.heldBy(ctx, string(record.Tree))
		if err != nil {
			return model.LandingResult{}, fmt.Errorf("%s: %w", record.unfinished(), err)
		}
		return r.finish(ctx, record, held)
	}
	var result model.LandingResult
	s, err := r.check(ctx, "")
	if err == nil {
		result, err = r.start(ctx, s)
	}
	earlier := fmt.Sprintf("What an earlier, unfinished removal took is in %s.",
		named(without([]string{cmp.Or(record.Ref, record.Base), record.SetAside, record.Submodules}, []string{""})))
	if err != nil {
		return result, fmt.Errorf("%w\n%s", err, earlier)
	}
	result.Notes = append(result.Notes, earlier)
	return result, nil
}

// checkResumable returns what keeps a half-removed worktree from being removed,
// and whether its record still has all that git would forget with it: the branch, the heads and the index.
func (c *checkout) checkResumable(ctx context.Context, record removal) (current bool, err error) {
	s, err := c.readPlace(ctx)
	if err != nil {
		return false, err
	}
	head, headErr := c.git.resolve(ctx, "HEAD")
	head = cmp.Or(head, string(record.Tip)) // the removal may have deleted the branch
	staged, stagedErr := diff(ctx, c.plumbing, "diff-index", "--cached", "--ita-invisible-in-index", string(record.Staged), "--")
	sameIndex := len(staged) == 0 || len(staged.with("U")) > 0 // a record holds no index that has conflicts
	return s.branch == record.Branch && slices.Equal(c.heads(head), record.Heads) && sameIndex, cmp.Or(s.checkRemovable(), headErr, stagedErr)
}

func (r remover) check(ctx context.Context, digest string) (*state, error) {
	s, err := r.tree.readShown(ctx, digest)
	if err != nil {
		return nil, err
	}
	if err := s.checkRemovable(); err != nil || r.order.Action == model.LandingDiscard {
		return s, err
	}
	if err := s.checkLandable(); err != nil {
		return nil, err
	}
	if !s.landed() {
		return nil, fmt.Errorf("%s still has work that %s lacks (%s, %s); land or discard it",
			r.tree.root, s.base.name, count(s.commits, "commit"), count(len(s.loose), "uncommitted file"))
	}
	return s, r.tree.checkSubmodules(ctx)
}

// heldBy returns the files on disk that can be made again from a tree. A filter may store less
// than a file has, as one that strips a notebook's output does, so only that of LFS is trusted.
func (c *checkout) heldBy(ctx context.Context, tree string) ([]string, error) {
	same, err := c.sameAs(ctx, tree)
	if err != nil {
		return nil, err
	}
	lossy, err := filtered(ctx, c.plumbing, same, func(filter string) bool {
		return !slices.Contains([]string{"unspecified", "unset", "lfs"}, filter)
	})
	return without(same, lossy), err
}

// checkSubmodules refuses work that exists only in this worktree's copy of a submodule.
func (c *checkout) checkSubmodules(ctx context.Context) error {
	if !workspace.Exists(c.gitPath("modules")) {
		return nil
	}
	const script = `test -z "$(git status --porcelain; git rev-list -1 HEAD --branches --not --remotes --tags)" || printf '%s\0' "$displaypath"`
	found, err := c.git.list(ctx, "submodule", "--quiet", "foreach", "--recursive", script)
	if len(found) > 0 {
		return fmt.Errorf("the submodule %s has work that is not committed or not pushed; push it, or discard the worktree, which keeps it", named(found))
	}
	return err
}

// prepare makes the places that the work goes to. It deletes nothing.
func (r remover) prepare(ctx context.Context, s *state) (record removal, err error) {
	tree := r.tree
	record = removal{Root: tree.root, Branch: s.branch, Base: s.base.name, Staged: gitrecord.Hash(s.staged), Tree: gitrecord.Hash(s.work), Heads: tree.heads(s.head)}
	// In a rebase, the branch is not at HEAD.
	tip, err := tree.tipOf(ctx, s.branch)
	if record.Tip = gitrecord.Hash(cmp.Or(tip, s.head)); err != nil {
		return record, err
	}
	if record.Settings, err = tree.branchSettings(ctx, s.branch); err != nil {
		return record, err
	}
	name := folderName(record.name()) + "-" + time.Now().Format("20060102-150405")
	record.SetAside, err = reserveFolder(tree.root, tree.repo.name()+"-"+name, r.options.SetAside, filepath.Dir(tree.root))
	if err == nil && workspace.Exists(tree.gitPath("modules")) {
		record.Submodules, err = reserveFolder(tree.gitDir, filepath.Base(record.SetAside)+"-submodules",
			filepath.Dir(record.SetAside), filepath.Join(tree.repo.dir, "agenttui"))
	}
	if err == nil && r.order.Action == model.LandingDiscard {
		record.Ref, err = tree.keep(ctx, record)
	}
	return record, err
}

func (c *checkout) branchSettings(ctx context.Context, branch string) (settings []setting, err error) {
	all, err := c.git.list(ctx, "config", "--local", "-z", "--list")
	for _, entry := range all {
		key, value, _ := strings.Cut(entry, "\n")
		if key, ok := strings.CutPrefix(key, "branch."+branch+"."); ok && !strings.Contains(key, ".") {
			settings = append(settings, setting{key, value})
		}
	}
	return settings, err
}

// finish carries out a recorded removal: it deletes the files that git holds, and sets aside the rest. Each step
// can be made again, and the folder stays a worktree until the last, so that a removal which is killed can be found.
func (r remover) finish(ctx context.Context, record removal, held []string) (model.LandingResult, error) {
	r.tree.deleteFiles(held)
	err := moveContents(r.tree.root, record.SetAside, ".git")
	if err == nil && record.Submodules != "" {
		err = moveContents(r.tree.gitPath("modules"), record.Submodules)
	}
	if err != nil {
		return model.LandingResult{}, fmt.Errorf("%s: %w", record.unfinished(), err)
	}
	branchErr := r.deleteBranch(ctx, record)
	if err := os.Remove(r.tree.path(".git")); err != nil {
		return model.LandingResult{}, fmt.Errorf("%s: %w", record.unfinished(), err)
	}
	// Unlike `git worktree remove`, this spares a file that has just been written.
	leftErr := errors.Join(os.Remove(r.tree.root), os.RemoveAll(r.tree.gitDir))
	result := record.result(branchErr, leftErr)
	if record.Ref != "" {
		result.Undo = record.undoCommand(r.tree.repo.home())
	}
	return result, nil
}

// deleteBranch is not stopped by a cancel, since the files are gone by now.
func (r remover) deleteBranch(ctx context.Context, record removal) error {
	if record.Branch == "" {
		return nil
	}
	ctx, cancel := undoing(ctx)
	defer cancel()
	return r.tree.repo.deleteBranch(ctx, record.Branch, string(record.Tip))
}

func (r removal) result(branchErr, leftErr error) model.LandingResult {
	result := model.LandingResult{Ref: r.Ref}
	note := func(format string, args ...any) { result.Notes = append(result.Notes, fmt.Sprintf(format, args...)) }
	if r.Branch != "" && branchErr == nil {
		note("Removed %s and the branch %s, which was at %s.", r.Root, r.Branch, short(string(r.Tip)))
	} else {
		note("Removed %s, which was at %s.", r.Root, short(string(r.Tip)))
	}
	if branchErr != nil {
		note("The branch %s was kept: %v.", r.Branch, branchErr)
	}
	if leftErr != nil {
		note("Some of it is still there: %v.", leftErr)
	}
	if names := workspace.List(r.SetAside); len(names) > 0 {
		result.SetAside = r.SetAside
		note("What git does not hold (%s) was moved to %s.", named(names), r.SetAside)
	} else {
		os.Remove(r.SetAside)
	}
	if r.Submodules != "" {
		note("The repositories of its submodules were moved to %s.", r.Submodules)
	}
	if r.Ref != "" {
		note("The work is kept in %s.", r.Ref)
	}
	return result
}

// undoCommand works from any folder.
func (r removal) undoCommand(repository string) string {
	name := r.name()
	if strings.HasPrefix(name, "-") { // it would be read as a flag
		name = r.Ref
	}
	return shellquote.Line("agenttui", "discard", "--undo", name, "--dir", repository)
}
