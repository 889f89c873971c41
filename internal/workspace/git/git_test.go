package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/sys/stress"
	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) { os.Exit(gittest.Main(m)) }

func read(t testing.TB, dir string, query model.DiffQuery) Changes {
	t.Helper()
	changes, err := Read(t.Context(), dir, query)
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

// summary is a line for each file.
func summary(diff model.Diff) (lines []string) {
	for _, file := range diff.Files {
		name := strings.TrimPrefix(file.OldPath+">"+file.Path, ">")
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s +%d -%d %s", file.Status, name, file.Added, file.Removed, file.Note)))
	}
	return lines
}

// wantFiles checks the whole diff, and that Stat agrees with it.
func wantFiles(t *testing.T, dir string, want ...string) model.Diff {
	t.Helper()
	diff := read(t, dir, model.DiffQuery{}).Diff(model.DiffQuery{})
	if d := cmp.Diff(want, summary(diff)); d != "" {
		t.Errorf("the files (-want +got):\n%s\nnotes: %q", d, diff.Notes)
	}
	stat, err := Stat(t.Context(), dir)
	if d := cmp.Diff(summary(diff), summary(stat)); d != "" || err != nil {
		t.Errorf("Stat differs: %v\n%s", err, d)
	}
	if slices.ContainsFunc(stat.Files, func(file model.FileDiff) bool { return file.Patch != nil || file.Digest != "" }) {
		t.Error("Stat gives a patch or a digest")
	}
	return diff
}

func wantNote(t *testing.T, diff model.Diff, part string) {
	t.Helper()
	if notes := strings.Join(diff.Notes, "\n"); !strings.Contains(notes, part) || (part == "") != (notes == "") {
		t.Errorf("the notes are %q, want %q", notes, part)
	}
}

func numbered(word string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintln(&text, word, i)
	}
	return text.String()
}

func treeOf(r *gittest.Repo) string {
	r.Git("add", "-A")
	return r.Git("write-tree")
}

// wantApplies checks that git apply turns another tree into the one that the diff is of.
func wantApplies(t *testing.T, diff model.Diff, to *gittest.Repo, wantTree string) {
	t.Helper()
	var patch []byte
	for _, file := range diff.Files {
		patch = append(patch, file.Patch...)
	}
	if out, err := to.Try(patch, "apply", "--allow-empty"); err != nil {
		t.Fatalf("git apply: %s\n%s", out, patch)
	}
	if treeOf(to) != wantTree {
		t.Errorf("the patch leads to other files:\n%s", patch)
	}
}

func TestEveryKindOfChangeIsShownAndApplies(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit("edited", "a\nb\n", "committed", "a\n", "gone", "a\nz\n", "moved", numbered("moved", 20), "staged-move", numbered("staged", 20),
		"script", "run\n", "becomes-link", "text\n", "image", "\x00\x01", "touched", "same\n", "unindexed", "kept\n", "becomes-folder", "file\n",
		"becomes-file/inner", "inner\n", "crlf", "a\r\nb\r\n", "tricky", "-- a\n", ".gitignore", "ignored\n")
	original := r.Clone()
	r.Branch("work").Commit("committed", "a\nb\n")
	r.Git("mv", "staged-move", "staged-moved")
	r.Git("rm", "-q", "--cached", "unindexed")
	r.Write("intended", "soon\n").Git("add", "-N", "intended")
	r.Remove("gone", "moved", "becomes-link", "becomes-folder", "becomes-file")
	r.Write("edited", "a\nc\nd", "sub/moved", numbered("moved", 21), "image", "\x00\x02", "new.bin", "\x00new", "empty", "", "ignored", "x", "latin", "caf\xe9\n",
		"becomes-folder/inner", "below\n", "becomes-file", "above\n", "crlf", "a\r\nc\r\n", "tricky", "++ b\ndiff --git a/x b/x\n", "long", strings.Repeat("+", 200_000)+"\n")
	r.Must(os.Chmod(r.Path("script"), 0o700))
	r.Must(os.Symlink("edited", r.Path("becomes-link")))
	r.Must(os.Symlink("nowhere", r.Path("link")))
	r.Must(os.Chtimes(r.Path("touched"), time.Time{}, time.Now().Add(-time.Hour)))

	diff := wantFiles(t, r.Path("sub"),
		"added becomes-file +1 -0", "deleted becomes-file/inner +0 -1", "deleted becomes-folder +0 -1", "added becomes-folder/inner +1 -0",
		"modified becomes-link +1 -1 was a file, and is now a symbolic link", "modified committed +1 -0", "modified crlf +1 -1", "modified edited +2 -1",
		"added empty +0 -0", "deleted gone +0 -2", "modified image +0 -0 binary file", "added intended +1 -0", "added latin +1 -0",
		"added link +1 -0 symbolic link", "added long +1 -0", "added new.bin +0 -0 binary file", "modified script +0 -0 mode changed from 644 to 755",
		"renamed staged-move>staged-moved +0 -0", "renamed moved>sub/moved +1 -0", "modified tricky +2 -1")
	wantNote(t, diff, "")
	withBinary := read(t, r.Dir, model.DiffQuery{Binary: true}).Diff(model.DiffQuery{})
	tree := treeOf(r)
	wantApplies(t, withBinary, original, tree)

	for i, file := range read(t, r.Commit().Dir, model.DiffQuery{}).Diff(model.DiffQuery{}).Files {
		if file.Digest != diff.Files[i].Digest || file.Digest != withBinary.Files[i].Digest {
			t.Errorf("the digest of %s depends on the query, or on what is committed", file.Path)
		}
	}
}

