package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
)

func TestCreateStartsFromWhatTheFolderHasCheckedOut(t *testing.T) {
	t.Parallel()
	main := newProject(t).Branch("develop").Commit("api/server.go", "package api\n")
	made, err := Create(t.Context(), Plan{Dir: main.Path("api"), Branch: "fix/login"}, nil)
	main.Must(err)
	root := main.Dir + ".worktrees/fix-login"
	want(t, made, Created{Root: root, Dir: root + "/api", Base: "develop"})
	want(t, main.At(root).Git("branch", "--show-current"), "fix/login")
	want(t, main.Git("config", "branch.fix/login.agenttui-base"), "develop")
	wantFiles(t, root, "api/server.go", "package api\n")

	// One made from a worktree is still named after the project.
	parent := main.At(root).Path("../elsewhere")
	main.At(root).Git("checkout", "-q", "--detach")
	main.At(root).Write("untracked/note", "")
	made, err = Create(t.Context(), Plan{Dir: root + "/untracked", Branch: "next", Parent: parent}, nil)
	main.Must(err)
	root = filepath.Join(parent, filepath.Base(main.Dir), "next")
	want(t, made, Created{Root: root, Dir: root + "/untracked"})
	want(t, main.At(made.Dir).Git("rev-parse", "HEAD"), main.Git("rev-parse", "HEAD"))
}

func TestCreateCopiesTheIgnoredFilesThatAreListed(t *testing.T) {
	t.Parallel()
	main := newProject(t).Commit(".gitignore", ".env*\nconf/\ncache/\n*.key\n")
	main.Write(includeFile, "\ufeff.env*\r\n!.env.prod\r\nconf/\r\nnotes\r\n*.key\r",
		".env", "a", ".env.prod", "b", "conf/deep/x y\n.json", "c", "cache/big", "d", "notes", "e", ":!odd.key", "f")
	main.Must(os.Symlink(".env", main.Path(".env.link")))
	tree := newWorktree(t, main, "task")
	wantFiles(t, tree.Dir, ".env", "a", "conf/deep/x y\n.json", "c", ":!odd.key", "f", ".env.prod", absent, "cache/big", absent, "notes", absent)
	target, _ := os.Readlink(tree.Path(".env.link"))
	want(t, target, ".env")
	info, err := os.Stat(tree.Path(".env"))
	main.Must(err)
	want(t, info.Mode().Perm(), 0o600)
}

func TestCreateRefusesBadPlans(t *testing.T) {
	t.Parallel()
	main := newProject(t)
	main.Git("branch", "taken")
	main.At(main.Dir+".worktrees").Write("there/mine", "kept")
	for reason, plan := range map[string]Plan{
		"needs a branch name":         {Dir: main.Dir},
		"starts with -":               {Dir: main.Dir, Branch: "--force"},
		`"a b" is not a valid`:        {Dir: main.Dir, Branch: "a b"},
		`"../up" is not a valid`:      {Dir: main.Dir, Branch: "../up"},
		`"HEAD" is not a valid`:       {Dir: main.Dir, Branch: "HEAD"},
		"branch taken already exists": {Dir: main.Dir, Branch: "taken"},
		"'refs/heads/taken' exists":   {Dir: main.Dir, Branch: "taken/more"},
		"there already exists":        {Dir: main.Dir, Branch: "there"},
		"not an absolute path":        {Dir: main.Dir, Branch: "task", Parent: "trees"},
		"no commit yet":               {Dir: gittest.New(t).Dir, Branch: "task"},
		"not in a git repository":     {Dir: t.TempDir(), Branch: "task"},
		"does not exist":              {Dir: main.Path("missing"), Branch: "task"},
	} {
		_, err := Create(t.Context(), plan, nil)
		wantError(t, err, reason)
	}
	want(t, main.Git("branch", "--format=%(refname:short)"), "main\ntaken")
	wantFiles(t, main.Dir+".worktrees", "there/mine", "kept", "taken-more", absent)
}

func TestSeveralCreateAtOnce(t *testing.T) {
	t.Parallel()
	main := newProject(t)
	errs := make([]error, 5)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() { _, errs[i] = Create(t.Context(), Plan{Dir: main.Dir, Branch: fmt.Sprint("task", i)}, nil) })
	}
	group.Wait()
	main.Must(errors.Join(errs...))
	for i := range errs {
		want(t, main.Git("config", baseSetting(fmt.Sprint("task", i))), "main")
	}
}

func TestAStoppedCreateLeavesNothing(t *testing.T) {
	t.Parallel()
	main := newProject(t)
	create := func(ctx context.Context) error {
		_, err := Create(ctx, Plan{Dir: main.Dir, Branch: "task"}, nil)
		return err
	}
	wantNothing := func() {
		t.Helper()
		want(t, main.Git("branch", "--list", "task"), "")
		wantFiles(t, main.Dir+".worktrees", ".", absent)
		wantFiles(t, main.Dir, ".git/worktrees/task", absent)
		if base, err := main.Try(nil, "config", baseSetting("task")); err == nil {
			t.Errorf("the base is still set to %s", base)
		}
	}
	setHook(main, "post-checkout", "echo no licence; exit 1")
	wantError(t, create(t.Context()), "no licence")
	wantNothing()

	ctx, script := cancelledByScript(t)
	setHook(main, "post-checkout", script)
	want(t, errors.Is(create(ctx), context.Canceled), true)
	wantNothing()
}
