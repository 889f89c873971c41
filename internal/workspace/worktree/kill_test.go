package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

// childVariable makes the test's program carry out one action, as a process that can be killed.
const childVariable = "WORKTREE_TEST_ACTION"

func runChild(action, dir string) int {
	os.Setenv("CALLER", fmt.Sprint(os.Getpid())) //nolint:errcheck // the name is a valid one
	var err error
	if action == "recover" {
		_, err = Recover(context.Background(), dir, "task", nil)
	} else {
		_, err = Do(context.Background(), dir, model.LandingOrder{Action: model.LandingAction(action)}, Options{}, nil)
	}
	if err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

// Scripts that stand in for one call of git, which is $GIT.
const (
	killBefore = `kill -9 $CALLER; exit 1`
	killAfter  = `"$GIT" "$@"; kill -9 $CALLER; exit 1`
	gitDies    = `"$GIT" "$@"; kill -9 $$`
)

// runStopped carries out an action in a child, in which a script takes the place of the calls of git that have some words.
// It returns what the child printed, once the child and each git that it started have ended.
func runStopped(t *testing.T, repo *gittest.Repo, action model.LandingAction, words, script string) string {
	t.Helper()
	git, gitErr := exec.LookPath("git")
	self, err := os.Executable()
	repo.Must(errors.Join(gitErr, err))
	bin := t.TempDir()
	writeScript(repo, filepath.Join(bin, "git"),
		fmt.Sprintf("GIT=%s\ncase \" $* \" in *%s*) %s;; esac\nexec \"$GIT\" \"$@\"", shellquote.Word(git), shellquote.Word(" "+words+" "), script))
	// Every process below the child inherits the pipe as file 3, so the output ends only with the last of them.
	child := exec.CommandContext(t.Context(), "sh", "-c", `exec "$@" 3>&1`, "sh", self, repo.Dir)
	child.Env = append(os.Environ(), childVariable+"="+string(action), "PATH="+bin+":"+os.Getenv("PATH"), "TMPDIR="+bin)
	out, err := child.CombinedOutput()
	if err == nil {
		t.Fatalf("nothing stopped the %s at %q", action, words)
	}
	return string(out)
}

func TestALandingThatIsKilledIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ words, script string }{
		"after the commit":         {"commit", killAfter},
		"git, after the commit":    {"commit", gitDies},
		"before the branch's lock": {"update-ref", killBefore},
		"before the files":         {"read-tree -m", killBefore},
		"among the files":          {"read-tree -m", `rm a b; echo new >c; ` + killBefore},
		"within the files":         {"read-tree -m", `: >a; : >c; ` + killBefore},
		"after the files":          {"read-tree -m", killAfter},
		"git, after the files":     {"read-tree -m", gitDies},
		"after the branch's move":  {"update-ref", killAfter},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			main, tree := newTask(t)
			main.Commit("d", "theirs\n")
			tree.Remove("b").Write("a", "work\n", "c", "new\n")
			if said := runStopped(t, tree, squashIt, test.words, test.script); test.script == gitDies {
				wantText(t, said, "killed", "still in "+tree.Dir)
				want(t, status(main)+status(tree), "")
			}
			want(t, inspect(t, tree).CannotLand, "")
			do(t, tree, squashIt)
			wantFiles(t, main.Dir, "a", "work\n", "b", absent, "c", "new\n", "d", "theirs\n")
			want(t, main.Git("rev-list", "--count", "main")+status(main)+status(tree), "3")
		})
	}
}

func TestALandingThatFillsTheDiskLeavesNoHalfFile(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	main.Write(".git/info/attributes", "a eol=crlf\n") // so the file is not the start of what git stores
	long := strings.Repeat("a line of work\n", 1000)
	tree.Commit("a", long, "c", long)
	wantText(t, runStopped(t, tree, merge, "read-tree -m", `trap '' XFSZ; ulimit -f 2`), "unable to write")
	want(t, status(main), "")
	wantFiles(t, main.Dir, "a", "one\r\n", "c", absent)
}

func TestAnEditAfterAKilledLandingIsKept(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	runStopped(t, tree.Write("a", "work\n", "b", "work\n", "c", "work\nmore\n"), merge, "read-tree -m", killAfter)
	block := strings.Repeat("m", blockSize)
	main.Write("a", block, "c", "work\n")
	wantError(t, try(t, tree, merge), "uncommitted changes", "(a)")
	wantFiles(t, main.Dir, "a", block, "b", "two\n", "c", "work\n")
}