func oddNames() []string {
	names := []string{"-rf", "--output=x", ":(exclude)x", "*", "new\nline", `"quoted"`, `back\slash`, "two words", "a b/c", "tab\t", "trailing ", "日本", "\x1b[2J", "'x'", "? q"}
	if runtime.GOOS == "linux" {
		names = append(names, "caf\xe9", "caf\xe8")
	}
	return names
}

func TestOddNames(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	var want []string
	for _, name := range oddNames() {
		r.Write(name, "old\n", "from/"+name, numbered(name, 5))
		want = append(want, "modified "+Path(name).shown()+" +1 -1", "added "+Path("new/"+name).shown()+" +1 -0",
			"renamed "+Path("from/"+name).shown()+">"+Path("to/"+name).shown()+" +0 -0")
	}
	original := r.Commit().Clone()
	r.Must(os.Rename(r.Path("from"), r.Path("to")))
	for _, name := range oddNames() {
		r.Write(name, "new\n", "new/"+name, "added\n")
	}
	diff := read(t, r.Dir, model.DiffQuery{}).Diff(model.DiffQuery{})
	if d := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(summary(diff)))); d != "" {
		t.Error(d)
	}
	wantApplies(t, diff, original, treeOf(r))
}

func TestWhatCannotBeComparedSaysWhy(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit("grows", "small\n", "piped", "text\n", "plain", "a\n", "was-huge", strings.Repeat("text\n", 2<<20))
	r.Remove("piped", "was-huge").Write("plain", "b\n", "huge", "", "nested/file", "x\n", "wide", numbered(strings.Repeat("x", 1000), 5000), "git~1/x", "x\n")
	r.At("nested").Git("init", "-q")
	r.Must(syscall.Mkfifo(r.Path("piped"), 0o600))
	r.Must(syscall.Mkfifo(r.Path("untracked-pipe"), 0o600))
	r.Must(os.Truncate(r.Path("grows"), 4<<30))
	r.Must(os.Truncate(r.Path("huge"), 1<<30))
	diff := wantFiles(t, r.Dir, "added git~1/x +0 -0 not compared: git does not take its name",
		"modified grows +0 -0 too large to compare (4096 MB)", "added huge +0 -0 too large to compare (1024 MB)",
		"added nested +0 -0 a repository of its own, whose files are not shown", "modified piped +0 -0 not a regular file",
		"modified plain +1 -1", "deleted was-huge +0 -0 too large to compare (10 MB)", "added wide +5000 -0 too large to show (4 MB of changes)")
	for _, file := range diff.Files {
		if (file.Patch != nil) != (file.Path == "plain") {
			t.Errorf("%s has a patch of %d bytes", file.Path, len(file.Patch))
		}
	}
}

