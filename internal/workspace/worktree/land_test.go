package worktree

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

const (
	merge    = model.LandingMerge
	squashIt = model.LandingSquash
	remove   = model.LandingRemove
	discard  = model.LandingDiscard
)

// newTask returns a project, and a worktree of it on the branch task.
func newTask(t *testing.T) (main, tree *gittest.Repo) {
	t.Helper()
	main = newProject(t)
	return main, newWorktree(t, main, "task")
}

func inspect(t *testing.T, tree *gittest.Repo) model.Landing {
	t.Helper()
	landing, err := Inspect(t.Context(), tree.Dir)
	tree.Must(err)
	return landing
}

func try(t *testing.T, tree *gittest.Repo, action model.LandingAction) error {
	_, err := Do(t.Context(), tree.Dir, model.LandingOrder{Action: action}, Options{}, nil)
	return err
}

// do looks first, as the dashboard does.
func do(t *testing.T, tree *gittest.Repo, action model.LandingAction) model.LandingResult {
	t.Helper()
	result, err := Do(t.Context(), tree.Dir, model.LandingOrder{Action: action, Digest: inspect(t, tree).Digest}, Options{SetAside: t.TempDir()}, nil)
	tree.Must(err)
	return result
}

func status(repo *gittest.Repo) string {
	return repo.Git("status", "--porcelain=v2", "--untracked-files=all")
}

func notes(result model.LandingResult) string { return strings.Join(result.Notes, "\n") }

func TestMergeCommitsLooseWorkAndFastForwards(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	odd := []string{"-rf", "1", ":(top)*", "2", "new\nline", "3", "dir/é \"q\"", "4", "b/now-a-folder", "5", "HEAD", "6"}
	tree.Commit("a", "changed\n").Remove("b").Write(odd...).Write(".env", "secret")
	main.Write("untracked", "mine")
	setHook(main, "post-merge", "echo $1 >.git/merged")
	result := do(t, tree, merge)
	want(t, result.Commit, tree.Git("rev-parse", "refs/heads/task"))
	want(t, main.Git("log", "--format=%an: %s", "-1"), "Ada: Add the work from task")
	wantFiles(t, main.Dir, append(odd, "a", "changed\n", ".env", absent, ".git/merged", "0\n")...)
	want(t, status(main)+status(tree), "? untracked")
	wantText(t, notes(result), "Committed 7 files on task.", "Merged 2 commits of task into main")
	wantText(t, notes(do(t, tree, merge)), "main already has all the work")
}

func TestMergeAndSquashIntoABaseThatHasMoved(t *testing.T) {
	t.Parallel()
	for action, parents := range map[model.LandingAction]int{merge: 2, squashIt: 1} {
		for _, checkedOut := range []bool{true, false} {
			main, tree := newTask(t)
			tree.Commit("a", "ours\n").Write("c", "loose\n")
			if main.Commit("b", "theirs\n"); !checkedOut {
				main.Branch("other").Write("a", "dirty, but not the base\n")
			}
			setHook(main, "commit-msg", `printf '\nChecked: yes\n' >>"$1"`)
			result, err := Do(t.Context(), tree.Dir, model.LandingOrder{Action: action, Message: "-m Fix #1\n\n# why"}, Options{}, nil)
			main.Must(err)
			want(t, main.Git("rev-parse", "main"), result.Commit)
			want(t, len(strings.Fields(main.Git("log", "-1", "--format=%p", "main"))), parents)
			want(t, main.Git("log", "-1", "--format=%an %B", "main"), "Ada -m Fix #1\n\n# why\n\nChecked: yes")
			want(t, main.Git("show", "main:a", "main:b", "main:c"), "ours\ntheirs\nloose")
			want(t, status(main) == "", checkedOut)
			want(t, inspect(t, tree).Landed, true)
		}
	}
}

func TestWorkGoesOnAfterASquash(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	tree.Commit("a", "first\n")
	do(t, tree, squashIt)
	tree.Commit("a", "second\n")
	want(t, inspect(t, tree).Commits, 1)
	do(t, tree, squashIt)
	wantFiles(t, main.Dir, "a", "second\n")
	main.Commit("a", "third\n")
	do(t, tree, remove)
	want(t, main.Git("branch", "--list", "task"), "")
}

func TestAConflictChangesNothing(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	main.Commit("a", "theirs\n", "new file", "theirs\n")
	tree.Write("a", "ours\n", "new file", "ours\n")
	before := main.Git("for-each-ref") + status(tree)
	want(t, inspect(t, tree).Conflicts, []string{"a", "new file"})
	err := try(t, tree, merge)
	conflict, _ := errors.AsType[*ConflictError](err)
	want(t, conflict, &ConflictError{"main", []string{"a", "new file"}})
	wantError(t, err, "still in "+tree.Dir)
	want(t, main.Git("for-each-ref")+status(tree)+status(main), before)
}

