// Package gittest makes real repositories for tests.
package gittest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Main runs a package's tests with a HOME of their own, so that git reads nobody's config.
func Main(m *testing.M) int {
	home, err := os.MkdirTemp("", "gittest")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			_ = os.Unsetenv(name) // the name is a valid one
		}
	}
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": home, "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value) // so is this
	}
	return m.Run()
}

// Repo is a working tree. Any step that fails ends the test.
type Repo struct {
	Dir string
	tb  testing.TB
}

// New returns a repository on the branch main, with no commits.
func New(tb testing.TB, options ...string) *Repo {
	tb.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		tb.Skip("git is not installed")
	}
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	r := &Repo{dir, tb}
	r.Must(err)
	r.Git(append([]string{"init", "-q", "-b", "main"}, options...)...)
	return r
}

// At returns another working tree, by its path from this one or from the root.
func (r *Repo) At(dir string) *Repo {
	if !filepath.IsAbs(dir) {
		dir = r.Path(dir)
	}
	return &Repo{dir, r.tb}
}

// Clone returns a clone, which has this repository as its origin.
func (r *Repo) Clone(options ...string) *Repo {
	r.tb.Helper()
	clone := r.At(r.tb.TempDir())
	r.Git(append([]string{"clone", "-q", "file://" + r.Dir, clone.Dir}, options...)...)
	return clone
}

// Path returns a file's absolute path.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, name) }

// Must ends the test on an error.
func (r *Repo) Must(err error) {
	r.tb.Helper()
	if err != nil {
		r.tb.Fatal(err)
	}
}

// Try runs git with some input, and returns all that it prints.
func (r *Repo) Try(stdin []byte, args ...string) (string, error) {
	settings := strings.Fields("-c user.name=test -c user.email=test@example.com -c protocol.file.allow=always -c gc.auto=0 -c maintenance.auto=false")
	cmd := exec.CommandContext(r.tb.Context(), "git", append(settings, args...)...)
	cmd.Dir, cmd.Stdin = r.Dir, bytes.NewReader(stdin)
	cmd.Env = []string{"HOME=" + os.DevNull, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Git runs git, and returns all that it prints.
func (r *Repo) Git(args ...string) string {
	r.tb.Helper()
	out, err := r.Try(nil, args...)
	if err != nil {
		r.tb.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return out
}

// Write takes names and contents in turn.
func (r *Repo) Write(files ...string) *Repo {
	r.tb.Helper()
	for i := 0; i < len(files); i += 2 {
		r.Must(os.MkdirAll(filepath.Dir(r.Path(files[i])), 0o700))
		r.Must(os.WriteFile(r.Path(files[i]), []byte(files[i+1]), 0o600))
	}
	return r
}

// Remove deletes files or folders.
func (r *Repo) Remove(names ...string) *Repo {
	r.tb.Helper()
	for _, name := range names {
		r.Must(os.RemoveAll(r.Path(name)))
	}
	return r
}

// Commit writes files, and commits everything.
func (r *Repo) Commit(files ...string) *Repo {
	r.tb.Helper()
	r.Write(files...).Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", "work")
	return r
}

// Branch starts a branch, and checks it out.
func (r *Repo) Branch(name string) *Repo {
	r.tb.Helper()
	r.Git("checkout", "-q", "-b", name)
	return r
}
