package worktree

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

func recoverWork(t *testing.T, main *gittest.Repo, name string) {
	t.Helper()
	_, err := Recover(t.Context(), main.Dir, name, nil)
	main.Must(err)
}

func wantGone(t *testing.T, main, tree *gittest.Repo) {
	t.Helper()
	wantFiles(t, tree.Dir, ".", absent)
	want(t, main.Git("branch", "--list", "task"), "")
	want(t, strings.Count(main.Git("worktree", "list"), "\n"), 0)
}

func TestRemoveWaitsForTheBaseToHaveTheWork(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	tree.Write("src/new", "work", ".env", "secret", "src/build/out", "built")
	wantError(t, try(t, tree, remove), "0 commits, 1 uncommitted file")
	wantError(t, try(t, tree.Commit(), remove), "1 commit, 0 uncommitted files")
	main.Git("merge", "--squash", "task")
	main.Commit()
	want(t, inspect(t, tree).Ignored, []string{".env", "src/build/"})
	result := do(t, tree, remove)
	wantGone(t, main, tree)
	wantFiles(t, result.SetAside, ".env", "secret", "src/build/out", "built", "src/new", absent, "a", absent)
	wantText(t, notes(result), result.SetAside)
	info, err := os.Stat(result.SetAside)
	main.Must(err)
	want(t, info.Mode().Perm(), 0o700)
	want(t, main.Git("for-each-ref", discardedPrefix)+result.Ref, "")
}

func TestDiscardedWorkComesBackAsItWas(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	tree.Commit("c", "committed\n", "local", "shared\n", "dir/file", "x").Write("a", "staged\n", "only staged", "s").Git("add", ".")
	tree.Git("update-index", "--assume-unchanged", "local")
	tree.Git("branch", "--set-upstream-to=main")
	files := []string{"a", "unstaged\n", "-odd\nname", "untracked", ".env", "secret", "build/out", "built", "local", "hidden edit\n"}
	tree.Remove("b", "only staged", "dir").Write(files...)
	tree.Must(errors.Join(os.Symlink("build", tree.Path("dir")), os.Chmod(tree.Path("c"), 0o700), os.Chmod(tree.Path("build"), 0o500)))
	t.Cleanup(func() { _ = os.Chmod(tree.Path("build"), 0o700) })
	before, head := status(tree), tree.Git("rev-parse", "HEAD")

	result := do(t, tree, discard)
	wantGone(t, main, tree)
	wantText(t, notes(result), result.Ref, result.SetAside)
	wantText(t, result.Undo, "agenttui discard --undo task --dir ", main.Dir)
	main.Git("reflog", "expire", "--expire=now", "--all")
	main.Git("gc", "-q", "--prune=now")
	recoverWork(t, main, "task")
	wantFiles(t, tree.Dir, files...)
	tree.Git("update-index", "--assume-unchanged", "local")
	want(t, status(tree), before)
	want(t, tree.Git("rev-parse", "HEAD"), head)
	want(t, tree.Git("rev-parse", "--abbrev-ref", "HEAD", "@{upstream}"), "task\nmain")
	wantFiles(t, result.SetAside, ".", absent)
	_, err := Recover(t.Context(), main.Dir, "task", nil)
	wantError(t, err, "has no discarded work")
}

func TestWhatAFilterLeavesOutIsKept(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	main.Git("config", "filter.strip.clean", "grep -v output")
	tree.Commit(".gitattributes", "*.ipynb filter=strip\n", "a.ipynb", "code\noutput\n")
	do(t, tree, discard)
	recoverWork(t, main, "task")
	wantFiles(t, tree.Dir, "a.ipynb", "code\noutput\n")
	do(t, tree, merge)
	wantFiles(t, do(t, tree, remove).SetAside, "a.ipynb", "code\noutput\n", "a", absent)
}

func TestWorkWithNoBaseIsNotTakenForLanded(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	main.Git("branch", "-m", "odd")
	want(t, inspect(t, tree.Commit("a", "work")).Summary(), "0 loose files, and any commits")
	wantError(t, try(t, tree, remove), "has no base")
	do(t, tree, discard)
	recoverWork(t, main, "task")
	wantFiles(t, tree.Dir, "a", "work")
}

