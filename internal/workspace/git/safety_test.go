package git

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

// marks makes programs that each leave a file of their name when they run.
type marks struct{ *gittest.Repo }

func newMarks(t *testing.T, r *gittest.Repo) marks { return marks{r.At(t.TempDir())} }

// command passes its input on.
func (m marks) command(name string) string {
	return fmt.Sprintf("touch '%s'; cat #", m.Path(name+".ran"))
}

func (m marks) script(name string) string {
	m.Write(name, fmt.Sprintf("#!/bin/sh\ntouch '%s'\nexit 1\n", m.Path(filepath.Base(name)+".ran")))
	m.Must(os.Chmod(m.Path(name), 0o700))
	return m.Path(name)
}

// take returns the programs that have run since it was last called.
func (m marks) take() (names []string) {
	paths, err := filepath.Glob(m.Path("*.ran"))
	m.Must(err)
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".ran"))
		m.Must(os.Remove(path))
	}
	return names
}

// fingerprint has the size and time of all below a folder. A lock that came and went changes its folder's time.
func fingerprint(r *gittest.Repo) map[string]string {
	all := map[string]string{}
	r.Must(filepath.Walk(r.Dir, func(path string, info fs.FileInfo, err error) error {
		// Every git that reads a split index dates its shared part.
		if err == nil && strings.HasPrefix(info.Name(), "sharedindex.") {
			all[path] = ""
		} else if err == nil {
			all[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	}))
	return all
}

// lookEveryWay takes each path through this package, and checks that none of them leaves a trace.
func lookEveryWay(t *testing.T, r *gittest.Repo, m marks, earlier Changes) {
	t.Helper()
	before := fingerprint(r)
	read(t, r.Dir, model.DiffQuery{Stat: true})
	_, err := Since(t.Context(), earlier, read(t, r.Dir, model.DiffQuery{Binary: true}))
	r.Must(err)
	found, err := find(r.Dir)
	r.Must(err)
	defer found.close()
	r.Must(found.readConfig(t.Context()))
	_, err = found.listAfterRefresh(t.Context(), "HEAD")
	r.Must(err)
	if ran := m.take(); len(ran) > 0 {
		t.Errorf("git ran %q", ran)
	}
	if d := cmp.Diff(before, fingerprint(r)); d != "" {
		t.Errorf("the repository has changed:\n%s", d)
	}
}

func TestNoConfiguredProgramRunsAndNothingIsWritten(t *testing.T) {
	t.Parallel()
	const attributes = "clean filter=clean\nprocess filter=process\nodd filter=a=b.c\nnew-* filter=clean\nconv diff=conv\ntool diff=tool\n"
	names := []string{"clean", "process", "odd", "conv", "tool", "plain"}
	fill := func(r *gittest.Repo, text string) *gittest.Repo {
		for _, name := range names {
			r.Write(name, text)
		}
		return r
	}
	library := fill(gittest.New(t), "old\n").Commit(".gitattributes", strings.ReplaceAll(attributes, "filter=", "filter=sub-"))
	r := fill(gittest.New(t), "old\n").Write(".gitattributes", attributes)
	r.Git("submodule", "add", "-q", library.Dir, "sub")
	earlier := read(t, r.Commit().Write("plain", "looked at\n").Dir, model.DiffQuery{})
	r.Commit("later", "x\n").Git("update-index", "--split-index", "--untracked-cache")

	m := newMarks(t, r)
	for prefix, tree := range map[string]*gittest.Repo{"": r, "sub-": r.At("sub")} {
		fill(tree, "new\n").Write("new-file", "x\n", "untracked", "x\n") // the same size, so that git must read them
		m.script(prefix + "hooks/post-index-change")
		for key, value := range map[string]string{
			"filter." + prefix + "clean.clean": m.command(prefix + "clean"), "filter." + prefix + "clean.required": "true",
			"filter." + prefix + "a=b.c.clean": m.command(prefix + "odd"), "filter." + prefix + "process.process": m.script(prefix + "process"),
			"diff.conv.textconv": m.script(prefix + "textconv"), "diff.conv.cachetextconv": "true", "diff.tool.command": m.script(prefix + "tool"),
			"diff.external": m.script(prefix + "external"), "core.fsmonitor": m.script(prefix + "fsmonitor"), "core.hooksPath": m.Path(prefix + "hooks"),
			"core.pager": m.script("pager"), "pager.diff-index": m.script("pager"), "core.splitIndex": "true", "core.untrackedCache": "true",
			"hook.mark.event": "post-index-change", "hook.mark.command": m.script("configured-hook"), // newer gits only
			"diff.submodule": "diff", "diff.ignoreSubmodules": "none", "submodule.sub.ignore": "none", "submodule.recurse": "true",
		} {
			tree.Git("config", key, value)
		}
	}
	lookEveryWay(t, r, m, earlier)

	// The marks prove something only if an ordinary git leaves them.
	for _, tree := range []*gittest.Repo{r, r.At("sub")} {
		for _, name := range names {
			_, _ = tree.Try(nil, "diff", "--", name)
			_, _ = tree.Try(nil, "diff", "--no-ext-diff", "--", name)
		}
		tree.Git("read-tree", "--empty") // a write of the index that no failing filter can prevent
	}
	ran := m.take()
	for _, name := range []string{"clean", "odd", "process", "textconv", "tool", "external", "fsmonitor"} {
		if !slices.Contains(ran, name) || !slices.Contains(ran, "sub-"+name) || !slices.Contains(ran, "post-index-change") {
			t.Errorf("an ordinary git ran only %q, which lacks %s or the hook", ran, name)
		}
	}
}

func TestTheUsersConfigAndEnvironmentBendNothing(t *testing.T) {
	r, other := gittest.New(t).Commit("dir/café", "a\n\nb\n"+numbered("line", 20), "z", "a\n", "moved", numbered("moved", 9)), gittest.New(t).Commit("other", "x\n")
	earlier := read(t, r.Dir, model.DiffQuery{})
	r.Remove("moved").Write("dir/café", "a\n\nc\n"+numbered("line", 21), "z", "b\n", "new", "n\n", "there", numbered("moved", 10), "order", "z\n")
	want := read(t, r.Path("dir"), model.DiffQuery{})

	m := newMarks(t, r)
	m.Write("attributes", "filtered filter=mine\n", "config", fmt.Sprintf(`
[color]
ui = always
diff = always
[diff]
noprefix = true
mnemonicPrefix = true
srcPrefix = x/
relative = true
context = 0
interHunkContext = 50
renames = false
renameLimit = 1
algorithm = patience
suppressBlankEmpty = true
orderFile = order
external = %s
[core]
abbrev = 4
quotePath = false
ignoreStat = true
bigFileThreshold = 1
fsmonitor = %s
attributesFile = %s
[filter "mine"]
clean = %s
[trace2]
eventTarget = %s
`, m.script("external"), m.script("fsmonitor"), m.Path("attributes"), m.script("clean"), m.Path("trace2.ran")))
	r.Git("config", "core.worktree", other.Dir)
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": m.Path("config"), "GIT_CONFIG": os.DevNull, "GIT_DIR": other.Path(".git"), "GIT_WORK_TREE": other.Dir,
		"GIT_INDEX_FILE": other.Path(".git/index"), "GIT_OBJECT_DIRECTORY": other.Path(".git/objects"), "GIT_DIFF_OPTS": "-u0",
		"GIT_EXTERNAL_DIFF": m.script("external"), "GIT_PAGER": m.script("pager"), "PAGER": m.script("pager"), "GIT_TRACE": m.Path("trace.ran"),
		"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "filter.mine.process", "GIT_CONFIG_VALUE_0": m.script("process"), "GIT_GLOB_PATHSPECS": "1",
		"GIT_CONFIG_PARAMETERS": "'core.fsmonitor'='" + m.script("fsmonitor") + "'", "GIT_TEST_FSMONITOR": m.script("fsmonitor"), "GIT_OPTIONAL_LOCKS": "1",
	} {
		t.Setenv(name, value)
	}
	if d := cmp.Diff(want, read(t, r.Path("dir"), model.DiffQuery{}), cmp.AllowUnexported(File{})); d != "" {
		t.Error(d)
	}
	lookEveryWay(t, r.Write("filtered", "x\n"), m, earlier)
}

func TestALockThatAnotherGitHoldsIsNoObstacle(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit("a", "a\n").Write("a", "b\n", "new", "n\n", ".git/index.lock", "")
	wantFiles(t, r.Dir, "modified a +1 -1", "added new +1 -0")
}

func TestAPartialCloneFetchesNothing(t *testing.T) {
	t.Parallel()
	origin := gittest.New(t).Commit("far", "on main\n", "near", "a\n").Branch("work").Commit("far", "on the branch\n")
	origin.Git("checkout", "-q", "main")
	origin.Git("config", "uploadpack.allowFilter", "true")
	r := origin.Clone("--filter=blob:none", "--branch=work").Write("near", "b\n", "new", "n\n")
	m := newMarks(t, r)
	r.Git("config", "remote.origin.uploadpack", m.script("upload-pack"))
	r.Git("config", "protocol.file.allow", "always")

	before := fingerprint(r)
	diff := read(t, r.Dir, model.DiffQuery{}).Diff(model.DiffQuery{})
	got := summary(diff)
	if len(got) != 3 || !strings.HasPrefix(got[0], "modified far +0 -0 not compared: git failed") || !slices.Equal(got[1:], []string{"modified near +1 -1", "added new +1 -0"}) {
		t.Errorf("got %q", got)
	}
	wantNote(t, diff, "1 file could not be compared")
	if ran, d := m.take(), cmp.Diff(before, fingerprint(r)); len(ran) > 0 || d != "" {
		t.Errorf("git ran %q, and changed:\n%s", ran, d)
	}
	if _, _ = r.Try(nil, "diff", "origin/main"); len(m.take()) == 0 {
		t.Error("an ordinary git does not fetch either")
	}
}

func TestFilteredFilesAreNamedButNotCompared(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Git("config", "filter.lfs.clean", "cksum")
	r.Git("config", "filter.lfs.required", "true")
	r.Write(".gitattributes", "*.big filter=lfs\nunset filter=unknown\n", "same.big", "same\n", "changed.big", "old\n", "unset", "a\n")
	then := time.Unix(1e9, 0)
	r.Must(os.Chtimes(r.Path("same.big"), then, then))
	r.Commit().Write("changed.big", "longer\n", "new.big", "new\n", "unset", "b\n")
	r.Must(os.Chtimes(r.Path(".git/index"), then, then)) // as after a checkout, when git cannot trust the times
	const why = " +0 -0 not compared, since that would run the lfs filter"
	wantFiles(t, r.Dir, "modified changed.big"+why, "added new.big"+why, "modified unset +1 -1")
}

func TestNoTemporaryFileIsLeft(t *testing.T) {
	r, temporary := gittest.New(t).Commit("a", "a\n"), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	earlier := read(t, r.Dir, model.DiffQuery{})
	_, err := Since(t.Context(), earlier, read(t, r.Write("a", "b\n", "new", "n\n").Dir, model.DiffQuery{}))
	r.Must(err)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}

	t.Setenv("TMPDIR", r.Path("missing"))
	got := summary(read(t, r.Dir, model.DiffQuery{}).Diff(model.DiffQuery{}))
	if len(got) != 2 || got[0] != "modified a +1 -1" || !strings.Contains(got[1], "make a temporary folder") {
		t.Errorf("with no temporary folder: %q", got)
	}
}
