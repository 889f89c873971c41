package worktree

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

func TestInspectDescribesTheWork(t *testing.T) {
	t.Parallel()
	main, tree := newTask(t)
	want(t, inspect(t, tree).Landed, true)
	tree.Commit("src/c", "three\n")
	want(t, inspect(t, tree).Message, "work")
	tree.Remove("b").Write("a", "edited\n", "new", "", ".env", "secret")
	got := inspect(t, tree.At("src"))
	want(t, got, model.Landing{
		Worktree: tree.Dir, Branch: "task", Base: "main", Commits: 1, Loose: 3,
		Message: "Add the work from task", Ignored: []string{".env"}, Digest: got.Digest,
	})
	tree.Write("a", "edited\n", ".env", "another")
	want(t, inspect(t, tree).Digest, got.Digest)

	for dir, reason := range map[string]string{main.Dir: "not a linked worktree", t.TempDir(): "not in a git repository", tree.Path("gone"): "does not exist"} {
		_, err := Inspect(t.Context(), dir)
		wantError(t, err, reason)
	}
}

func contents(repo *gittest.Repo) map[string]string {
	all := map[string]string{}
	repo.Must(filepath.WalkDir(filepath.Dir(repo.Dir), func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		all[path] = string(data)
		return err
	}))
	return all
}

func TestInspectWritesNothingAndRunsNothing(t *testing.T) {
	t.Parallel()
	main := newProject(t)
	main.Git("submodule", "add", "-q", newProject(t).Commit(".gitattributes", "* filter=inner\n").Dir, "lib")
	tree := newWorktree(t, main.Commit(".gitattributes", "* filter=x merge=y=z diff=x\n"), "task")
	tree.Git("submodule", "update", "-q", "--init")
	main.Commit("a", "theirs\n").Write("b", "two\n", "lib/a", "eno\n")
	tree.Commit("a", "ours\n").Write("b", "loose\n", "new", "x", "lib/a", "eno\n")

	program := main.Path(".git/program")
	writeScript(main, program, `echo "$0 $*" >>`+main.Path("ran"))
	for _, lib := range []*gittest.Repo{main.At("lib"), tree.At("lib")} {
		lib.Git("config", "filter.inner.clean", program)
	}
	for _, hook := range []string{"post-index-change", "reference-transaction"} {
		main.Must(os.Symlink(program, main.Path(".git/hooks/"+hook)))
	}
	for _, key := range []string{"filter.x.clean", "filter.x.smudge", "merge.y=z.driver", "diff.x.textconv", "diff.external", "gpg.program", "core.pager", "core.fsmonitor"} {
		main.Git("config", key, program)
	}
	for _, key := range []string{"merge.renormalize", "commit.gpgSign", "log.showSignature", "core.splitIndex", "filter.x.required"} {
		main.Git("config", key, "true")
	}
	main.Write(".git/index.lock", "", ".git/worktrees/task/index.lock", "")
	before := contents(main)
	landing := inspect(t, tree)
	want(t, []any{landing.Commits, landing.Loose, landing.CannotLand}, []any{1, 2, ""})
	want(t, contents(main), before)
}

func TestFiltersAndDriversApplyOnlyWhenLanding(t *testing.T) {
	t.Parallel()
	main := newProject(t)
	main.Git("config", "filter.case.clean", "tr a-z A-Z")
	main.Git("config", "filter.case.smudge", "tr A-Z a-z")
	main.Git("config", "merge.keep.driver", "true")
	tree := newWorktree(t, main.Commit(".gitattributes", "*.big filter=case\na merge=keep\n", "old.big", "old"), "task")
	main.Commit("a", "theirs\n")
	// Git reads again each file that is newer than the index.
	for _, index := range []string{".git/index", ".git/worktrees/task/index"} {
		main.Must(os.Chtimes(main.Path(index), time.Time{}, time.Now().Add(-time.Minute)))
	}
	landing := inspect(t, tree.Write("new.big", "new"))
	want(t, []any{landing.Loose, landing.CannotLand}, []any{1, ""})
	do(t, tree, merge)
	want(t, main.Git("show", "main:new.big"), "NEW")

	// That the driver would drop this work does not mean that the base has it.
	main.Commit("a", "theirs again\n")
	wantError(t, try(t, tree.Commit("a", "ours\n"), remove), "still has work")
	do(t, tree, merge)
	wantFiles(t, main.Dir, "a", "theirs again\n")
}

func TestTheBaseOfAWorktreeMadeByHand(t *testing.T) {
	t.Parallel()
	main := newProject(t).Branch("release").Commit()
	main.Git("checkout", "-q", "main")
	main = main.Clone()
	main.Git("branch", "release", "origin/release")
	main.Branch("feature").Commit("c", "three")
	add := func(name string, from ...string) *gittest.Repo {
		main.Git(append([]string{"worktree", "add", "-b", name, "../" + name}, from...)...)
		return main.At("../" + name)
	}
	plain, local, remote, hash := add("plain"), add("local", "release"), add("remote", "origin/release"), add("hash", "release~1")
	main.Git("checkout", "-q", "main")
	for tree, base := range map[*gittest.Repo]string{plain: "feature", local: "release", remote: "release", hash: "main"} {
		want(t, inspect(t, tree).Base, base)
	}
	for recorded, base := range map[string]string{"feature": "feature", "deleted": "release", "feature~1": "release", "local": "release"} {
		main.Git("config", baseSetting("local"), recorded)
		want(t, inspect(t, local).Base, base)
	}
}

func TestASparseCheckoutLandsAndComesBack(t *testing.T) {
	t.Parallel()
	main := newProject(t).Commit("in/file", "1", "out/file", "2")
	main.Git("sparse-checkout", "set", "--sparse-index", "in")
	tree := newWorktree(t, main, "task").Write("in/file", "3")
	want(t, inspect(t, tree).Loose, 1)
	before := status(tree)
	do(t, tree, discard)
	recoverWork(t, main, "task")
	want(t, status(tree), before)
	do(t, tree, merge)
	want(t, main.Git("show", "main:in/file", "main:out/file")+status(main), "32")
}

func TestAWorktreeOfASubmoduleLands(t *testing.T) {
	t.Parallel()
	main := newProject(t)
	main.Git("submodule", "add", "-q", newProject(t).Dir, "lib")
	lib := main.At("lib")
	setIdentity(lib)
	do(t, newWorktree(t, lib, "task").Write("a", "work\n"), merge)
	wantFiles(t, lib.Dir, "a", "work\n")
	want(t, status(lib), "")
}