func TestTheSameBranchIsDiscardedTwice(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	first := do(t, tree.Write("a", "first"), discard)
	want(t, first.SetAside, "")
	tree = newWorktree(t, main, "task").Commit("a", "second")
	_, err := Recover(t.Context(), main.Dir, "task", nil)
	wantError(t, err, "another branch named task", first.Ref)
	second := do(t, tree, discard)
	all, err := ListDiscarded(t.Context(), main.Dir)
	main.Must(err)
	want(t, []string{all[0].Ref, all[1].Ref, all[0].Branch, all[0].Worktree}, []string{second.Ref, first.Ref, "task", tree.Dir})
	_, err = Recover(t.Context(), main.Dir, "tusk", nil)
	wantError(t, err, `"tusk", only task`)

	tree.Write("mine", "kept")
	_, err = Recover(t.Context(), main.Dir, all[1].Name, nil)
	wantError(t, err, "already exists")
	wantFiles(t, tree.Dir, "mine", "kept")
	tree.Remove("mine")
	recoverWork(t, main, all[1].Name)
	wantFiles(t, tree.Dir, "a", "first")
}

func TestRecoveryOverwritesNothingInANewWorktreeOfTheSameName(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	result := do(t, tree.Write("a", "old", ".env", "old"), discard)
	newWorktree(t, main, "task")
	for _, name := range []string{".env", "new"} {
		tree.Write(name, "mine")
		_, err := Recover(t.Context(), main.Dir, "task", nil)
		wantError(t, err, "already exists", result.Ref, result.SetAside)
		wantFiles(t, tree.Dir, name, "mine", "a", "one\n")
		tree.Remove(name)
	}
}

func TestDiscardInTheMiddleOfARebase(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	main.Commit("a", "theirs\n")
	tip := tree.Commit("a", "ours\n").Commit("c", "not yet applied").Write("b", "stashed").Git("rev-parse", "HEAD")
	_, _ = tree.Try(nil, "rebase", "--autostash", "main") // it stops at the conflict
	result := do(t, tree.Write("a", "half resolved"), discard)
	wantGone(t, main, tree)
	want(t, main.Git("show", result.Ref+"^2^2:b"), "stashed")
	recoverWork(t, main, "task")
	want(t, main.Git("rev-parse", "task"), tip)
	wantFiles(t, tree.Dir, "a", "half resolved")
}

func TestWhatStopsARemoval(t *testing.T) {
	t.Parallel()
	for reason, spoil := range map[string][]string{
		"locked (on a stick)": {"worktree", "lock", "--reason", "on a stick", "."},
		"also checked out":    {"worktree", "add", "--force", "../twin", "task"},
		"lies inside":         {"worktree", "add", "build/inner"},
	} {
		_, tree := newTask(t)
		tree.Git(spoil...)
		wantText(t, inspect(t, tree).CannotRemove, reason)
		for _, action := range []model.LandingAction{remove, discard} {
			options := Options{BeforeRemoval: func(context.Context) error { return errors.New("the session was ended") }}
			_, err := Do(t.Context(), tree.Dir, model.LandingOrder{Action: action}, options, nil)
			wantError(t, err, reason)
		}
		wantFiles(t, tree.Dir, "a", "one\n")
	}
}

func TestWhatIsWrittenAsTheSessionEndsIsKept(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	order := func(action model.LandingAction, last string, failure error) error {
		options := Options{BeforeRemoval: func(context.Context) error { tree.Write("last", last); return failure }}
		_, err := Do(t.Context(), tree.Dir, model.LandingOrder{Action: action, Digest: inspect(t, tree).Digest}, options, nil)
		return err
	}
	wantError(t, order(remove, "one", nil), "1 uncommitted file")
	wantError(t, order(discard, "two", errors.New("it will not end")), "it will not end")
	main.Must(order(discard, "three", nil))
	recoverWork(t, main, "task")
	wantFiles(t, tree.Dir, "last", "three")
}

func TestWhatIsWrittenWhileTheWorkIsSavedIsKept(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	setHook(main, "reference-transaction", `rm "$0"; echo late >a`)
	do(t, tree, discard)
	recoverWork(t, main, "task")
	wantFiles(t, tree.Dir, "a", "late\n")
}

