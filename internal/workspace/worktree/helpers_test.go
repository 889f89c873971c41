package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
)

// absent stands for the contents of a file that must not exist.
const absent = "(absent)"

func TestMain(m *testing.M) {
	if action := os.Getenv(childVariable); action != "" {
		os.Exit(runChild(action, os.Args[1]))
	}
	os.Exit(gittest.Main(m))
}

func newProject(t *testing.T) *gittest.Repo {
	t.Helper()
	main := gittest.New(t).Commit("a", "one\n", "b", "two\n", ".gitignore", ".env\nbuild/\n")
	setIdentity(main)
	return main
}

func setIdentity(repo *gittest.Repo) {
	repo.Git("config", "user.name", "Ada")
	repo.Git("config", "user.email", "ada@example.com")
}

func newWorktree(t *testing.T, main *gittest.Repo, branch string) *gittest.Repo {
	t.Helper()
	made, err := Create(t.Context(), Plan{Dir: main.Dir, Branch: branch}, nil)
	main.Must(err)
	return main.At(made.Root)
}

// writeScript writes a program. It keeps other tests from forking meanwhile, since a file that a child has open for writing cannot be run.
func writeScript(repo *gittest.Repo, path, script string) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	repo.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	repo.Must(os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
}

func setHook(main *gittest.Repo, name, script string) {
	writeScript(main, main.Path(".git/hooks/"+name), script)
}

// cancelledByScript returns a context, and shell commands that cancel it and then hang.
func cancelledByScript(t *testing.T) (context.Context, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "reached")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = pipe.WriteString("\n"); pipe.Close() })
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		_, _ = pipe.Read(make([]byte, 1))
	}()
	return ctx, "echo >" + shellquote.Word(path) + "; sleep 600"
}

func want[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	wantText(t, err.Error(), parts...)
}

// wantFiles takes names and contents in turn.
func wantFiles(t *testing.T, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		path, got := filepath.Join(dir, files[i]), absent
		if workspace.Exists(path) {
			data, _ := os.ReadFile(path)
			got = string(data)
		}
		if got != files[i+1] {
			t.Errorf("%q has %q, want %q", path, got, files[i+1])
		}
	}
}