func TestTheWholeDiffIsBounded(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit()
	for i := range 7 {
		r.Write(fmt.Sprint("big", i), numbered(strings.Repeat("x", 1000), 3000))
	}
	changes := read(t, r.Write("small", "a\n").Dir, model.DiffQuery{})
	diff := changes.Diff(model.DiffQuery{})
	wantNote(t, diff, "the lines of 2 files are left out")
	if changes.Size() > maxTotalBytes || diff.Stat() != (model.DiffStat{Files: 8, Added: 21001}) || diff.Files[7].Patch == nil {
		t.Errorf("%d bytes: %q", changes.Size(), summary(diff))
	}
}

func TestThousandsOfFiles(t *testing.T) {
	stress.Test(t)
	t.Parallel()
	r := gittest.New(t).Commit("z", "a\n").Write("z", "b\n")
	name := func(i int) string { return fmt.Sprintf("node_modules/package-%d/%d.js", i%50, i) }
	for i := range maxFiles + 9 {
		r.Write(name(i), "x\n")
	}
	diff, err := Stat(t.Context(), r.Dir)
	r.Must(err)
	wantNote(t, diff, "leaves out 10")
	if diff.Stat() != (model.DiffStat{Files: maxFiles, Added: maxFiles, Removed: 1}) {
		t.Errorf("got %+v, which must include the tracked file", diff.Stat())
	}

	r.Commit().Branch("work").Write("z", "c\n")
	for i := range maxFiles + 9 {
		r.Must(os.Chtimes(r.Path(name(i)), time.Time{}, time.Unix(1e9, 0)))
	}
	wantNote(t, wantFiles(t, r.Dir, "modified z +1 -1"), "")
}

func TestAMergeInConflictShowsOnlyTheBranchsWork(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit("both", "base\n").Branch("work").Commit("both", "ours\n")
	r.Git("checkout", "-q", "main")
	r.Commit("both", "theirs\n", "upstream", "x\n").Git("checkout", "-q", "work")
	if _, err := r.Try(nil, "merge", "main"); err == nil {
		t.Fatal("there is no conflict")
	}
	wantNote(t, wantFiles(t, r.Dir, "modified both +4 -0 in conflict"), "1 file in conflict")
}

func TestSubmodules(t *testing.T) {
	t.Parallel()
	library, r := gittest.New(t).Commit("code", "a\n"), gittest.New(t)
	for _, name := range []string{"clean", "dirty", "moved", "absent"} {
		r.Git("submodule", "add", "-q", library.Dir, name)
	}
	r.Commit().Branch("work").Git("submodule", "deinit", "-q", "-f", "absent")
	r.At("moved").Commit("code", "b\n")
	r.At("dirty").Write("code", "b\n", "new", "c\n")
	want := []string{"modified dirty +0 -0 submodule; has uncommitted changes to 2 files, which are not shown", "modified moved +1 -1 submodule"}
	before := wantFiles(t, r.Dir, want...)
	r.At("dirty").Write("code", "c\n")
	if wantFiles(t, r.Dir, want...).Files[0].Digest == before.Files[0].Digest {
		t.Error("the digest misses a change inside the submodule")
	}
	wantFiles(t, r.Path("dirty"), "modified code +1 -1", "added new +1 -0")
}

func TestASparseCheckoutDeletesNothing(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit("in/a", "a\n", "out/b", "b\n").Branch("work").Commit("out/c", "c\n", "out/b", "changed\n")
	r.Git("sparse-checkout", "set", "--sparse-index", "in")
	r.Write("in/new", "new\n")
	wantFiles(t, r.Dir, "added in/new +1 -0", "modified out/b +1 -1", "added out/c +1 -0")
}

func TestLineEndingsAreConvertedAsGitWould(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit(".gitattributes", "* text=auto eol=crlf\n", "same", "a\nb\n", "changed", "a\nb\n")
	r.Git("config", "core.safecrlf", "true")
	r.Write("same", "a\r\nb\r\n", "changed", "a\r\nc\n", "new", "n\r\n")
	wantFiles(t, r.Dir, "modified changed +1 -1", "added new +1 -0")
}

