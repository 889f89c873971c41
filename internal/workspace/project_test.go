package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func TestDescribeAgreesWithGit(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	git := func(args string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "git", strings.Fields("-c user.name=test -c user.email=test@example.com "+args)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	git("init -b main billing")
	git("-C billing commit --allow-empty -m first")
	git("-C billing worktree add -b fix/rounding ../rounding")
	git("-C billing worktree add --detach nested/detached")
	git("clone --bare billing search.git")
	git("-C search.git worktree add ../trunk main")
	git("-C billing -c protocol.file.allow=always submodule add " + dir + "/search.git vendor/index")

	for cwd, want := range map[string]model.Facts{
		"billing":                 {Project: "billing", Branch: "main"},
		"billing/nested":          {Project: "billing", Branch: "main"},
		"billing/since/deleted":   {Project: "billing", Branch: "main"},
		"rounding":                {Project: "billing", Branch: "fix/rounding", Worktree: "rounding"},
		"billing/nested/detached": {Project: "billing", Branch: git("-C billing rev-parse --short=7 HEAD"), Worktree: "detached"},
		"trunk":                   {Project: "search", Branch: "main", Worktree: "trunk"},
		"billing/vendor/index":    {Project: "index", Branch: "main"},
		"notes":                   {Project: "notes"},
	} {
		if got := Describe(filepath.Join(dir, cwd)); got != want {
			t.Errorf("Describe(%s) = %+v, want %+v", cwd, got, want)
		}
	}
}

func TestAnOddHeadNamesNoBranch(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"pipe", "", "not a hash", "ref: refs/heads/.invalid\n", strings.Repeat("a", 1<<20)} {
		head := filepath.Join(t.TempDir(), "app/.git/HEAD")
		err := os.MkdirAll(filepath.Dir(head), 0o700)
		if err == nil && content == "pipe" {
			err = syscall.Mkfifo(head, 0o600)
		} else if err == nil {
			err = os.WriteFile(head, []byte(content), 0o600)
		}
		if got := Describe(filepath.Join(head, "../../src")); err != nil || got != (model.Facts{Project: "app"}) {
			t.Errorf("a HEAD of %.20q gives %+v, %v", content, got, err)
		}
	}
}

func TestARelativeFolderIsNotLookedForInOurs(t *testing.T) {
	t.Parallel()
	if got := Describe("../.."); got.Branch != "" {
		t.Errorf("got %+v", got)
	}
}