func TestAFileThatWasHalfPutBackIsRestored(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	old := strings.Repeat("old\n", blockSize)
	main.Commit("a", old)
	tree.Git("merge", "main")
	runStopped(t, tree.Write("a", "work\n"), merge, "read-tree -m", killAfter)
	main.Write("a", old[:blockSize])
	do(t, tree, merge)
	wantFiles(t, main.Dir, "a", "work\n")
}

func TestALandingThatTheUserUndidIsNotTakenForAKilledOne(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	runStopped(t, tree.Write("a", "work\n"), merge, "update-ref", killAfter)
	main.Git("reset", "--soft", "HEAD~")
	wantError(t, try(t, tree, merge), "uncommitted changes")
	wantFiles(t, main.Dir, "a", "work\n")
}

func TestADiscardThatIsKilledLosesNothing(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		words, script string
		unfinished    bool
	}{
		"after the ref":     {"update-ref", killAfter, false},
		"git, at the ref":   {"update-ref", gitDies, false},
		"before the branch": {"update-ref -d", killBefore, true},
		"after the branch":  {"update-ref -d", killAfter, true},
	} {
		for _, again := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", again ", again), func(t *testing.T) {
				t.Parallel()
				main, tree := newTask(t)
				before := status(tree.Commit("c", "committed").Write("a", "loose", ".env", "secret"))
				runStopped(t, tree, discard, test.words, test.script)
				if test.unfinished {
					wantText(t, inspect(t, tree).CannotLand, "did not finish", discardedPrefix+"task-")
					want(t, inspect(t, tree).Landed, false)
					wantError(t, try(t, tree, merge), "did not finish")
				}
				if again {
					do(t, tree, discard)
					wantGone(t, main, tree)
				}
				if again || test.unfinished {
					recoverWork(t, main, "task")
				}
				want(t, status(tree), before)
				wantFiles(t, tree.Dir, "a", "loose", "c", "committed", ".env", "secret")
			})
		}
	}
}

// killedDiscard returns a worktree that a discard has emptied, and the ref that it made.
func killedDiscard(t *testing.T) (main, tree *gittest.Repo, ref string) {
	t.Helper()
	main, tree = newTask(t)
	runStopped(t, tree.Write("a", "loose", ".env", "secret"), discard, "update-ref -d", killBefore)
	return main, tree, main.Git("for-each-ref", "--format=%(refname)", discardedPrefix)
}

func TestAKilledDiscardIsNotReplayedOverNewerWork(t *testing.T) {
	t.Parallel()
	for name, work := range map[string]func(tree *gittest.Repo){
		"a commit":          func(tree *gittest.Repo) { tree.Commit("c", "newer") },
		"a detached commit": func(tree *gittest.Repo) { tree.Git("checkout", "--detach"); tree.Commit("c", "newer") },
		"another branch":    func(tree *gittest.Repo) { tree.Git("checkout", "-b", "other") },
		"only staged":       func(tree *gittest.Repo) { tree.Write("c", "newer").Git("add", "c"); tree.Remove("c") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			main, tree, ref := killedDiscard(t)
			work(tree)
			state := func() string { return tree.Git("status", "--porcelain=v2", "--branch") }
			before := state()
			_, err := Recover(t.Context(), main.Dir, "task", nil)
			wantError(t, err, "discard it again", ref)
			want(t, state(), before)
			result := do(t, tree, discard)
			wantText(t, notes(result), ref, result.Ref)
			recoverWork(t, main, result.Ref)
			want(t, state(), before)
			want(t, main.Git("show", ref+":a"), "loose")
		})
	}
}

func TestUndoRemovesNoWorktreeThatHasFiles(t *testing.T) {
	t.Parallel()
	main, tree, ref := killedDiscard(t)
	tree.Write("c", "newer")
	_, err := Recover(t.Context(), main.Dir, "task", nil)
	wantError(t, err, "discard it again", ref)
	do(t, tree, discard)
	recoverWork(t, main, "task")
	wantFiles(t, tree.Dir, "a", "loose", ".env", "secret", "c", "newer")
}

func TestADiscardKilledInItsLastStepsIsUndone(t *testing.T) {
	t.Parallel()
	for name, gone := range map[string][]string{"before the folder": {".git"}, "before git's entry": {".git", ""}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			main, tree := newTask(t)
			runStopped(t, tree.Write("a", "loose", ".env", "secret"), discard, "update-ref -d", killAfter)
			for _, name := range gone { // no call of git lies between these steps
				main.Must(os.Remove(tree.Path(name)))
			}
			recoverWork(t, main, "task")
			wantFiles(t, tree.Dir, "a", "loose", ".env", "secret")
		})
	}
}