func TestModesAreNotTakenFromADiskThatGitDistrusts(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit("old", "a\n").Write("new", "n\n")
	r.Must(errors.Join(os.Chmod(r.Path("old"), 0o700), os.Chmod(r.Path("new"), 0o700)))
	for _, mode := range []string{modeExecutable, modeFile} {
		r.Git("config", "core.fileMode", fmt.Sprint(mode == modeExecutable))
		if files := read(t, r.Dir, model.DiffQuery{}).Files; files[0].New.Mode != mode || (len(files) == 2) != (mode == modeExecutable) {
			t.Errorf("got %+v, want the mode %s", files, mode)
		}
	}
}

func TestUntrackedFilesThatCannotBeListedLeaveTheRest(t *testing.T) {
	r := gittest.New(t).Commit("a", "a\n").Write("a", "b\n", "new", "n\n")
	divert(t, r, "--others", "echo fatal: out of memory >&2; exit 128")
	wantNote(t, wantFiles(t, r.Dir, "modified a +1 -1"), "untracked files are not shown: git failed: out of memory")
}

func TestAFolderThatGitCannotTellOf(t *testing.T) {
	t.Parallel()
	r, broken, damaged := gittest.New(t).Commit(), gittest.New(t), gittest.New(t).Commit("a", "a\n")
	broken.Write(".git/config", "[oops")
	damaged.Write(".git/index", "damaged")
	r.Write("stray/.git", "gitdir: /nowhere\n")
	for dir, want := range map[string]string{
		"": "not known", "relative": "not known", t.TempDir(): "is not in a git repository", r.Path("removed"): "no longer exists",
		broken.Dir: "git failed: bad config line", damaged.Dir: "index file smaller than expected", r.Path("stray"): "git failed",
	} {
		if _, err := Stat(t.Context(), dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", dir, err, want)
		}
	}
}

func TestNoGit(t *testing.T) {
	r := gittest.New(t)
	t.Setenv("PATH", t.TempDir())
	if _, err := Stat(t.Context(), r.Dir); err == nil || !strings.Contains(err.Error(), "git is not installed") {
		t.Errorf("got %v", err)
	}
}

// divert puts a git on the PATH that first runs a script if its arguments have a word.
func divert(t *testing.T, r *gittest.Repo, word, script string) {
	t.Helper()
	run, err := newRunner("")
	r.Must(err)
	bin := r.At(t.TempDir()).Write("git", fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *%s*) %s;; esac\nexec '%s' \"$@\"\n", word, script, run.program))
	r.Must(os.Chmod(bin.Path("git"), 0o700))
	t.Setenv("PATH", bin.Dir+":"+os.Getenv("PATH"))
}

// lateContext has passed its deadline once it is cancelled, which lets a test choose the moment.
type lateContext struct{ context.Context } //nolint:containedctx // it is a context

func (c lateContext) Err() error {
	if c.Context.Err() != nil {
		return context.DeadlineExceeded
	}
	return nil
}

func (lateContext) Value(any) any { return nil }

func TestAGitThatHangsIsEndedWithItsChildren(t *testing.T) {
	r := gittest.New(t).Commit("a", "a\n").Write("a", "changed\n")
	alive := filepath.Join(t.TempDir(), "alive")
	r.Must(syscall.Mkfifo(alive, 0o600))
	hangAt := func(word string) (model.Diff, error) {
		defer t.Setenv("PATH", os.Getenv("PATH"))
		divert(t, r, word, "sleep 600 3>'"+alive+"' & wait")
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			pipe, _ := os.Open(alive) // this waits for the child to start, and the read for it to end
			defer pipe.Close()
			cancel()
			_, _ = pipe.Read(make([]byte, 1))
		}()
		defer func() { <-ended }()
		return Stat(lateContext{ctx}, r.Dir)
	}
	if _, err := hangAt("for-each-ref"); err == nil || !strings.Contains(err.Error(), "took too long") {
		t.Errorf("got %v", err)
	}
	diff, err := hangAt("--patch")
	if want := []string{"modified a +0 -0 not compared: git took too long, and was stopped"}; err != nil || !slices.Equal(summary(diff), want) {
		t.Errorf("got %q, %v", summary(diff), err)
	}
}