func TestWhatStopsALanding(t *testing.T) {
	t.Parallel()
	stopMidway := func(repo *gittest.Repo, command string) {
		repo.Git("checkout", "-q", "-b", "side")
		repo.Commit("b", "side\n").Git("checkout", "-q", "-")
		_, _ = repo.Commit("b", "here\n").Try(nil, command, "side") // it stops at the conflict
	}
	for name, test := range map[string]struct {
		spoil  func(main, tree *gittest.Repo)
		reason string
	}{
		"edited":                     {func(main, _ *gittest.Repo) { main.Write("b", "mine") }, "uncommitted changes"},
		"staged":                     {func(main, _ *gittest.Repo) { main.Write("x", "mine").Git("add", "x") }, "uncommitted changes"},
		"untracked":                  {func(main, _ *gittest.Repo) { main.Write("dir/new", "mine") }, "(dir/new)"},
		"a file where a folder goes": {func(main, _ *gittest.Repo) { main.Write("dir", "mine") }, "(dir)"},
		"a folder where a file goes": {func(main, _ *gittest.Repo) { main.Write("dir/new/.env", "mine") }, "(dir/new/.env)"},
		"ignored": {func(main, tree *gittest.Repo) {
			main.Write(".env", "mine")
			tree.Write(".env", "theirs").Git("add", "-f", ".env")
		}, "(.env)"},
		"target merging":    {func(main, _ *gittest.Repo) { stopMidway(main, "merge") }, "a merge is under way in /"},
		"target rebasing":   {func(main, _ *gittest.Repo) { stopMidway(main, "rebase") }, "a rebase is under way in /"},
		"worktree merging":  {func(_, tree *gittest.Repo) { stopMidway(tree, "merge") }, "a merge is under way in the worktree"},
		"worktree rebasing": {func(_, tree *gittest.Repo) { stopMidway(tree, "rebase") }, "a rebase is under way in the worktree"},
		"no base":           {func(main, _ *gittest.Repo) { main.Git("branch", "-m", "odd") }, "has no base"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			main, tree := newTask(t)
			test.spoil(main, tree.Write("dir/new", "work"))
			before := main.Git("for-each-ref") + status(main) + status(tree)
			wantText(t, inspect(t, tree).CannotLand, test.reason)
			wantError(t, try(t, tree, merge), test.reason)
			want(t, main.Git("for-each-ref")+status(main)+status(tree), before)
		})
	}
}

func TestAHookThatRefusesLeavesTheBaseAlone(t *testing.T) {
	t.Parallel()
	for hook, script := range map[string]string{
		"pre-commit":            "seq 5000; echo not today; exit 1",
		"commit-msg":            `grep -q Merge "$1" || exit 0; echo not today; exit 1`,
		"pre-merge-commit":      "echo not today; exit 1",
		"reference-transaction": "grep -q refs/heads/main || exit 0; echo not today; exit 1",
	} {
		t.Run(hook, func(t *testing.T) {
			t.Parallel()
			main, tree := newTask(t)
			tip := main.Commit("b", "moved\n").Git("rev-parse", "main")
			tree.Write("a", "staged\n").Git("add", "a")
			before := status(tree.Write("a", "unstaged\n"))
			setHook(main, hook, script)
			wantError(t, try(t, tree, merge), "not today", "still in "+tree.Dir)
			want(t, main.Git("rev-parse", "main")+status(main), tip)
			wantFiles(t, tree.Dir, "a", "unstaged\n")
			if hook == "pre-commit" {
				want(t, status(tree), before)
			}
		})
	}
}

func TestABaseThatMovesMeanwhileIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	main.Commit("b", "moved\n")
	tree.Commit("a", "work\n")
	setHook(main, "pre-merge-commit", "date >>c; git add c; git commit -qm again")
	wantError(t, try(t, tree, merge), "main keeps moving")
	want(t, main.Git("log", "--format=%s", "-3")+status(main), "again\nagain\nagain")

	setHook(main, "pre-merge-commit", `rm "$0"; echo late >c; git commit -qam late`)
	main.Must(try(t, tree, merge))
	wantFiles(t, main.Dir, "a", "work\n", "c", "late\n")
	want(t, main.Git("log", "--format=%s", "--first-parent", "-2")+status(main), "Merge task into main\nlate")
}

func TestAnOrderIsRefusedOnceWhatWasShownHasChanged(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	tree.Write("new", "one")
	for _, change := range []func(){func() { tree.Write("new", "two") }, func() { tree.Git("add", "new") }, func() { main.Commit() }} {
		shown := inspect(t, tree).Digest
		change()
		for _, action := range []model.LandingAction{merge, discard} {
			_, err := Do(t.Context(), tree.Dir, model.LandingOrder{Action: action, Digest: shown}, Options{}, nil)
			want(t, errors.Is(err, ErrChanged), true)
		}
	}
	wantError(t, try(t, tree, "push"), `"push" is not`)
}

