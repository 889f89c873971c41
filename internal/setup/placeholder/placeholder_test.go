package placeholder

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) { os.Exit(gittest.Main(m)) }

func expand(t *testing.T, session model.Session, args ...string) (argv, env []string, err error) {
	t.Helper()
	template, err := Parse(args)
	if err != nil {
		t.Fatal(err)
	}
	return template.Expand(session)
}

func TestAValueStaysInItsArgumentAsItIs(t *testing.T) {
	t.Parallel()
	const title = "a {cwd} {{b}} 'c' \"d\" #{pane_id} $HOME\n;"
	session := model.Session{ID: "s1", Agent: "codex", Title: title, Project: "shop", Cwd: t.TempDir(), Pane: &model.Pane{ID: "%3", Socket: "/s"}}
	argv, env, err := expand(t, session, "tool", "{title}", "-t={Title}!", "", "{{title}} {{{agent}}}", "{project}:{session_id}:{pane}:{tmux_socket}", "{root}")
	if want := []string{"tool", title, "-t=" + title + "!", "", "{title} {codex}", "shop:s1:%3:/s", session.Cwd}; err != nil || !slices.Equal(argv, want) {
		t.Errorf("got %q, %v; want %q", argv, err, want)
	}
	for _, entry := range []string{"AGENTTUI_TITLE=" + title, "AGENTTUI_SESSION_ID=s1", "AGENTTUI_BRANCH="} {
		if !slices.Contains(env, entry) {
			t.Errorf("%q is not in %q", entry, env)
		}
	}
}

func TestAValueNeverBecomesAFlag(t *testing.T) {
	t.Parallel()
	for _, title := range []string{"--force", "+!touch x"} {
		session := model.Session{Cwd: "/absent", Title: title}
		for line, allowed := range map[string]bool{
			"tool {title}": false, "tool -m {title}.txt": false, "env -- tool {title}": false,
			"tool -- {title}": true, "tool -- {cwd} {title}": true, "tool --name={title}": true, "tool {cwd}{title}": true,
		} {
			if _, _, err := expand(t, session, strings.Fields(line)...); (err == nil) != allowed || err != nil && !strings.Contains(err.Error(), "taken for a flag") {
				t.Errorf("%s with %q: %v", line, title, err)
			}
		}
	}
}

func TestAMissingValueIsNamed(t *testing.T) {
	t.Parallel()
	for arg, test := range map[string]struct {
		session model.Session
		want    string
	}{
		"{branch}": {model.Session{Cwd: "/absent"}, "this session has no {branch}"},
		"x{pane}":  {model.Session{Cwd: "/absent"}, "this session has no {pane}"},
		"{title}":  {model.Session{Cwd: "/absent", Title: "a\x00b"}, "its {title} has a NUL byte"},
		"plain":    {model.Session{Cwd: "relative"}, "folder is not known"},
	} {
		if _, _, err := expand(t, test.session, "tool", arg); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", arg, err, test.want)
		}
	}
}

func TestFoldersAndTheBranchComeFromTheRepositoryAsItIsNow(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Git("commit", "--allow-empty", "-m", "first")
	tree := filepath.Join(t.TempDir(), "tree")
	repo.Git("worktree", "add", "-b", "fix/new", tree)
	session := model.Session{Cwd: filepath.Join(tree, "sub"), Branch: "fix/old"}
	if err := os.Mkdir(session.Cwd, 0o700); err != nil {
		t.Fatal(err)
	}
	argv, _, err := expand(t, session, "tool", "{cwd}", "{root}", "{main_root}", "{branch}")
	if want := []string{"tool", session.Cwd, tree, repo.Dir, "fix/new"}; err != nil || !slices.Equal(argv, want) {
		t.Errorf("got %q, %v; want %q", argv, err, want)
	}
	repo.Git("-C", tree, "checkout", "--detach")
	if argv, _, err := expand(t, session, "tool", "{branch}"); err == nil {
		t.Errorf("with no branch checked out, got %q", argv)
	}
}

func TestAMistakeSaysWhatToWrite(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"":                          "want a program and its arguments",
		"{root}/test.sh":            "the program cannot come from {root}",
		"git {brnach}":              `{brnach} is no placeholder; did you mean "branch"?`,
		"git log @{upstream}":       "for a brace itself write {{ or }}",
		"find -exec {}":             "{} is no placeholder; there are {agent}, {branch}",
		"git {cwd":                  `"{cwd" has a { with no partner`,
		"git cwd}":                  `"cwd}" has a } with no partner`,
		"sh -c cd\t{cwd}":           `write "$AGENTTUI_CWD" in its place`,
		"env /bin/bash -lc {title}": "the shell would run what is in {title}",
		"zsh -c -e {title}":         "the shell would run",
		"a \x00":                    "NUL",
	} {
		if _, err := Parse(strings.Split(line, " ")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", line, err, want)
		}
	}
	for _, line := range []string{"sh -c script sh {cwd}", "bash ./script {cwd}", "tmux split-window -c {cwd}"} {
		if _, err := Parse(strings.Fields(line)); err != nil {
			t.Errorf("%q: %v", line, err)
		}
	}
}

func FuzzDoubledBracesGiveTheTextBack(f *testing.F) {
	f.Add("{cwd} }{ {{", "{title}")
	f.Fuzz(func(t *testing.T, text, title string) {
		_, _ = Parse([]string{"tool", text}) // any text may be a mistake, but none may panic
		if strings.Contains(text+title, "\x00") {
			return
		}
		doubled := strings.NewReplacer("{", "{{", "}", "}}").Replace(text)
		argv, _, err := expand(t, model.Session{Cwd: "/absent", Title: "t" + title}, "tool", doubled+"{title}"+doubled)
		if want := []string{"tool", text + "t" + title + text}; err != nil || !slices.Equal(argv, want) {
			t.Errorf("got %q, %v; want %q", argv, err, want)
		}
	})
}

func TestABranchNeverForcesAPush(t *testing.T) {
	t.Parallel()
	for line, allowed := range map[string]bool{
		"git push origin {branch}": false, "git push origin -- {branch}": false, "git push origin -- {branch}:review": false,
		"git push origin refs/heads/{branch}": true,
	} {
		_, _, err := expand(t, model.Session{Cwd: "/absent", Branch: "+main"}, strings.Fields(line)...)
		if (err == nil) != allowed || err != nil && !strings.Contains(err.Error(), "refs/heads/{branch}") {
			t.Errorf("%s: %v", line, err)
		}
	}
}
