package git

import (
	"testing"

	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/internal/workspace/gitrecord"
)

func TestTheBase(t *testing.T) {
	t.Parallel()
	type repo = *gittest.Repo
	// Each case starts with a repository that has one commit on main, and ends with one in which the file "work" is the only work.
	for name, tc := range map[string]struct {
		make       func(r repo) repo
		base, note string
	}{
		"main has moved on": {func(r repo) repo {
			r.Branch("fix").Commit("work", "x\n").Git("checkout", "-q", "main")
			r.Commit("others", "x\n").Git("checkout", "-q", "fix")
			return r
		}, "main", ""},
		"master": {func(r repo) repo {
			r.Git("branch", "-m", "master")
			return r.Branch("fix").Commit("work", "x\n")
		}, "master", ""},
		"origin names another branch": {func(r repo) repo {
			clone := r.Branch("release/next").Commit("others", "x\n").Clone()
			return clone.Branch("fix").Commit("work", "x\n")
		}, "release/next", ""},
		"main is ahead of origin's": {func(r repo) repo {
			return r.Clone().Commit("unpushed", "x\n").Branch("fix").Commit("work", "x\n")
		}, "main", ""},
		"main is behind origin's": {func(r repo) repo {
			clone := r.Clone()
			r.Commit("others", "x\n")
			clone.Git("fetch", "-q")
			clone.Git("checkout", "-q", "-b", "fix", "origin/main")
			return clone.Commit("work", "x\n")
		}, "main", ""},
		"on main, ahead of origin's": {func(r repo) repo { return r.Clone().Commit("work", "x\n") }, "origin/main", "not pushed"},
		"on main, which was also pushed elsewhere": {func(r repo) repo {
			clone := r.Clone().Commit("work", "x\n")
			clone.Git("update-ref", "refs/remotes/deploy/main", "HEAD")
			return clone
		}, "origin/main", "not pushed"},
		"a remote of another name": {func(r repo) repo { return r.Clone("-o", "home").Commit("work", "x\n") }, "home/main", "not pushed"},
		"on main with no remote":   {func(r repo) repo { return r.Write("work", "x\n") }, lastCommit, "on main itself"},
		"a tag called main": {func(r repo) repo {
			r.Branch("fix").Commit("work", "x\n").Git("tag", "main")
			return r
		}, "main", ""},
		"detached": {func(r repo) repo {
			r.Git("checkout", "-q", "--detach")
			return r.Commit("work", "x\n")
		}, "main", ""},
		"a worktree": {func(r repo) repo {
			r.Write("others", "x\n").Git("worktree", "add", "-q", "-b", "fix", "trees/fix")
			return r.At("trees/fix").Commit("work", "x\n")
		}, "main", ""},
		"a subfolder of trunk": {func(r repo) repo {
			r.Commit("sub/first", "x\n").Git("branch", "-m", "trunk")
			return r.Branch("fix").Commit("work", "x\n").At("sub")
		}, "trunk", ""},
		"a shallow clone": {func(r repo) repo {
			return r.Commit("second", "x\n").Clone("--depth=1").Branch("fix").Commit("work", "x\n")
		}, "main", ""},
		"a clone too shallow to reach the branch's start": {func(r repo) repo {
			r.Branch("fix").Commit("a", "x\n").Commit("b", "x\n").Git("checkout", "-q", "main")
			return r.Clone("--depth=1", "--no-single-branch", "-b", "fix").Write("work", "x\n")
		}, lastCommit, "the clone is shallow"},
		"earlier work was squashed into main": {func(r repo) repo {
			return squashed(r.Branch("fix").Commit("landed", "x\n")).Commit("work", "x\n")
		}, "main", "squashed into main"},
		"main was merged in after a squash": {func(r repo) repo {
			squashed(r.Branch("fix").Commit("landed", "x\n")).Git("checkout", "-q", "main")
			r.Commit("others", "x\n").Git("checkout", "-q", "fix")
			r.Git("merge", "-q", "--no-edit", "main")
			return r.Commit("work", "x\n")
		}, "main", ""},
		"main has dropped a squash": {func(r repo) repo {
			squashed(r.Branch("fix").Commit("work", "x\n")).Git("branch", "--force", "main", "main~")
			return r
		}, "main", ""},
		"the branch has dropped what was squashed": {func(r repo) repo {
			squashed(r.Branch("fix").Commit("landed", "x\n")).Git("reset", "-q", "--hard", "HEAD~")
			return r.Commit("work", "x\n")
		}, "main", ""},
		"a rebase that has stopped": {func(r repo) repo {
			r.Branch("fix").Commit("work", "x\n").Commit("later", "x\n")
			_, _ = r.Try(nil, "rebase", "--exec=false", "main") // it stops after the first commit
			return r
		}, "main", "a rebase is under way"},
		"no default branch": {func(r repo) repo {
			r.Git("branch", "-m", "odd")
			return r.Write("work", "x\n")
		}, lastCommit, "no default branch"},
		"no shared history": {func(r repo) repo {
			r.Git("checkout", "-q", "--orphan", "pages")
			return r.Commit("page", "x\n").Write("work", "x\n")
		}, lastCommit, "no commit in common with main"},
		"a branch with no commits": {func(r repo) repo {
			r.Git("switch", "-q", "--orphan", "pages")
			return r.Write("work", "x\n")
		}, "an empty repository", "no commits yet"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			diff := wantFiles(t, tc.make(gittest.New(t).Commit("first", "x\n")).Dir, "added work +1 -0")
			if wantNote(t, diff, tc.note); diff.Base != tc.base {
				t.Errorf("the base is %q, want %q", diff.Base, tc.base)
			}
		})
	}
}

// squashed puts the branch's work on main as one commit, as a landing does.
func squashed(r *gittest.Repo) *gittest.Repo {
	commit := r.Git("commit-tree", "-p", "main", "-m", "Squashed", "HEAD^{tree}")
	r.Git("branch", "--force", "main", commit)
	r.Must(gitrecord.AddSquash(r.Path(".git"), gitrecord.Squash{Head: gitrecord.Hash(r.Git("rev-parse", "HEAD")), Commit: gitrecord.Hash(commit)}))
	return r
}

func TestNoCommitsYet(t *testing.T) {
	t.Parallel()
	for _, format := range []string{"sha1", "sha256"} {
		r := gittest.New(t, "--object-format="+format).Write("staged", "a\n", "untracked", "b\n")
		wantFiles(t, r.Dir, "added staged +1 -0", "added untracked +1 -0")
		r.Git("add", "staged")
		wantNote(t, wantFiles(t, r.Dir, "added staged +1 -0", "added untracked +1 -0"), "no commits yet")
	}
}