func TestFilesGoBesideTheWorktreeIfTheyCannotGoWhereAsked(t *testing.T) {
	t.Parallel()
	main := newProject(t)
	for _, place := range []string{"a/below-a-file", "../" + filepath.Base(main.Dir) + ".worktrees/task/build"} {
		tree := newWorktree(t, main, "task").Write(".env", "secret")
		result, err := Do(t.Context(), tree.Dir, model.LandingOrder{Action: remove}, Options{SetAside: main.Path(place)}, nil)
		main.Must(err)
		want(t, filepath.Dir(result.SetAside), filepath.Dir(tree.Dir))
		wantFiles(t, result.SetAside, ".env", "secret")
	}
}

func TestANestedRepositoryIsNeitherCommittedNorLost(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	tree.Write("a", "work\n").Git("init", "-q", "vendor/lib")
	tree.At("vendor/lib").Commit("file", "theirs")
	wantText(t, notes(do(t, tree, merge)), "Left out vendor/lib/")
	want(t, main.Git("ls-files"), ".gitignore\na\nb")
	result := do(t, tree, remove)
	want(t, main.At(result.SetAside+"/vendor/lib").Git("show", "HEAD:file"), "theirs")
}

func TestASubmodulesWorkIsKept(t *testing.T) {
	t.Parallel()
	main := newProject(t)
	main.Git("submodule", "add", "-q", newProject(t).Dir, "lib")
	tree := newWorktree(t, main.Commit(), "task")
	tree.Git("submodule", "update", "-q", "--init")
	lib := tree.At("lib").Commit("a", "not pushed")
	do(t, tree, merge)
	wantError(t, try(t, tree, remove), "the submodule lib has work")
	before := status(lib.Write("b", "not committed"))
	wantText(t, notes(do(t, tree, discard)), "submodules were moved to")
	wantGone(t, main, tree)
	recoverWork(t, main, "task")
	want(t, status(lib), before)
	want(t, lib.Git("show", "HEAD:a"), "not pushed")

	lib.Commit().Git("push", "-q", "origin", "HEAD:refs/heads/pushed")
	do(t, tree, merge)
	do(t, tree, remove)
	wantGone(t, main, tree)
}

func TestAHookCanKeepTheBranchButNotLoseTheWork(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	tree.Write("a", "work")
	setHook(main, "reference-transaction", "echo frozen; exit 1")
	wantError(t, try(t, tree, discard), "frozen", "left as it is")
	setHook(main, "reference-transaction", "! grep refs/heads/task")
	wantText(t, notes(do(t, tree, discard)), "The branch task was kept")
	main.Remove(".git/hooks/reference-transaction")
	recoverWork(t, main, "task")
	wantFiles(t, tree.Dir, "a", "work")
}

func TestUndoKeepsWhatARebaseOrAMergeHeld(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"rebase", "merge"} {
		main, tree := newTask(t)
		main.Commit("a", "theirs\n")
		tree.Commit("a", "ours\n").Write("b", "stashed")
		_, _ = tree.Try(nil, command, "--autostash", "main") // it stops at the conflict
		result := do(t, tree, discard)
		stash := main.Git("rev-list", "-1", "--grep=autostash", result.Ref)
		recovered, err := Recover(t.Context(), main.Dir, "task", nil)
		main.Must(err)
		wantText(t, strings.Join(recovered.Notes, "\n"), result.Ref, short(stash), "autostash")
		main.Git("gc", "-q", "--prune=now")
		want(t, main.Git("show", stash+":b"), "stashed")
	}
}

func TestUndoLeavesACleanWorktreeOfTheSameNameAlone(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	result := do(t, tree.Write("a", "old"), discard)
	newWorktree(t, main, "task")
	_, err := Recover(t.Context(), main.Dir, "task", nil)
	wantError(t, err, "already exists", result.Ref)
	wantFiles(t, tree.Dir, "a", "one\n")
}

func TestADiscardCancelledBeforeItDeletesLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	aside := t.TempDir()
	_, err := Do(ctx, tree.Write("a", "work").Dir, model.LandingOrder{Action: discard}, Options{SetAside: aside}, func(step string) {
		if strings.HasPrefix(step, "removing") {
			cancel()
		}
	})
	wantError(t, err, "left as it is")
	want(t, main.Git("for-each-ref", discardedPrefix)+strings.Join(workspace.List(aside), " "), "")
	do(t, tree, merge)
	wantFiles(t, main.Dir, "a", "work")
}
