package review

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// newProject returns the folder src in a new repository.
func newProject(tb testing.TB) string {
	tb.Helper()
	root, err := filepath.EvalSymlinks(tb.TempDir())
	root += "/app"
	if err := errors.Join(err, os.MkdirAll(root+"/src", 0o700), os.WriteFile(root+"/.git", []byte("gitdir: elsewhere"), 0o600)); err != nil {
		tb.Fatal(err)
	}
	return root + "/src"
}

func reviewOf(content model.Content, env policy.Env) Review {
	review := Review{Warnings: policy.Analyse(content, env).Warnings}
	review.Diff, review.DiffNote = Diff(content, env)
	return review
}

func TestPathWarnings(t *testing.T) {
	t.Parallel()
	cwd := newProject(t)
	root := filepath.Dir(cwd)
	beside := filepath.Dir(root)
	if err := errors.Join(
		os.Symlink(beside, cwd+"/out"), os.Symlink(cwd, beside+"/alias"), os.Symlink("../../unborn", cwd+"/dangling"),
		os.WriteFile(cwd+"/.env", nil, 0o600), os.Symlink(".env", cwd+"/notes"), os.Symlink("loop", cwd+"/loop"),
	); err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct {
		cwd         string
		paths, want []string
	}{
		{cwd, []string{root + "/new/a.go", "../..a", "loop"}, nil},
		{beside + "/alias", []string{beside + "/alias/a.go", root + "/a.go"}, nil},
		{cwd, []string{root + "2/a.go"}, []string{"outside the project: " + root + "2/a.go"}},
		{cwd, []string{"out/new/a"}, []string{"outside the project: out/new/a (leads to " + beside + "/new/a)"}},
		{cwd, []string{"dangling"}, []string{"outside the project: dangling (leads to " + beside + "/unborn)"}},
		{cwd, []string{"notes"}, []string{"secrets file: notes"}},
		{cwd, []string{"/a\x1b", "/b", "/c", "/d", "/e"}, []string{"outside the project: /a<U+001B>", "outside the project: /b", "outside the project: /c, and 2 more"}},
		{"", []string{"/a", ".env"}, []string{"secrets file: .env"}},
	} {
		if got := reviewOf(model.Content{Paths: tc.paths}, Env(home.Home{}, tc.cwd)).Warnings; !slices.Equal(got, tc.want) {
			t.Errorf("%q\ngot  %q\nwant %q", tc.paths, got, tc.want)
		}
	}
}

func TestAChangeIsComparedInTheFolderOfItsCall(t *testing.T) {
	t.Parallel()
	session, other := newProject(t), newProject(t)
	if err := errors.Join(os.WriteFile(session+"/a", []byte("session\n"), 0o600), os.WriteFile(other+"/a", []byte("other\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	content := model.Content{File: &model.FileChange{Path: "a", Body: new("new\n")}}
	if got := reviewOf(content, Env(home.Home{}, session)); !strings.HasSuffix(got.Diff, "-session\n+new\n") || got.Warnings != nil {
		t.Errorf("in the session's folder: %+v", got)
	}
	content.Cwd = other
	if got := reviewOf(content, Env(home.Home{}, session)); !strings.HasSuffix(got.Diff, "-other\n+new\n") || !slices.Equal(got.Warnings, []string{"outside the project: " + other}) {
		t.Errorf("in another folder: %+v", got)
	}
}

func TestAHugeChangeIsNotCopied(t *testing.T) {
	const size, allowed = 5 << 20, 5 << 20
	cwd := newProject(t)
	for _, line := range []string{"<p>a &amp; b</p>\n", "<p>a &amp; b</p>", "\r\n"} {
		body := strings.Repeat(line, size/len(line))
		for name, length := range map[string]int{"small": 100, "large": 2 << 20, "huge": len(body)} {
			if err := os.WriteFile(filepath.Join(cwd, name), []byte(body[:length]), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, path := range []string{"missing", "small", "large", "huge"} {
			for kind, change := range map[string]model.FileChange{
				"write":       {Path: path, Body: &body},
				"insertion":   {Path: path, Edits: []model.Edit{{Old: line, New: body}}},
				"replacement": {Path: path, Edits: []model.Edit{{Old: body[:2<<20], New: body[2<<20:]}}},
			} {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				got := reviewOf(model.Content{File: &change}, Env(home.Home{}, cwd))
				runtime.ReadMemStats(&after)
				if used := after.TotalAlloc - before.TotalAlloc; used > allowed || got.Diff != "" || !strings.Contains(got.DiffNote, "too large for a diff") {
					t.Errorf("%s of %q in %s: %d kB, a diff of %d bytes, and the note %q", kind, line, path, used>>10, len(got.Diff), got.DiffNote)
				}
			}
		}
	}
}
