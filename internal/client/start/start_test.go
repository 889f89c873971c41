package start

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/client/launch"
	"github.com/agenttui/agenttui/internal/pane/pin"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/workspace/git/gittest"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) { os.Exit(gittest.Main(m)) }

// onlyOnPath makes a PATH of git, sh, sleep and an empty file for each of these agents, which is never run.
func onlyOnPath(t *testing.T, names ...string) {
	t.Helper()
	bin := t.TempDir()
	var errs []error
	for _, tool := range []string{"git", "sh", "sleep"} {
		path, err := exec.LookPath(tool)
		errs = append(errs, err, os.Symlink(path, filepath.Join(bin, tool)))
	}
	for _, name := range names {
		errs = append(errs, os.WriteFile(filepath.Join(bin, name), nil, 0o700))
	}
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	t.Setenv("TMUX", "")
}

// trial is a repository, and a starter that notes what it would run.
type trial struct {
	Starter
	repo  *gittest.Repo
	steps []string
	ran   []Started
}

func newTrial(t *testing.T, setup string) *trial {
	t.Helper()
	onlyOnPath(t, "claude")
	tr := &trial{repo: gittest.New(t).Commit("api/main.go", "package main\n")}
	tr.Starter = Starter{Home: home.At(t.TempDir()), Worktrees: config.Worktrees{Folder: t.TempDir()}}
	tr.setUpWith(setup)
	return tr
}

func (tr *trial) setUpWith(script string) { tr.Worktrees.Setup = []string{"sh", "-c", script} }

func (tr *trial) try(ctx context.Context, dir, branch string) error {
	session := model.NewSession{Agent: "claude", Dir: dir, Branch: branch}
	return tr.start(ctx, session, func(step string) { tr.steps = append(tr.steps, step) }, func(c launch.Command, started Started) error {
		tr.ran = append(tr.ran, started)
		return c.Check()
	})
}

func (tr *trial) worktrees() int {
	return strings.Count(tr.repo.Git("worktree", "list", "--porcelain"), "worktree /") - 1
}