func TestWithNoIdentityNothingIsCommittedButADiscardComesBack(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	main.Git("config", "--remove-section", "user")
	main.Git("config", "user.useConfigOnly", "true")
	wantError(t, try(t, tree.Write("a", "work\n"), merge), "user.email", "still in "+tree.Dir)
	do(t, tree, discard)
	recoverWork(t, main, "task")
	wantFiles(t, tree.Dir, "a", "work\n")
}

func TestBranchesThatStartWithADash(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	for repo, ref := range map[*gittest.Repo]string{main: "refs/heads/--all", tree: "refs/heads/-f"} {
		repo.Git("update-ref", ref, "HEAD")
		repo.Git("symbolic-ref", "HEAD", ref)
	}
	main.Git("config", baseSetting("-f"), "--all")
	result := do(t, tree.Commit("a", "work\n").Write("c", "loose\n"), discard)
	wantText(t, result.Undo, "--undo "+result.Ref)
	recoverWork(t, main, result.Ref)
	want(t, tree.Git("symbolic-ref", "HEAD"), "refs/heads/-f")
	wantText(t, notes(do(t, tree, merge)), "Merged 2 commits of -f into --all")
	wantFiles(t, main.Dir, "a", "work\n", "c", "loose\n")
	do(t, tree, remove)
	want(t, main.Git("for-each-ref", "--format=%(refname:short)"), "--all\nmain\ntask")
}

func TestEveryCommitIsSignedIfTheUserSigns(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	writeScript(main, main.Path(".git/sign"), `cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo signed by the test`)
	main.Git("config", "gpg.program", main.Path(".git/sign"))
	main.Git("config", "commit.gpgSign", "yes")
	do(t, tree.Write("a", "work\n"), squashIt)
	for _, branch := range []string{"main", "task"} {
		wantText(t, main.Git("cat-file", "commit", branch), "signed by the test")
	}
}

func TestABareRepositoryAndADetachedHead(t *testing.T) {
	t.Parallel()
	source := newProject(t)
	bare := source.At("../billing.git")
	source.Git("clone", "-q", "--bare", ".", bare.Dir)
	setIdentity(bare)
	tree := newWorktree(t, bare, "task")
	want(t, tree.Dir, source.Path("../billing.worktrees/task"))
	do(t, tree.Write("a", "bare\n"), merge)
	want(t, bare.Git("show", "main:a"), "bare")

	tree.Git("checkout", "-q", "--detach")
	do(t, tree.Write("a", "detached\n"), squashIt)
	want(t, bare.Git("show", "main:a"), "detached")
	do(t, tree.Commit("a", "dropped\n"), discard)
	_, err := Recover(t.Context(), bare.Dir, "task", nil)
	bare.Must(err)
	want(t, tree.Git("show", "HEAD:a")+tree.Git("branch", "--show-current"), "dropped")

	tree.Git("checkout", "-q", "main")
	wantError(t, try(t, tree, discard), "the default branch")
}

func TestFilesArePutBackIfTheTargetCannotBeWritten(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	tree.Remove("b").Commit("a", "work\n", "b/new", "x", "z.big", "y")
	main.Write(".git/info/attributes", "*.big filter=big\n")
	for key, value := range map[string]string{"clean": "cat", "smudge": "echo server down >&2; false", "required": "true"} {
		main.Git("config", "filter.big."+key, value)
	}
	wantError(t, try(t, tree, merge), "server down")
	want(t, status(main), "")
	wantFiles(t, main.Dir, "a", "one\n", "b", "two\n")

	main.Git("config", "filter.big.smudge", "cat")
	main.Write(".git/index.lock", "")
	wantError(t, try(t, tree, merge), "index.lock")
	main.Must(os.Remove(main.Path(".git/index.lock")))
	do(t, tree, merge)
	wantFiles(t, main.Dir, "z.big", "y")
}

func TestAChangeThatIsOnlyStagedStopsALanding(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	tree.Commit("c", "work").Write("notes.md", "only copy", "a", "undone on disk", "b", "staged", "draft", "moved on disk").Git("add", ".")
	tree.Remove("notes.md", "draft").Write("a", "one\n", "b", "edited further", "final", "moved on disk")
	before := status(tree)
	wantText(t, inspect(t, tree).CannotLand, "(a, notes.md)")
	wantError(t, try(t, tree, merge), "staged", "(a, notes.md)", tree.Dir)
	want(t, status(tree), before)
	tree.Git("restore", "notes.md")
	tree.Git("add", "a")
	do(t, tree, merge)
	wantFiles(t, main.Dir, "notes.md", "only copy", "a", "one\n", "b", "edited further", "final", "moved on disk", "draft", absent)
}
