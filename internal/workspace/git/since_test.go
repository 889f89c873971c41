package git

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

// look returns the changes as they come back from a file.
func look(t *testing.T, r *gittest.Repo) (stored Changes) {
	t.Helper()
	data, err := json.Marshal(read(t, r.Dir, model.DiffQuery{}))
	r.Must(err)
	r.Must(json.Unmarshal(data, &stored))
	return stored
}

func since(t *testing.T, r *gittest.Repo, then Changes) model.Diff {
	t.Helper()
	now := read(t, r.Dir, model.DiffQuery{})
	changes, err := Since(t.Context(), then, now)
	r.Must(err)
	diff, whole := changes.Diff(model.DiffQuery{}), now.Diff(model.DiffQuery{})
	for _, file := range diff.Files {
		for _, same := range whole.Files {
			if same.Path == file.Path && same.Digest != file.Digest {
				t.Errorf("%s has another digest in the whole diff", file.Path)
			}
		}
	}
	return diff
}

func TestSinceALook(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit("again", "a\n", "seen", "a\n", "reverted", "a\n", "later", "a\n", "restored", "r\n", "image", "\x00a", "seen.bin", "\x00a", "script", "s\n").Branch("work")
	r.Remove("restored").Write("again", "a\nb\n", "seen", "b\n", "reverted", "b\n", "scratch", "x\n", "draft", numbered("draft", 9), "image", "\x00b", "seen.bin", "\x00b")
	then := look(t, r)
	if got := since(t, r, then); len(got.Files) != 0 {
		t.Errorf("with nothing changed: %q", summary(got))
	}
	r.Remove("scratch", "draft").Write("again", "a\nb\nc\n", "reverted", "a\n", "later", "b\n", "restored", "r\n", "final", numbered("draft", 9), "image", "\x00c")
	r.Must(os.Chmod(r.Path("script"), 0o700))
	want := []string{
		"modified again +1 -0", "renamed draft>final +0 -0", "modified image +0 -0 binary file; its lines cannot be compared with the last look", "modified later +1 -1",
		"added restored +1 -0", "modified reverted +1 -1", "deleted scratch +0 -1", "modified script +0 -0 mode changed from 644 to 755",
	}
	for _, step := range []func(){func() {}, func() { r.Commit() }, func() { r.Git("branch", "-f", "main") }} {
		step()
		if d := cmp.Diff(want, summary(since(t, r, then))); d != "" {
			t.Error(d)
		}
	}
}

func TestALookThatCannotBeUsedSaysWhy(t *testing.T) {
	t.Parallel()
	r := gittest.New(t).Commit("a", "a\n")
	now := read(t, r.Dir, model.DiffQuery{})
	for want, then := range map[string]Changes{
		"another working tree": {Root: "/elsewhere", Base: now.Base},
		"commit is not known":  {Root: now.Root, Base: "--output=x"},
		"bad object":           {Root: now.Root, Base: strings.Repeat("1", 40)},
		"not every file":       {Root: now.Root, Base: now.Base, Partial: true},
	} {
		if _, err := Since(t.Context(), then, now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// disturb edits, moves, links and deletes files at random.
func disturb(r *gittest.Repo, random *rand.Rand) {
	names, lines := oddNames(), []string{"a\n", "b\n", "\n", "crlf\r\n", "-- x\n", "@@ -1 +1 @@\n", "\\ y\n", "\xff\n", "diff --git a b\n"}
	for range 12 {
		name := names[random.IntN(len(names))]
		var old []byte
		if info, err := os.Lstat(r.Path(name)); err == nil && info.Mode().IsRegular() {
			old, _ = os.ReadFile(r.Path(name))
		}
		r.Remove(name).Write(name, "")
		switch random.IntN(8) {
		case 0:
			r.Remove(name)
		case 1:
			r.Must(os.Symlink(fmt.Sprint("target", random.IntN(2)), r.Remove(name).Path(name)))
		case 2:
			other := names[random.IntN(len(names))]
			r.Remove(name, other).Write(other, string(old))
		default:
			var text strings.Builder
			for line := range strings.Lines(string(old)) {
				if random.IntN(12) == 0 {
					line = lines[random.IntN(len(lines))]
				}
				text.WriteString(line)
			}
			r.Write(name, text.String()+numbered(fmt.Sprint(random.Int()), 15*random.IntN(2))+"end"[:random.IntN(2)])
		}
	}
}

func TestTheDiffSinceALookLeadsFromThenToNow(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r, random := gittest.New(t), rand.New(rand.NewPCG(seed, 0))
			for range 3 {
				disturb(r, random)
			}
			disturb(r.Commit(), random)
			then, copied := look(t, r), r.At(t.TempDir())
			if out, err := exec.CommandContext(t.Context(), "cp", "-RP", r.Dir+"/.", copied.Dir).CombinedOutput(); err != nil {
				t.Fatalf("cp: %s", out)
			}
			if disturb(r, random); seed%2 == 0 {
				disturb(r.Commit(), random)
			}
			diff := since(t, r, then)
			wantApplies(t, diff, copied, treeOf(r))
		})
	}
}