func TestAgentsOnThePathComeFirst(t *testing.T) {
	onlyOnPath(t, "gemini", "codex")
	if got, want := Agents(), []model.Agent{"codex", "gemini", "claude", "opencode", "copilot"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoPromptChangesWhatKindOfProcessAnAgentIs(t *testing.T) {
	t.Parallel()
	for _, adapter := range agents.All() {
		for _, prompt := range []string{"exec", "run", "app-server", "attach", "mcp", "-p", "--prompt=x", "--acp", "--resume", "--help", "--"} {
			argv, err := commandLine(adapter.Name(), prompt)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := adapter.Traits(argv[1:]), adapter.Traits(nil); got != want {
				t.Errorf("%q is taken for %+v, want %+v", argv, got, want)
			}
			if pinner, ok := adapter.(agent.Pinner); ok && pin.Judge(pinner, argv) != agent.NewSession {
				t.Errorf("%q would not be pinned", argv)
			}
		}
		if argv, err := commandLine(adapter.Name(), " \n"); err != nil || len(argv) != 1 {
			t.Errorf("a blank prompt gives %q, %v", argv, err)
		}
	}
}

func TestAPromptIsNeverOneOfClaudesSubcommands(t *testing.T) {
	t.Parallel()
	for prompt, want := range map[string]string{"update": "update ", "update it": "update it", "continue": "continue"} {
		if argv, err := commandLine("claude", prompt); err != nil || !slices.Equal(argv, []string{"claude", "--", want}) {
			t.Errorf("%q gives %q, %v", prompt, argv, err)
		}
	}
}

func TestTheSetupRunsAtTheTopAndTheAgentInTheSameFolder(t *testing.T) {
	tr := newTrial(t, `echo installing; printf '%s\n' "$AGENTTUI_MAIN_ROOT" "$AGENTTUI_BRANCH" >seen`)
	dir, base := tr.repo.Path("api"), "main"
	// The second worktree is made from the first, and has the same main checkout.
	for i, branch := range []string{"first", "$(second);"} {
		if err := tr.try(t.Context(), dir, branch); err != nil {
			t.Fatal(err)
		}
		started := tr.ran[i]
		seen, err := os.ReadFile(filepath.Join(started.Dir, "..", "seen"))
		if want := tr.repo.Dir + "\n" + branch + "\n"; err != nil || string(seen) != want {
			t.Errorf("the set-up saw %q, %v; want %q", seen, err, want)
		}
		if filepath.Base(started.Dir) != "api" || started.Dir == dir || started.Base != base || MainCheckout(started.Dir) != tr.repo.Dir {
			t.Errorf("started %+v", started)
		}
		dir, base = started.Dir, branch
	}
	if !slices.Contains(tr.steps, "installing") {
		t.Errorf("the steps were %q", tr.steps)
	}
}

func TestAFailedSetupKeepsItsWorktreeForTheNextTry(t *testing.T) {
	tr := newTrial(t, `echo half >cache; echo first; echo no registry >&2; exit 3`)
	err := tr.try(t.Context(), tr.repo.Dir, "fix")
	if err == nil || len(tr.ran) > 0 {
		t.Fatalf("got %v, and started %+v", err, tr.ran)
	}
	cause, output, _ := strings.Cut(err.Error(), "\n")
	_, root, _ := strings.Cut(cause, "the worktree stays at ")
	if _, missing := os.Stat(filepath.Join(root, "cache")); missing != nil || !strings.Contains(cause, "exit status 3") || output != "first\nno registry" {
		t.Fatalf("got %v; %v", err, missing)
	}

	tr.setUpWith("test -e cache")
	if err := tr.try(t.Context(), tr.repo.Dir, "fix"); err != nil || tr.ran[0].Dir != root || tr.ran[0].Base != "main" {
		t.Fatalf("the second try: %v, %+v", err, tr.ran)
	}
	if err := tr.try(t.Context(), tr.repo.Dir, "fix"); err == nil || !strings.Contains(err.Error(), "already exists") {
		t.Errorf("a second agent in the worktree: %v", err)
	}
}

func TestAnUnusedWorktreeThatWasRemovedIsMadeAgain(t *testing.T) {
	tr := newTrial(t, "exit 1")
	_, root, _ := strings.Cut(tr.try(t.Context(), tr.repo.Dir, "fix").Error(), "stays at ")
	tr.repo.Git("worktree", "remove", root)
	tr.repo.Git("branch", "-D", "fix")
	tr.setUpWith("test -e api/main.go")
	if err := tr.try(t.Context(), tr.repo.Dir, "fix"); err != nil || tr.worktrees() != 1 {
		t.Errorf("got %v, and %d worktrees", err, tr.worktrees())
	}
}

func TestACancelledSetupStartsNothing(t *testing.T) {
	tr := newTrial(t, "echo begun; sleep 600")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelOnceBegun := func(step string) {
		if step == "begun" {
			cancel()
		}
	}
	err := tr.inWorktree(ctx, model.NewSession{Dir: tr.repo.Dir, Branch: "fix"}, cancelOnceBegun, func(string, string) error {
		t.Error("an agent was started")
		return nil
	})
	if !errors.Is(err, context.Canceled) || !strings.HasPrefix(err.Error(), "the set-up was cancelled") || tr.worktrees() != 1 {
		t.Errorf("got %v, and %d worktrees", err, tr.worktrees())
	}
}

func TestNoWorktreeIsMadeForAStartThatCannotWork(t *testing.T) {
	tr := newTrial(t, "true")
	good := model.NewSession{Agent: "claude", Dir: tr.repo.Dir, Branch: "fix"}
	// The line that it offers must not put the agent in the main checkout.
	if _, err := tr.InWindow(t.Context(), good, func(string) {}); !errors.Is(err, launch.ErrOutsideTmux) || !strings.HasSuffix(err.Error(), " --worktree fix") {
		t.Errorf("outside tmux: %v", err)
	}
	t.Setenv("TMUX", filepath.Join(t.TempDir(), "never-reached")+",0,0")
	for want, spoil := range map[string]func(*model.NewSession){
		"codex is not on the PATH": func(s *model.NewSession) { s.Agent = "codex" },
		`no agent called "sh"`:     func(s *model.NewSession) { s.Agent = "sh" },
		"is not a folder":          func(s *model.NewSession) { s.Dir += "/missing" },
		"too long":                 func(s *model.NewSession) { s.Prompt = strings.Repeat("x", 1<<20) },
	} {
		session := good
		spoil(&session)
		if _, err := tr.InWindow(t.Context(), session, func(string) {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	tr.Worktrees.Setup = []string{"npm", "ci"}
	if err := tr.try(t.Context(), tr.repo.Dir, "fix"); err == nil || !strings.Contains(err.Error(), "npm is not on the PATH") {
		t.Errorf("with no set-up program: %v", err)
	}
	if tr.worktrees() != 0 {
		t.Errorf("worktrees were made:\n%s", tr.repo.Git("worktree", "list"))
	}
}
