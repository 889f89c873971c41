package filewatch

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const missing = "(missing)"

// A step is a line for sh, and the very next thing that must be yielded after it.
type step struct{ run, want string }

func TestEveryWayOfSavingIsSeenOnce(t *testing.T) {
	t.Parallel()
	const start = "mkdir -p a/b dots; printf 1 >a/b/f"
	for name, steps := range map[string][]step{
		"in place":         {{start, "1"}, {"printf 2 >a/b/f", "2"}, {"printf 3 >>a/b/f", "23"}},
		"by rename":        {{start, "1"}, {"printf 2 >t; mv t a/b/f", "2"}, {"printf 3 >t; mv t a/b/f", "3"}, {"printf 4 >a/b/f", "4"}},
		"empty at first":   {{start, "1"}, {": >a/b/f; sleep 0.15; printf 2 >a/b/f", "2"}},
		"moved away first": {{start, "1"}, {"mv a/b/f a/b/f~; sleep 0.15; printf 2 >a/b/f", "2"}},
		"unchanged":        {{start, "1"}, {"printf 1 >a/b/f; sleep 0.15; printf 2 >a/b/f", "2"}},
		"emptied":          {{start, "1"}, {": >a/b/f", ""}},
		"deleted":          {{start, "1"}, {"rm a/b/f", missing}, {"printf 2 >a/b/f", "2"}},
		"no folder yet":    {{"", missing}, {start, "1"}, {"rm -r a", missing}, {start, "1"}},
		"folder replaced":  {{start, "1"}, {"printf 2 >dots/f; mv a/b old; mv dots a/b", "2"}, {"printf 3 >a/b/f", "3"}},
		"linked file": {
			{"mkdir -p a/b dots; ln -s ../../dots/f a/b/f", missing},
			{"printf 1 >dots/f", "1"},
			{"printf 2 >t; mv t dots/f", "2"},
			{`printf 3 >g; ln -sf "$PWD/g" a/b/f`, "3"},
			{"printf 4 >g", "4"},
		},
		"linked folder": {
			{"mkdir a x y; printf 1 >x/f; printf 2 >y/f; ln -s ../x a/b", "1"},
			{"ln -sfn ../y a/b", "2"},
			{"printf 3 >y/f", "3"},
		},
		"a loop of links": {{"mkdir -p a/b; ln -s f a/b/f", "too many levels of symbolic links"}, {"rm a/b/f; printf 1 >a/b/f", "1"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			var seen <-chan string
			for _, step := range steps {
				shell := exec.CommandContext(t.Context(), "sh", "-ec", step.run)
				shell.Dir = dir
				if out, err := shell.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v: %s", step.run, err, out)
				}
				if seen == nil {
					seen = follow(t, filepath.Join(dir, "a/b/f"))
				}
				if got := <-seen; got != step.want {
					t.Fatalf("after %q: got %q, want %q", step.run, got, step.want)
				}
			}
		})
	}
}

func TestAChangeThatIsTakenBackAtOnceIsStillAReading(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "f")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("1")
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	next, stop := iter.Pull2(Readings(ctx, path, os.ReadFile))
	defer stop()
	for range 2 {
		if data, err, ok := next(); string(data) != "1" {
			t.Fatalf("got %q, %v, %v", data, err, ok)
		}
		write("2")
		write("1")
	}
}

func follow(t *testing.T, path string) <-chan string {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	seen := make(chan string, 100)
	go func() {
		defer cancel()
		for data, err := range Contents(ctx, path, os.ReadFile) {
			switch {
			case errors.Is(err, fs.ErrNotExist):
				seen <- missing
			case err != nil:
				seen <- errors.Unwrap(err).Error()
			default:
				seen <- string(data)
			}
		}
		seen <- "(nothing)"
	}()
	return seen
}

func TestWritesToAnotherFileInTheFolderWakeNobody(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	journal := filepath.Join(dir, "journal")
	write := func() {
		if err := os.WriteFile(journal, []byte("entry"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write()
	var kernel notifier
	defer kernel.close()
	if err := kernel.watch([]string{dir}); err != nil {
		t.Fatal(err)
	}
	write()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if kernel.wait(ctx); ctx.Err() == nil {
		t.Error("the write ended the wait")
	}
}
