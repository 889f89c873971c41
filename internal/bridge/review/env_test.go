package review

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

func isAllowed(rule model.Rule, content model.Content, env policy.Env, agent model.Agent) bool {
	rule.Action = model.RuleAllow
	asker := Asker(model.SessionKey{Agent: agent, ID: "a"}, time.Now())
	return rules.NewSet([]model.Rule{rule}, env).Judge(policy.Analyse(content, env), asker).Action == model.RuleAllow
}

func TestThePresetDoesNotSearchAFolderThatHoldsASecret(t *testing.T) {
	t.Parallel()
	cwd := newProject(t)
	if err := errors.Join(
		os.MkdirAll(cwd+"/app/config", 0o700), os.WriteFile(cwd+"/app/config/.env", nil, 0o600),
		os.Mkdir(cwd+"/linked", 0o700), os.Symlink("/etc/hosts", cwd+"/linked/a"),
		os.Mkdir(cwd+"/plain", 0o700), os.WriteFile(cwd+"/plain/a.go", nil, 0o600), os.Symlink("a.go", cwd+"/plain/b.go"),
	); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{
		"grep -r KEY plain": true, "cat plain/*": true, "ls -R app": true,
		"grep -r KEY app": false, "grep -r KEY": false, "diff -r plain linked": false, "cat */a": false, "cat app/*/.e*": false,
	} {
		content := model.Content{Tool: "Bash", Command: command}
		if got := isAllowed(model.Rule{Preset: model.PresetReadOnly}, content, Env(home.Home{}, cwd), "claude"); got != want {
			t.Errorf("%s: allowed is %v", command, got)
		}
	}
}

func TestARuleForAFolderCoversItsWorktreesButNotCodex(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	for _, args := range [][]string{{"init", "main"}, {"init", "other"}, {"-C", "main", "commit", "--allow-empty", "-m", "a"}, {"-C", "main", "worktree", "add", "../fix"}} {
		git := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		git.Dir, git.Env = top, []string{"HOME=" + top, "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	rule, content := model.Rule{Command: "make", In: top + "/main"}, model.Content{Tool: "Bash", Command: "make"}
	for folder, want := range map[string]bool{"main": true, "fix": true, "other": false} {
		env := Env(home.Home{}, filepath.Join(top, folder))
		if isAllowed(rule, content, env, "claude") != want || isAllowed(rule, content, env, "codex") {
			t.Errorf("in %s, want %v for Claude Code and false for Codex", folder, want)
		}
	}
}

func TestAToolsPathIsJudgedWithAndWithoutItsDots(t *testing.T) {
	t.Parallel()
	cwd := newProject(t)
	if err := errors.Join(os.MkdirAll(cwd+"/a/b/c", 0o700), os.Symlink("a/b/c", cwd+"/deep")); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{"deep/../x": true, "deep/../../../x": false, strings.Repeat("a/../", 1000) + "../../x": false} {
		if got := isAllowed(model.Rule{Tool: "Edit"}, model.Content{Tool: "Write", Paths: []string{path}}, Env(home.Home{}, cwd), "claude"); got != want {
			t.Errorf("%.20s: allowed is %v", path, got)
		}
	}
}

func TestNoRuleCoversAnEditOfRulesThatAreKeptInTheProject(t *testing.T) {
	t.Parallel()
	cwd, folder := newProject(t), home.At(t.TempDir())
	if err := os.Symlink(cwd+"/mine.toml", folder.Rules()); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{"mine.toml": false, "other.toml": true} {
		if got := isAllowed(model.Rule{Tool: "Edit"}, model.Content{Tool: "Write", Paths: []string{path}}, Env(folder, cwd), "claude"); got != want {
			t.Errorf("%s: allowed is %v", path, got)
		}
	}
}

func TestThePresetChecksEachFileThatFindOrAPatternWouldGive(t *testing.T) {
	t.Parallel()
	cwd := newProject(t)
	if err := errors.Join(
		os.MkdirAll(cwd+"/app/a/b", 0o700), os.WriteFile(cwd+"/app/a/b/tls.key", nil, 0o600), os.WriteFile(cwd+"/app/a/b/c.go", nil, 0o600),
		os.Mkdir(cwd+"/linked", 0o700), os.Symlink("/etc/hosts", cwd+"/linked/a.go"),
		os.Mkdir(cwd+"/plain", 0o700), os.WriteFile(cwd+"/plain/a.go", nil, 0o600),
	); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{
		`find plain -name '*.go' -exec grep -l a {} \;`: true,
		`find plain -type f -exec wc -l {} + -print`:    true,
		`find plain -name .env -exec cat {} +`:          false,
		`find app -exec cat {} +`:                       false,
		`find plain app -exec grep {} +`:                false,
		`find linked -exec cat {} +`:                    false,
		`find -L plain -exec cat {} +`:                  false,
		`find plain -follow -exec cat {} +`:             false,
		`find plain -execdir cat {} +`:                  false,
		`find plain -exec cat {}/../../a \;`:            false,
		`find plain -exec cat /etc/hosts {} +`:          false,
		`find plain -exec uniq {} +`:                    false,
		`find plain -exec cat {} + -exec touch a \;`:    false,
		`wc -l app/**/*.go`:                             true,
		`cat app/**/t*`:                                 false,
		`cat linked/**/*.go`:                            false,
		`grep -r a --include='*.json' plain`:            true,
		`grep -r a --include=.env plain`:                false,
		`rg a -g '**/*.pem' plain`:                      false,
	} {
		if isAllowed(model.Rule{Preset: model.PresetReadOnly}, model.Content{Tool: "Bash", Command: command}, Env(home.Home{}, cwd), "claude") != want {
			t.Errorf("%s: want allowed to be %t", command, want)
		}
	}
}