func TestAKilledDiscardIsCheckedAgain(t *testing.T) {
	t.Parallel()
	_, tree, _ := killedDiscard(t)
	tree.Git("worktree", "add", "inner")
	wantError(t, try(t, tree, discard), "lies inside")
	wantFiles(t, tree.Dir, "inner/a", "one\n")
}

func TestADiscardKilledInAConflictIsUndone(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	main.Commit("a", "theirs\n")
	_, _ = tree.Commit("a", "ours\n").Try(nil, "merge", "main") // it stops at the conflict
	runStopped(t, tree.Write("a", "half resolved"), discard, "update-ref -d", killAfter)
	recoverWork(t, main, "task")
	wantFiles(t, tree.Dir, "a", "half resolved")
}

func TestARecoveryThatIsKilledGoesOn(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ words, script string }{
		"after the branch":   {"update-ref -m", killAfter},
		"after the checkout": {"worktree add", killAfter},
		"among the files":    {"read-tree --reset", killAfter},
		"before the ref":     {"update-ref -d", killBefore},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			main, tree := newTask(t)
			before := status(tree.Write("a", "loose", "new", "file", ".env", "secret"))
			do(t, tree, discard)
			runStopped(t, main, "recover", test.words, test.script)
			recoverWork(t, main, "task")
			want(t, status(tree), before)
			wantFiles(t, tree.Dir, "a", "loose", ".env", "secret")
			want(t, inspect(t, tree).CannotRemove, "")
		})
	}
}

func TestACancelLeavesNoLockAndNoHalfMerge(t *testing.T) {
	t.Parallel()
	for name, hang := range map[string]func(main *gittest.Repo, script string){
		"pre-commit":  func(main *gittest.Repo, script string) { setHook(main, "pre-commit", script) },
		"post-commit": func(main *gittest.Repo, script string) { setHook(main, "post-commit", script) },
		"the branch's lock": func(main *gittest.Repo, script string) {
			setHook(main, "reference-transaction", `test $1 = prepared && grep -q heads/main || exit 0; `+script)
		},
		"among the files": func(main *gittest.Repo, script string) {
			main.Write(".git/info/attributes", "z filter=slow\n").Git("config", "filter.slow.smudge", script)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			main, tree := newTask(t)
			tree.Write("a", "work\n", "z", "last")
			ctx, script := cancelledByScript(t)
			hang(main, script)
			_, err := Do(ctx, tree.Dir, model.LandingOrder{Action: merge}, Options{}, nil)
			want(t, errors.Is(err, context.Canceled), true)
			want(t, main.Git("rev-list", "--count", "main")+status(main)+tree.Git("diff", "--cached"), "1")
			wantFiles(t, tree.Dir, "a", "work\n")
			for path := range workspace.Walk(main.Path(".git/worktrees")) {
				want(t, strings.HasSuffix(path, ".lock"), false)
			}
			wantFiles(t, main.Path(".git"), "index.lock", absent, "HEAD.lock", absent, "refs/heads/main.lock", absent)
		})
	}
}

func TestAGitThatIsAboutToEndGetsNoSignal(t *testing.T) {
	t.Parallel()
	main := newProject(t)
	git, _ := newRunner(main.Dir).withOptions("-c", "alias.slow=!sleep 0.2").command(t.Context(), "slow")
	main.Must(git.Start())
	go endGroup(git.Process.Pid, time.Minute)
	main.Must(git.Wait())
}

func TestLandingsTakeTurns(t *testing.T) {
	t.Parallel()
	main, first := newTask(t)
	second := newWorktree(t, main, "second").Write("b", "second\n")
	waiting, done := make(chan struct{}), make(chan error)
	options := Options{BeforeRemoval: func(ctx context.Context) error {
		go func() {
			_, err := Do(ctx, second.Dir, model.LandingOrder{Action: merge}, Options{}, func(step string) {
				if strings.HasPrefix(step, "waiting") {
					close(waiting)
				}
			})
			done <- err
		}()
		<-waiting
		want(t, inspect(t, second).Loose, 1)
		return nil
	}}
	_, err := Do(t.Context(), first.Dir, model.LandingOrder{Action: remove}, options, nil)
	main.Must(errors.Join(err, <-done))
	wantFiles(t, main.Dir, "b", "second\n")
}

func TestAnOldGitIsNamed(t *testing.T) {
	t.Parallel()
	_, tree := newTask(t)
	wantText(t, runStopped(t, tree, merge, "version", "echo git version 2.34.1; exit"), "needs git 2.38 or later, and this is 2.34.1")
}
