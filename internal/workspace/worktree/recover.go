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

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
)

// Recovered is a worktree that has been brought back.
type Recovered struct {
	Root   string `json:"worktree"`
	Branch string `json:"branch,omitempty"`
	// Notes are sentences for the person.
	Notes []string `json:"notes"`
}

// Recover brings back discarded work in the repository that contains a folder: the branch, the worktree,
// what was staged and not, and the files that were set aside. It takes a [Discarded.Name], or a branch for its newest.
func Recover(ctx context.Context, dir, name string, progress Progress) (Recovered, error) {
	repo, err := findRepository(ctx, dir)
	if err != nil {
		return Recovered{}, err
	}
	repo.git = newRunner(repo.dir) // the folder may be what is left of the worktree
	unlock, err := repo.lock(ctx, progress)
	if err != nil {
		return Recovered{}, err
	}
	defer unlock()
	work, err := repo.findDiscarded(ctx, name)
	if err != nil {
		return Recovered{}, err
	}
	report(progress, "bringing back "+work.Worktree)
	left, err := repo.leftOut(ctx, work)
	if err == nil {
		err = repo.recover(ctx, work, len(left) > 0)
	}
	if err != nil {
		where := work.Ref
		if workspace.Exists(work.record.SetAside) {
			where += ", and its ignored files in " + work.record.SetAside
		}
		return Recovered{}, fmt.Errorf("%w\nThe work is still in %s.", err, where) //nolint:revive,staticcheck // it follows lines of a hook's output
	}
	notes := []string{fmt.Sprintf("Brought back %s in %s.", work.record.name(), work.Worktree)}
	if len(left) > 0 {
		notes = append(notes, fmt.Sprintf("What git had under way was not brought back, so %s stays, and holds %s.", work.Ref, strings.Join(left, ", ")))
	}
	return Recovered{work.Worktree, work.Branch, notes}, nil
}

// leftOut describes the commits that the ref holds and a recovery does not bring back, such as the autostash of a rebase.
func (r repository) leftOut(ctx context.Context, work Discarded) (left []string, err error) {
	for _, head := range work.record.Heads {
		if head == work.record.Tip {
			continue
		}
		subject, err := r.git.text(ctx, "rev-list", "-1", "--no-commit-header", "--format=%s", string(head), "--")
		if err != nil {
			return nil, err
		}
		left = append(left, fmt.Sprintf("%s (%s)", short(string(head)), subject))
	}
	return left, nil
}

// lockReason marks a worktree as one that the work is on its way back to. Git writes it as it makes the worktree.
func (d Discarded) lockReason() string { return "agenttui is bringing back " + d.Name }

func (r repository) recover(ctx context.Context, work Discarded, keepRef bool) error {
	record := work.record
	if !filepath.IsAbs(record.Root) {
		return errors.New("it does not say where its worktree was")
	}
	if err := r.clearPlace(ctx, work); err != nil {
		return err
	}
	if err := r.rebuild(ctx, work); err != nil {
		return err
	}
	_, gitDir := workspace.Repository(record.Root)
	for _, back := range []struct{ from, to string }{{record.Submodules, filepath.Join(gitDir, "modules")}, {record.SetAside, record.Root}} {
		if workspace.Exists(back.from) {
			if err := moveBack(back.from, back.to); err != nil {
				return fmt.Errorf("the worktree is back, but not all that was set aside: %w", err)
			}
		}
	}
	ctx, cancel := undoing(ctx)
	defer cancel()
	if !keepRef {
		if err := r.git.run(ctx, "update-ref", "-d", work.Ref); err != nil {
			return fmt.Errorf("the worktree is back, but its ref was not deleted: %w", err)
		}
	}
	_ = r.git.run(ctx, "worktree", "unlock", "--", record.Root) // the work is back, and a removal says how to lift a lock that stays
	return nil
}

// clearPlace finishes the work's own removal, if that was killed with nothing left to delete.
// A session may be running in a worktree that has more, and only a discard ends it.
func (r repository) clearPlace(ctx context.Context, work Discarded) error {
	root := work.record.Root
	if !workspace.Exists(filepath.Join(root, ".git")) {
		os.Remove(root) // only if it is empty
		all, err := listCheckouts(ctx, r.git)
		if !workspace.Exists(root) && slices.ContainsFunc(all, func(entry listed) bool { return entry.root == root }) {
			return r.git.run(ctx, "worktree", "remove", "--", root)
		}
		return err
	}
	tree, err := r.open(ctx, root, changing)
	if err != nil {
		return fmt.Errorf("the folder %s already exists", root)
	}
	defer tree.close()
	stopped, err := gitrecord.Read[removal](tree.gitPath(removalFile))
	if stopped == nil {
		return err
	}
	current, err := tree.checkResumable(ctx, *stopped)
	if err != nil {
		return err
	}
	if !current || stopped.Ref != work.Ref || !slices.Equal(workspace.List(root), []string{".git"}) {
		return errors.New(stopped.unfinished())
	}
	_, err = remover{tree: tree}.finish(ctx, *stopped, nil)
	return err
}

// rebuild makes the branch and the worktree with all that the ref holds, or else neither.
func (r repository) rebuild(ctx context.Context, work Discarded) error {
	record := work.record
	if r.isHalfRecovered(ctx, work) {
		return restoreWork(ctx, record)
	}
	fresh := addition{root: record.Root, branch: record.Branch, commit: string(record.Tip), lock: work.lockReason()}
	if record.Branch != "" {
		tip, err := r.git.resolve(ctx, branchPrefix+record.Branch)
		if fresh.branchExists = tip != ""; err != nil || fresh.branchExists && tip != fresh.commit {
			return cmp.Or(err, fmt.Errorf("there is another branch named %s now; rename it first", record.Branch))
		}
		fresh.base = record.Base
	}
	return r.add(ctx, fresh, func() error { return restoreWork(ctx, record) })
}

// restoreWork gives a checkout the files, the index and the branch's settings that were discarded.
func restoreWork(ctx context.Context, record removal) error {
	git := newRunner(record.Root)
	steps := [][]string{{"read-tree", "--reset", "-u", "--no-recurse-submodules", string(record.Tree)}, {"read-tree", "--reset", string(record.Staged)}}
	for _, setting := range record.Settings {
		steps = append(steps, []string{"config", "--local", "--replace-all", "branch." + record.Branch + "." + setting.Key, setting.Value})
	}
	for _, step := range steps {
		if err := git.run(ctx, step...); err != nil {
			return err
		}
	}
	return refresh(ctx, git)
}

// isHalfRecovered reports whether a recovery that was killed has left the worktree, with nothing
// in it that the discarded work lacks. Restoring the work over it then loses nothing.
func (r repository) isHalfRecovered(ctx context.Context, work Discarded) bool {
	record := work.record
	tree, err := r.open(ctx, record.Root, changing)
	if err != nil {
		return false
	}
	defer tree.close()
	if readGitFile(tree.gitPath("locked")) != work.lockReason() {
		return false
	}
	// Those that were set aside would take their place.
	if ignored, err := tree.ignored(ctx); err != nil || len(ignored) > 0 && workspace.Exists(record.SetAside) {
		return false
	}
	branch, branchErr := tree.git.branch(ctx)
	now, snapshotErr := tree.snapshot(ctx)
	tipTree, err := tree.git.resolve(ctx, string(record.Tip)+"^{tree}")
	known := []string{tipTree, string(record.Staged), string(record.Tree)}
	return cmp.Or(branchErr, snapshotErr, err) == nil && branch == record.Branch && now.head == string(record.Tip) &&
		slices.Contains(known, now.staged) && slices.Contains(known, now.work)
}
